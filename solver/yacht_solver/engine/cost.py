"""What work costs, and what is too much: the one model that every choice and warning rests on.

A *step* is one keep of one roll, for one state or one chance. Seconds are those of one core of the
benchmark machine, in the compiled form.
"""

from collections.abc import Iterable
from pathlib import Path

from yacht_solver.errors import InputError
from yacht_solver.language import local_title, said
from yacht_solver.reporter import Job
from yacht_solver.rules import abilities
from yacht_solver.rules.model import Model
from yacht_solver.rules.states import decode

MAX_CHANCES = 600_000_000

NUMPY_TIMES = 30  # How many times as long the NumPy form takes.
NUMBA_START = 0.8  # Seconds to import Numba and load kernels, once in a process.
NUMBA_COMPILE = 3.0  # Seconds more, if they have never been compiled.
WASM_START = 0.03  # Seconds of NumPy that writing a turn as WebAssembly is worth.
LEARNING_COMPILE = 20.0

_SETTING_UP = 0.005
_VALUE_STEPS_A_SECOND = 3e9
_CHANCE_STEPS_A_SECOND = 5.5e9
_DECIDING_STEPS_A_SECOND = 3e8
_LEARNING_STEPS_A_SECOND = 3e9
_A_TURN_LEARNED, _A_CELL_VALUED = 5e-6, 3e-7  # Seconds.

_WITH_THE_DISTRIBUTION = 1.6  # Times as long.

_GUIDE_SECONDS_A_LINE, _GUIDE_BYTES = 1 / 40, 500_000_000  # For each decision of a game.
_LEARNING_SECONDS, _MOST_USUAL_GAMES = 60, 80_000


def values_job(model: Model, start: int) -> Job:
    """Saved rolls share their passes, so a state then takes about two rolls' work."""
    states = model.space.ahead(start).size
    rolls = 2 if model.params.saves else model.rolls + model.params.most_spare
    seconds = states * len(model.lattice.keeps) * rolls / _VALUE_STEPS_A_SECOND
    task = said("Solving {title}", title=local_title(model.title))
    return Job(task, "values", (model.fingerprint, start), seconds, 8 * states)


def bonus_job(model: Model, start: int) -> Job:
    task = said("Working out the chance of the bonus")
    return values_job(model, start)._replace(task=task, kind="bonus")


def learning_job(model: Model, games: int) -> Job:
    task = said("Learning {title}", title=local_title(model.title))
    seconds = games * _seconds_a_game(model) * _WITH_THE_DISTRIBUTION
    return Job(task, "learned", (model.fingerprint, games), seconds, 2_000_000)


def guide_job(model: Model, lines: int) -> Job:
    task = said("Finding a guide to {title}", title=local_title(model.title))
    seconds = len(model.boxes) * model.rolls * (1 + lines * _GUIDE_SECONDS_A_LINE) / 2
    return Job(task, "guide", (model.fingerprint, lines), seconds, _GUIDE_BYTES)


def rolling_job(model: Model, games: float) -> Job:
    """Playing by a learned value takes about half as long as learning it."""
    return Job(said("Adding up every game"), "rolling", None, games * _seconds_a_game(model) / 2)


def usual_games(model: Model) -> int:
    """Count the games to learn from: as many as fit in the usual time, in round figures."""
    games = min(_LEARNING_SECONDS / learning_job(model, 1).seconds, _MOST_USUAL_GAMES)
    return max(int(float(f"{games:.2g}")), 1000)


def _seconds_a_game(model: Model) -> float:
    """The network's work grows with the open cells, and the turn's with its announcements."""
    cells, announced = len(model.cells), sum(own.announce for own in model.columns)
    spares = 1 + model.start_spare + model.params.saves * min(model.params.most_spare, cells / 3)
    announcements = 1 + announced * len(model.boxes)
    steps = announcements * len(model.lattice.keeps) * (model.rolls + 2 * spares - 2)
    children = cells * spares * (2 if model.params.difference.times else 1)
    return cells * (_A_TURN_LEARNED + children * _A_CELL_VALUED + steps / _LEARNING_STEPS_A_SECOND)


def seconds_to_decide(model: Model, turns: int) -> float:
    """Estimate the time to find how the best play ends each of so many turns."""
    rolls = model.rolls + model.params.most_spare // 2
    return turns * len(model.lattice.keeps) * rolls / _DECIDING_STEPS_A_SECOND


def targets_job(model: Model, starts: list[int]) -> Job:
    chances = chances_ahead(model, starts)
    # Long runs of extra Yahtzees are too rare to be kept.
    kept = chances // 2 if model.params.extra_bonus else chances
    task = said("Solving {title} targets", title=local_title(model.title))
    subject = model.fingerprint, frozenset(starts)
    return Job(task, "targets", subject, seconds_for(model, kept), 2 * chances)


def seconds_for(model: Model, chances: int) -> float:
    rolls = model.rolls + model.params.most_spare // 3
    return chances * len(model.lattice.keeps) * rolls / _CHANCE_STEPS_A_SECOND


def wait_for(job: Job) -> float:
    """Estimate the seconds that a new process takes over a job, in its quicker form."""
    return _SETTING_UP + min(NUMPY_TIMES * job.seconds, NUMBA_START + job.seconds)


def chances_ahead(model: Model, states: Iterable[int]) -> int:
    """Estimate the chances that lie ahead. On average, a state has half the points to score."""
    return sum(
        model.space.ahead(state).size * most_points(model, open_boxes_of(model, state)) // 2
        for state in set(states)
    )


def chances_fit(model: Model, states: list[int]) -> bool:
    """The limit is on the whole question, which never needs more than the whole game."""
    return any(chances_ahead(model, each) <= MAX_CHANCES for each in ([model.space.start], states))


def has_target_table(model: Model) -> bool:
    """Say whether the whole game's target table is within reach."""
    return abilities.can(model, "odds") and chances_fit(model, [model.space.start])


def check_target_table(model: Model) -> None:
    abilities.require(model, "odds")
    if not has_target_table(model):
        raise InputError(
            f"The target table of {model.title} would take about "
            f"{chances_ahead(model, [model.space.start]):,} chances, and the limit is "
            f"{MAX_CHANCES:,}. Drop --targets: until the last turns, an estimate takes its place."
        )


def open_boxes_of(model: Model, state: int) -> list[int]:
    filled, *_ = decode(model.space.arrays, state)
    return model.boxes_in(~int(filled))


def most_points(model: Model, boxes: list[int]) -> int:
    in_boxes = sum(model.amounts[box][-1] for box in boxes)
    return in_boxes + model.bonus.most + model.params.extra_bonus * len(boxes)


def check_room(folder: Path, size: int, what: str) -> None:
    """Notice a disk that is too small before the work, and not after it."""
    import shutil

    nearest = next(each for each in (folder, *folder.parents) if each.exists())
    if (free := shutil.disk_usage(nearest).free) < size:
        raise InputError(
            f"{what} needs {size / 1e9:,.1f} GB in {folder}, and {free / 1e9:,.1f} GB is free. "
            "Make room, or set YACHT_CACHE_DIR to a folder on a larger disk."
        )
