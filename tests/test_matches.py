"""Matches, head starts and round-robins, and the errors that they state."""

import threading
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings

from games import SERVED_LATE, TINY, column_rules, first_quick, small_rules, solver_for
from intervals import covered, exact_share, matches, round_robins
from yacht_solver import InputError, Reporter, Scorecard, Solver, solve
from yacht_solver.analysis import priced_games
from yacht_solver.analysis.simulation.tallies import Tally, even_head_start

pytestmark = pytest.mark.kernels


def first_move(at):
    return at.legal_actions()[0]


def follower_of(solver, goal="expected"):
    return lambda at: solver.advise(at, goal=goal).best


@pytest.mark.parametrize(
    ("rules", "games", "strategy", "against", "mean", "share"),
    [
        ("yahtzee", 1001, "expected", ["greedy"], 255.77222777222778, 0.7152847152847153),
        ("yacht-classic", 1000, "win", ["expected", "target:180"], 164.742, 0.3795),
        ("crag", 1000, "random", ["greedy"], 18.421, 0.0005),
        ("triple-yahtzee", 20, "greedy", ["random"], 1411.6, 1.0),
    ],
)
def test_a_seed_gives_what_it_gave_in_0_4_0(rules, games, strategy, against, mean, share):
    result = solver_for(rules).simulate(games, 7, strategy, against)
    assert result.mean == mean
    assert result.win_share == pytest.approx(share, abs=1e-12)


def test_every_player_has_a_share_and_an_error():
    result = solver_for(TINY).simulate(30_000, 1, "greedy", ["expected", "random"])
    greedy, expected, random = result.players
    assert [each.strategy for each in result.players] == ["greedy", "expected", "random"]
    assert greedy.win_share == result.win_share
    assert sum(each.win_share for each in result.players) == pytest.approx(1)
    assert expected.win_share > greedy.win_share > random.win_share
    assert expected.mean == pytest.approx(solver_for(TINY).expected_score, abs=0.4)
    assert random.interval[0] < random.win_share < random.interval[1]
    assert result.even_at is None


def test_percentiles_are_those_of_the_distribution():
    solver = solver_for("yacht-classic")
    found, stats = solver.simulate(200_000, 1).percentiles, solver.stats()
    assert list(found) == [1, 5, 10, 25, 50, 75, 90, 95, 99]
    assert list(found.values()) == pytest.approx(list(map(stats.percentile, found)), abs=1)


@pytest.mark.parametrize("strategy", ["greedy", "random", first_move])
def test_a_head_start_is_added_to_the_same_games(strategy):
    level, ahead = (solver_for(TINY).simulate(500, 1, strategy, ["expected"], n) for n in (0, 9))
    assert ahead.mean == pytest.approx(level.mean + 9)
    assert ahead.players[1].mean == level.players[1].mean
    assert ahead.win_share > level.win_share
    assert ahead.even_at == level.even_at


def test_the_even_head_start_is_the_one_that_evens_these_games():
    def run(head_start):
        return solver_for("yacht-classic").simulate(3000, 2, "greedy", ["expected"], head_start)

    even = run(0).even_at
    below, at, above = (abs(run(even + n).win_share - 0.5) for n in (-1, 0, 1))
    assert at <= min(below, above)
    least, most = run(0).even_at_interval
    shares = [exact_share(solver_for("yacht-classic"), n) for n in (least - 1, most + 1)]
    assert shares[0] < 0.5 < shares[1]


@pytest.mark.parametrize(
    ("margins", "even"), [([-7], 7), ([-10, 10], 0), ([-30, -10], 20), ([4, 4, 4, 90], -4)]
)
def test_the_even_head_start_of_a_few_games(margins, even):
    assert even_head_start(Tally(np.array(margins))) == even


@pytest.mark.parametrize("has_a_table_for_two", [False, True])
@pytest.mark.parametrize("head_start", [-20, 20])
def test_those_who_play_to_win_know_of_a_head_start(head_start, has_a_table_for_two, empty_cache):
    """Far behind, they gamble; so they score less than they would from a level start."""
    solver = Solver.load(TINY)
    if has_a_table_for_two:
        solver.precompute_duel()
    seats = ("win", ["expected"]) if head_start < 0 else ("expected", ["win"])
    level, behind = (solver.simulate(20_000, 1, *seats, n) for n in (0, head_start))
    keen = int(head_start > 0)
    assert behind.players[keen].mean - min(head_start, 0) < level.players[keen].mean - 0.5
    assert level.exact is has_a_table_for_two
    assert behind.exact is False


