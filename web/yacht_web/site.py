"""What every request shares."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache, partial

from yacht_solver import InputError, Job, Language, Reporter, Rules, Solver, Solvers
from yacht_solver.scorekeeping.intake import Intake
from yacht_solver.values.solution import Solution, open_store
from yacht_web.games import Games
from yacht_web.offers import Offers
from yacht_web.solves import QUICK_SECONDS, Solves

MAX_RULES_TEXT = 200_000  # They travel in addresses. Rules that fit a request as JSON fit this.

_written_rules = lru_cache(16)(partial(Rules.from_toml, files=False))


class Site:
    """With no `rules` of its own, it offers each visitor the game of their language."""

    def __init__(self, rules: Rules | None, solves: Solves) -> None:
        self.solves, self._has_own_rules = solves, rules is not None
        self.solvers = Solvers(rules or Rules.load(), reporter=self.solves, files=False)
        self.games = Games(self.solvers, self.solves)
        self._unsolved = lru_cache(32)(
            lambda rules: Solution(rules, open_store(None, solves), None, Notes(solves))
        )
        self.intakes: dict[str, Intake] = {}  # Backups that are being restored.
        self.is_stopping: Callable[[], bool] = lambda: False

    @cached_property
    def presets(self) -> list[Rules]:
        return [self.solvers.rules(name) for name in Rules.presets()]

    def rules(self, text: str | None) -> Rules:
        """Read a preset's name or the text of a rule file. The default is the server's own."""
        if not text or "=" not in text:
            return self.solvers.rules(text)
        if len(text) > MAX_RULES_TEXT:
            raise InputError(
                "These rules are over {limit:,} characters. Leave out their comments.",
                limit=MAX_RULES_TEXT,
            )
        return _written_rules(text)

    def rules_in(self, fields: Mapping[str, str]) -> Rules:
        """An address that holds a card or dice means the same in every language."""
        is_bare = not self._has_own_rules and fields.keys() <= {"lang"}
        return self.rules(Language.now().game if is_bare else fields.get("rules"))

    def offers(self, rules: Rules) -> Offers:
        return Offers(rules, self._unsolved(rules), self.solves)

    def solver(self, rules: Rules) -> Solver:
        return self.solvers.solver(rules)


def rules_text(rules: Rules) -> str:
    """Write the text that `Site.rules` reads."""
    return rules.name if rules.is_preset else rules.to_toml()


class Notes(Reporter):
    """It collects what the library has to say to one asker."""

    def __init__(self, solves: Solves) -> None:
        self._solves, self.is_on_a_phone = solves, solves.is_on_a_phone
        self.largest_table = solves.largest_table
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
