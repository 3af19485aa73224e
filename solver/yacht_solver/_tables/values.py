"""The value table: what it takes, and solving it."""

from yacht_solver._engine.engine import Engine
from yacht_solver._model.layers import Ahead
from yacht_solver._model.model import Model
from yacht_solver._model.places import BY_NUMBER, Places
from yacht_tables import Arrays

_STEPS_A_SECOND = 3e9  # Keeps times rolls, on one core of the benchmark machine.


def places_for(model: Model, ahead: Ahead | None = None) -> Places:
    """By default, of the whole game."""
    return (ahead or model.space.ahead()).places() if model.law.most_spare else BY_NUMBER


def expect_values(engine: Engine, ahead: Ahead) -> int:
    """Let the reporter refuse the work, or put it off. Returns the table's bytes."""
    engine.reporter.expect(_task(engine.model), _seconds(engine.model, ahead), 8 * ahead.size)
    return 8 * ahead.size


def solve_values(engine: Engine, ahead: Ahead | None = None) -> Arrays:
    from yacht_solver._engine.workers import long_wait

    model, ahead = engine.model, ahead or engine.model.space.ahead()
    if wait := long_wait(_seconds(model, ahead), engine.threads):
        engine.reporter.announce(
            f"{model.title} has {ahead.size:,} states ahead. Solving them takes {wait}, "
            f"and their table {ahead.size * 8 / 1e6:,.0f} MB."
        )
    with engine.workers(_task(model), ahead.size) as workers:
        from yacht_solver._engine.backward import values_back

        return {"values": values_back(engine, workers, ahead, places_for(model, ahead))}


def _task(model: Model) -> str:
    return f"Solving {model.title}"


def _seconds(model: Model, ahead: Ahead) -> float:
    """On one core. Saved rolls share their passes, so a state takes about two rolls' work."""
    rolls = 2 if model.law.saves else model.rolls + model.law.most_spare
    return ahead.size * len(model.lattice.keeps) * rolls / _STEPS_A_SECOND