def test_a_head_start_counts_towards_a_target():
    solver = solver_for(TINY)
    ahead = solver.simulate(5000, 1, "target:45", head_start=10)
    assert ahead.target_rate == solver.simulate(5000, 1, "target:35").target_rate


@pytest.mark.slow
@pytest.mark.parametrize("head_start", [-999_999, 999_999])
@pytest.mark.parametrize(("rules", "strategy"), [(TINY, "win"), ("kniffel", "learned-win")])
def test_the_largest_head_starts_decide_every_game(rules, strategy, head_start):
    result = solver_for(rules).simulate(4, 1, strategy, [strategy], head_start)
    assert result.win_share == (head_start > 0)


@pytest.mark.parametrize("games", first_quick([200, 20, 2000]))
def test_the_intervals_of_a_match_cover_the_exact_share(games):
    solver, truth = solver_for("yacht-classic"), exact_share(solver_for("yacht-classic"))
    assert 0.92 < covered(matches(solver, games, 300), truth) < 0.985


@pytest.mark.parametrize("games", first_quick([200, 2000]))
def test_the_errors_of_a_round_robin_are_those_of_its_deals(games):
    solver, truth = solver_for("yacht-classic"), exact_share(solver_for("yacht-classic"))
    pairs = round_robins(solver, games, 300)
    stated = np.mean([pair.standard_error for pair in pairs])
    assert 0.92 < covered(pairs, truth) < 0.985
    assert np.std([pair.win_share for pair in pairs]) == pytest.approx(stated, rel=0.12)
    assert stated < 0.9 * (truth * (1 - truth) / games) ** 0.5


def test_a_few_games_give_the_even_head_start_no_interval():
    assert solver_for(TINY).simulate(5, 1, against=["greedy"]).even_at_interval is None


def test_a_match_that_is_never_won_still_has_an_interval():
    [own, _] = solver_for("yacht-classic").simulate(50, 1, "random", ["expected"]).players
    assert own.win_share == 0
    assert own.interval == pytest.approx((0, 0.085), abs=0.005)


def assert_plays_alike(solver, strategy, bot, games=40):
    result = solver.round_robin([strategy, bot], games, seed=3)
    assert result.players[0].mean == result.players[1].mean
    assert result.pairs[0].win_share == 0.5
    assert result.pairs[0].standard_error == 0


@settings(max_examples=20)
@given(small_rules())
def test_a_bot_is_dealt_the_dice_that_a_table_is(rules):
    solver = solve(rules)
    assert_plays_alike(solver, "expected", follower_of(solver), games=20)


def test_a_bot_is_dealt_the_dice_that_a_guide_is():
    solver = solver_for(TINY)
    assert_plays_alike(solver, "guide", follower_of(solver, "guide"))


def test_a_bot_is_dealt_the_dice_that_a_learned_value_is():
    solver = solver_for("triple-yahtzee")
    assert_plays_alike(solver, "greedy", follower_of(solver, "greedy"), games=4)


def test_a_round_robin_has_every_pair_and_ranks_the_players():
    names = ["greedy", "win", "random", "expected"]
    results = [solve(TINY, threads).round_robin(names, 20_001, 1) for threads in (1, 3)]
    [result] = set(results)
    assert result.games == 20_002
    assert len({pair.strategies for pair in result.pairs}) == 6
    assert [each.strategy for each in result.players] == ["win", "expected", "greedy", "random"]
    assert all(first.win_share > then.win_share for first, then in pairwise(result.players))
    assert result.players[2].win_share == pytest.approx(
        np.mean([p.win_share for p in result.pairs[:3]])
    )
    exact = exact_share(solver_for(TINY))
    assert result.pairs[2].win_share == pytest.approx(exact, abs=4 * result.pairs[2].standard_error)


@settings(max_examples=15)
@given(column_rules())
def test_bots_play_under_any_rules_and_nothing_is_solved(rules):
    class Refusing(Reporter):
        def plan(self, job):
            raise AssertionError(job.task)

    def last_move(at):
        return at.legal_actions()[-1]

    solver = Solver.load(rules, lazy=True, reporter=Refusing())
    result = solver.simulate(6, 1, first_move, [last_move])
    assert result.against == ("last_move",)
    assert result.games == 6


