"""What every request shares."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial

from yacht_solver import InputError, Job, Reporter, Rules, Solver, Solvers
from yacht_web.games import Games
from yacht_web.solves import QUICK_SECONDS, Solves

MAX_RULES_TEXT = 200_000  # They travel in addresses. Rules that fit a request as JSON fit this.

_written_rules = lru_cache(16)(partial(Rules.from_toml, files=False))


class Site:
    def __init__(self, rules: Rules, solves: Solves) -> None:
        self.solves = solves
        self.solvers = Solvers(rules, reporter=self.solves, files=False)
        self.games = Games(self.solvers, self.solves)
        self.is_stopping: Callable[[], bool] = lambda: False

    @cached_property
    def presets(self) -> list[Rules]:
        return [self.solvers.rules(name) for name in Rules.presets()]

    def rules(self, text: str | None) -> Rules:
        """From a preset's name or the text of a rule file; by default, the server's own."""
        if not text or "=" not in text:
            return self.solvers.rules(text)
        if len(text) > MAX_RULES_TEXT:
            raise InputError(
                f"These rules are over {MAX_RULES_TEXT:,} characters. Leave out their comments."
            )
        return _written_rules(text)

    def solver(self, rules: Rules) -> Solver:
        return self.solvers.solver(rules)


def rules_text(rules: Rules) -> str:
    """What `Site.rules` reads."""
    return rules.name if rules.is_preset else rules.to_toml()


class Notes(Reporter):
    """Collects what the library has to say to one asker."""

    def __init__(self, solves: Solves) -> None:
        self._solves = solves
        self.lines: list[str] = []

    def warn(self, message: str) -> None:
        self.lines.append(message)

    def announce(self, message: str) -> None:
        self.lines.append(message)

    def plan(self, job: Job) -> None:
        """No history is too long."""
        self._solves.plan(job._replace(seconds=min(job.seconds, QUICK_SECONDS)))

    def progress(self, task: str, fraction: float) -> None:
        self._solves.progress(task, fraction)
