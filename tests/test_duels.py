"""Exact two-player games: duels, whole tables, clusters, and the estimate's correction."""

import os
import signal
from pathlib import Path
from random import Random

import pytest

from games import TINY, played, random_card, roll
from naive import Naive, by_name, state_of
from systems import needs_dask
from yacht_solver import InputError, Reporter, Rules, Scorecard, Solver, StoredTable, solve
from yacht_solver.analysis.adviser import AdviceCache
from yacht_solver.chances import duels, stored_duel
from yacht_tables import cache_folder

PAIRS = TINY.changed(
    {
        "dice": 2,
        "rolls": 2,
        "upper_bonus": {"threshold": 5},
        "boxes": {"run": False, "yahtzee": {"groups": [2]}},
    }
)
SMALL = Rules.load("crag").changed(
    {
        "name": "Small",
        "boxes": dict.fromkeys(
            ["ones", "twos", "threes", "fours", "odd_straight", "even_straight"], False
        ),
    }
)


@pytest.fixture
def nothing_is_quick(monkeypatch):
    monkeypatch.setattr(duels, "QUICK_SECONDS", 0)


@pytest.fixture
def solved_strips(monkeypatch):
    solved, solve_strip = [], stored_duel.solve_strip
    for module in (stored_duel, duels):
        monkeypatch.setattr(
            module, "solve_strip", lambda *given: solved.append(given[3:5]) or solve_strip(*given)
        )
    return solved


def strip_files():
    return {path.name: path.read_bytes() for path in cache_folder().glob("duel-*/*.safetensors")}


@pytest.mark.kernels
@pytest.mark.usefixtures("either_form")
@pytest.mark.parametrize("rules", [PAIRS, PAIRS.with_settings(["rolls=1", "spare_rolls.start=1"])])
def test_a_whole_table_matches_the_naive_solver(rules, empty_cache, nothing_is_quick):
    start, naive, random = state_of(Scorecard(rules)), Naive(rules), Random(1)
    table = Solver.load(rules).precompute_duel()
    assert table.first_player_share == pytest.approx(naive.share(start, start, 0), abs=2e-5)
    solver = Solver.load(rules)
    for _ in range(20):
        card = random_card(rules, random, random.randint(1, 3))
        rival = random_card(rules, random, len(card.open_boxes) - random.randint(0, 1))
        advice = solver.advise(roll(rules, random), card=card, opponents=[rival])
        options, _ = naive.duel_turn(state_of(card), state_of(rival), card.total - rival.total)
        assert advice.exact
        assert by_name(advice) == pytest.approx(options(advice.dice, card.rolls - 1), abs=2e-5)


@pytest.mark.slow
def test_a_simulation_from_the_table_wins_what_it_says(yacht, empty_cache):
    Path("r.toml").write_text(SMALL.to_toml())
    guess = yacht("precompute --duel --dry-run --rules r.toml --json").json
    assert not empty_cache.exists()
    made = yacht("precompute --duel --rules r.toml --json").json
    assert made["pairs"] == guess["pairs"]
    assert made["bytes"] == pytest.approx(guess["bytes"], rel=0.5)
    games = "simulate --rules r.toml --games 80000 --seed 1 --strategy win --against win --json"
    share = made["first_player_share"]
    assert yacht(games).json["win_share_by_seat"] == pytest.approx([share, 1 - share], abs=0.008)

    [listed] = [
        each for each in yacht("tables --verify --json").json["tables"] if each["kind"] == "duel"
    ]
    assert listed["status"] == "sound"
    assert listed["bytes"] >= made["bytes"]
    yacht("tables --remove --all")
    assert list(empty_cache.iterdir()) == []


