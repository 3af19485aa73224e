"""A game never waits for a table, and yet its robots and its review never depend on the clock."""

import io
import sys
import threading
import time
from pathlib import Path

import pytest

import serving
from games import TINY
from yacht_cli.main import main
from yacht_solver import Game, Job, Reporter, Rules, SavedGame, Sitting, Solver, Solvers
from yacht_solver.engine import cost
from yacht_solver.errors import PendingError
from yacht_solver.rules import abilities
from yacht_solver.values import solution

NOTE = "hints are estimates"


@pytest.fixture
def gate(monkeypatch, empty_cache):
    """Every table counts as long, and none is solved before the gate is set."""
    opened, solve_values = threading.Event(), solution.solve_values
    interval = sys.getswitchinterval()

    def held_up(*arguments):
        assert opened.wait(60)
        return solve_values(*arguments)

    monkeypatch.setattr(solution, "solve_values", held_up)
    monkeypatch.setattr("yacht_cli.playing.tables_behind._QUICK_SECONDS", 0)
    monkeypatch.setattr("yacht_web.solves.QUICK_SECONDS", 0)
    yield opened
    opened.set()
    sys.setswitchinterval(interval)


class Keyboard(io.StringIO):
    """A person types the lines. In place of a line there may be something to do first."""

    def __init__(self, *lines):
        super().__init__()
        self._lines = iter(lines)

    def isatty(self):
        return True

    def readline(self):
        while callable(line := next(self._lines, None)):
            line()
        return "" if line is None else f"{line}\n"


@pytest.fixture
def typed(monkeypatch, capsys):
    def run(words, *lines):
        monkeypatch.setattr("sys.stdin", Keyboard(*lines))
        assert main(words.split()) == 0
        return " ".join(capsys.readouterr().out.split())

    return run


def once_stored(gate, folder):
    def wait():
        gate.set()
        while not list(folder.glob("values-*.safetensors")):
            time.sleep(0.01)
        time.sleep(0.3)

    return wait


def test_hints_come_at_once_and_are_labelled_until_the_table_is_ready(gate, typed, empty_cache):
    out = typed("play Ann --rules yacht-dice", "11666", once_stored(gate, empty_cache), "", "23")
    before, after = out.split("The table is ready.")
    assert NOTE in before
    assert "Best: Keep 6 6 6" in before
    assert "is an estimate" in before
    assert "Best:" in after
    assert "estimate" not in after


def test_the_chance_to_win_comes_before_any_table(gate, typed, empty_cache, monkeypatch):
    monkeypatch.setattr("yacht_solver.chances.target_table.solve_targets", solution.solve_values)
    monkeypatch.setattr(solution, "solve_values", lambda *_: gate.wait(60) and 1 / 0)
    out = typed("play Ann Bo --rules yacht-dice --win", "11666")
    assert "Wins (estimate) 50% 50%" in out
    assert "Chance to win: about" in out
    assert NOTE in out
    assert not list(empty_cache.glob("*.safetensors"))


def test_robots_and_the_review_wait_for_the_table(gate, yacht, monkeypatch):
    words = "play Ann --computer expected --rules yacht-dice --seed 4 --hints never --json"
    script = "".join(f"{box.name}\n" for box in Rules.load("yacht-dice").boxes) + "\n"
    threading.Timer(0.3, gate.set).start()
    first, second = (yacht(words, "--save", name, stdin=script).json for name in "ab")
    assert Game.read("a").is_over
    assert Game.read("a") == Game.read("b")
    assert first["players"] == second["players"]


def test_with_no_learned_value_the_game_goes_on_and_hint_waits(gate, typed):
    Path("tiny.toml").write_text(TINY.to_toml())
    out = typed("play Ann --rules tiny.toml", "123", gate.set, "hint")
    before, after = out.split("The table is ready.")
    assert "Hints begin once that is done" in before
    assert "Best:" not in before
    assert "Best:" in after


def test_a_script_with_no_learned_value_waits_for_its_hints(gate, yacht):
    Path("tiny.toml").write_text(TINY.to_toml())
    threading.Timer(0.2, gate.set).start()
    out = yacht("play Ann --rules tiny.toml", stdin="123\n").out
    assert "Best:" in out
    assert "Hints begin" not in out


def test_a_table_that_fails_leaves_the_estimates_and_says_why(gate, yacht, monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr(solution, "solve_values", fail)
    ran = yacht("play Ann --rules yacht-dice --seed 1", stdin="\n" * 80)
    assert "failed, so hints go without it. MemoryError" in ran.err
    assert "Best:" in ran.out
    assert "first personal best" in ran.out
    assert ran.code == 0


class Busy(Reporter):
    is_busy = True

    def plan(self, job: Job):
        if self.is_busy:
            raise PendingError(job.task, 0.0)


@pytest.mark.slow
def test_following_a_stand_in_is_no_slip_once_the_table_is_there(empty_cache):
    sitting = Sitting(Solvers(reporter=(reporter := Busy())))
    exact = Solver.load("yacht-dice", cache_dir="elsewhere")

    def hint(game):
        return sitting.at_once(game, lambda asked: asked.advice(game)).answer

    games = (
        Game("yacht-dice", ["Ann"]).write(box.name, 0).roll(hand)
        for box in exact.rules.boxes
        for hand in exact.solution.model.lattice.hands
    )
    game = next(each for each in games if exact.hint(each).shortfall(hint(each).best))
    step, reporter.is_busy = game.step(hint(game).best), False
    assert sitting.slip(step) is None
    assert hint(game).exact
    assert sitting.slip(step)


@pytest.mark.parametrize("page", ["game", "adviser"])
def test_the_app_shows_a_stand_in_and_then_the_table(gate, page):
    saved = SavedGame(Game("yacht-dice", ["Ann"], hints="always").roll("11666"))
    path = f"/games/{saved.id}" if page == "game" else "/?rules=yacht-dice&dice=11666"
    with serving.served(rules="yacht-dice") as client:
        early = client.send(path)
        api = client.send(f"/api/games/{saved.id}/advice")
        gate.set()
        while "data-pending" in (late := client.send(path)).text:
            time.sleep(0.02)
    assert NOTE in early.text
    assert "by an estimate" in early.text
    assert api.status == 202
    assert NOTE not in late.text
    assert "Play like this" in late.text
    assert "by an estimate" not in late.text


@pytest.mark.parametrize("name", Rules.presets())
def test_every_preset_with_a_long_wait_has_a_learned_value(name, empty_cache):
    found = Solver.load(name, lazy=True).solution
    model = found.model
    is_quick = abilities.can(model, "table") and cost.has_target_table(model)
    is_quick = is_quick and cost.targets_job(model, [model.space.start]).seconds < 1
    assert is_quick or found.learning.is_shipped