def test_a_bots_scores_are_those_that_grade_finds():
    solver = solver_for("crag")
    played, grade = solver.simulate(1500, 1, first_move), solver.grade(first_move, 300)
    assert played.mean == pytest.approx(
        solver.expected_score - grade.loss,
        abs=4 * grade.standard_error + 4 * played.mean_standard_error,
    )


def test_one_who_plays_to_win_sees_a_bots_card():
    solver = solver_for(TINY)
    bot = follower_of(solver)
    with_bot, with_table = (solver.round_robin(["win", each], 300, 1) for each in (bot, "expected"))
    assert with_bot.pairs[0].win_share == with_table.pairs[0].win_share
    assert {each.mean for each in with_bot.players} == {each.mean for each in with_table.players}


def test_strategies_play_where_a_later_roll_is_served_too():
    solver = solver_for(SERVED_LATE)
    result = solver.simulate(400, 1, "expected", ["greedy", "random", first_move])
    assert result.mean == pytest.approx(solver.expected_score, abs=4 * result.mean_standard_error)


def test_every_way_of_playing_meets_every_other_under_a_difference():
    boxes = {"high": {"points": "sum"}, "low": {"points": "sum"}}
    rules = TINY.changed({"boxes": boxes, "difference": {"plus": "high", "minus": "low"}})
    solver = solver_for(rules)
    assert_plays_alike(solver, "expected", follower_of(solver))
    result = solver.round_robin(["random", first_move, "expected"], 200)
    assert result.players[0].strategy == "expected"


def test_a_bot_runs_in_the_callers_thread_with_progress_for_each_game():
    threads, fractions = set(), []

    class Watcher(Reporter):
        def progress(self, task, fraction):
            fractions.append(fraction)

    def bot(at):
        threads.add(threading.current_thread())
        return first_move(at)

    solver = Solver.load(TINY, reporter=Watcher(), threads=4)
    fractions.clear()
    solver.simulate(30, 1, "expected", [bot])
    assert threads == {threading.current_thread()}
    assert fractions == pytest.approx([n / 31 for n in range(32)])


@pytest.mark.parametrize(
    "call",
    [
        lambda solver, bot: solver.simulate(10, 1, "expected", [bot]),
        lambda solver, bot: solver.round_robin(["greedy", bot]),
        lambda solver, bot: solver.grade(bot),
    ],
)
def test_an_error_in_a_bot_goes_on_with_a_note_of_the_position(call):
    seen = []

    def broken(at):
        seen.append(at)
        return at.points["chance"] if at.card.filled_count else first_move(at)

    with pytest.raises(KeyError) as caught:
        call(solver_for(TINY), broken)
    dice = " ".join(map(str, seen[-1].dice))
    assert caught.value.__notes__ == [
        f"The strategy broken failed at {dice}, roll 1, {seen[-1].card}."
    ]


@pytest.mark.parametrize(
    ("call", "fault"),
    [
        (lambda solver: solver.round_robin(["greedy"]), "2 to 16 strategies, not 1"),
        (lambda solver: solver.round_robin("greedy,best"), "'best' is not a strategy"),
        (lambda solver: solver.simulate(9, head_start=0.5), "head start can't be 0.5"),
        (lambda solver: solver.simulate(9, 1, "os:getcwd"), "only the command line loads"),
        (lambda solver: solver.simulate(9, 1, Scorecard(TINY)), "is not a strategy"),
    ],
)
def test_what_cannot_be_played_is_refused(call, fault):
    with pytest.raises(InputError, match=fault):
        call(solver_for(TINY))


def _most_now(position):
    return max(position.points, key=position.points.get)


def test_a_grade_is_the_same_in_several_processes(monkeypatch):
    alone = Solver.load("generala", threads=1).grade(_most_now, games=12, seed=3)
    started, processes = [], priced_games._processes
    monkeypatch.setattr(priced_games, "_FOR_A_PROCESS", 1e-9)
    monkeypatch.setattr(priced_games, "_IN_A_PIECE", 1e-9)
    monkeypatch.setattr(priced_games, "_processes", lambda n: started.append(n) or processes(n))
    assert Solver.load("generala", threads=2).grade(_most_now, games=12, seed=3) == alone
    assert started == [2]