def test_it_goes_on_where_it_stopped_and_mends_what_is_damaged(empty_cache, solved_strips):
    class Impatient(Reporter):
        def progress(self, task, fraction):
            if "two-player" in task and fraction > 0.5:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Solver.load(SMALL, threads=1, reporter=Impatient()).precompute_duel()
    assert [table.whole for table in StoredTable.all() if table.kind == "duel"] == [False]
    table = Solver.load(SMALL).precompute_duel()
    whole = strip_files()
    assert len(solved_strips) == len(whole)

    for path in table.path.with_suffix(".strips").glob("*-0[12]-*"):
        path.write_bytes(path.read_bytes()[:-3] + b"bad")
    assert [bool(each.fault()) for each in StoredTable.all()] == [True, False]
    with pytest.warns(UserWarning, match="damaged"):
        advice = Solver.load(SMALL).advise("123", opponents=[Scorecard(SMALL)], seat=0)
    assert advice == solve(SMALL).advise("123", opponents=[Scorecard(SMALL)], seat=0)


@pytest.mark.slow
@needs_dask
def test_a_cluster_that_loses_a_worker_makes_the_same_table(empty_cache):
    from distributed import LocalCluster

    class Killer(Reporter):
        def progress(self, task, fraction):
            if "two-player" in task and fraction > 0.4 and victims:
                os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))

    Solver.load(SMALL).precompute_duel()
    local = strip_files()
    StoredTable.all()[0].remove()
    on_loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **on_loopback) as cluster:
        victims = [next(iter(cluster.workers.values())).pid]
        Solver.load(SMALL, reporter=Killer()).precompute_duel(cluster.scheduler_address)
    assert victims == []
    assert strip_files() == local


def test_what_is_too_big_is_refused_at_once(yacht, empty_cache):
    ran = yacht("precompute --duel --rules maxi-yatzy")
    assert ran.code == 2
    assert "is free" in ran.err
    assert not empty_cache.exists()
    assert "too big to solve exactly" in yacht("advise 11666 --exact --opponent ones=3").err
    three = "advise 11666 --exact --opponent ones=3 --opponent ones=3"
    assert "too big to solve exactly" in yacht(three).err
    with pytest.raises(InputError, match="stores nothing"):
        solve(TINY).precompute_duel()


def test_an_endgame_is_solved_once_for_the_rest_of_its_game(solved_strips):
    game = played(SMALL, ["Ann", "Bo"], 1, slips=0.3)
    reviews = solve(SMALL).review(game, "win")
    assert len(solved_strips) == len(set(solved_strips)) > 0
    assert reviews[0].win_chances[0] < 0.5 < reviews[1].win_chances[0]


def test_the_corrected_estimate_is_the_same_on_any_number_of_threads(nothing_is_quick, monkeypatch):
    def estimate(form, threads):
        monkeypatch.setenv("YACHT_ENGINE", form)
        advice = solve(SMALL, threads=threads).advise("123", opponents=[Scorecard(SMALL)])
        assert not advice.exact
        return by_name(advice)

    in_pieces = estimate("numba", 2)
    monkeypatch.setattr("yacht_solver.chances.estimate._IN_A_PIECE", 1000)
    assert in_pieces == estimate("numba", 1) == pytest.approx(estimate("numpy", 2))


@pytest.mark.slow
def test_the_correction_takes_out_most_of_the_estimates_error(nothing_is_quick):
    rules, random, errors = Rules.load("yacht-classic"), Random(2), []
    for _ in range(8):
        card, rival = (random_card(rules, random, 5) for _ in range(2))
        rival = Scorecard.in_short(rules, rival.open_boxes, score=card.total)
        question = {"dice": "12346", "card": card, "opponents": [rival]}
        exact, shown = (solve(rules).advise(**question, exact=each) for each in (True, False))
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(AdviceCache, "advice", lambda _, adviser, at: adviser.advise(at))
            plain = solve(rules).advise(**question)
        assert exact.exact is True
        assert shown.exact is False
        assert [str(each) for each in shown.options] == [str(each) for each in plain.options]
        errors.append([abs(each.best.value - exact.best.value) for each in (shown, plain)])
    corrected, uncorrected = map(sum, zip(*errors, strict=True))
    assert corrected < uncorrected / 3
