"""The two forms of the engine, the choice between them, and solving only what lies ahead."""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import DOCS, TINY, WITH_TABLES, random_card, roll, small_rules, solver_for
from serving import served_apart
from yacht_solver import (
    Game,
    InputError,
    Job,
    Position,
    Reporter,
    Rules,
    Scorecard,
    Solver,
    StoredTable,
    solve,
)
from yacht_solver.analysis.players import player_for
from yacht_solver.chances import duels
from yacht_solver.chances.odds import Odds
from yacht_solver.engine.workers import Stage, Workers
from yacht_solver.game.strategy import Strategy

pytestmark = pytest.mark.kernels

LATE = "--open chance,ss,ones --upper 0 --yahtzee 50 --score 100"
WITHOUT_NUMBA = "import sys; sys.modules.update(numba=None, llvmlite=None)\n"
COMMAND = "import sys, yacht_cli.main as m; code = m.main(sys.argv[1:])\n"


def in_each_form(work):
    results = []
    for form in ("numba", "numpy"):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("YACHT_ENGINE", form)
            results.append(work())
    return results


@settings(max_examples=30)
@given(small_rules())
def test_both_forms_make_the_same_tables(rules):
    def tables():
        solution = solve(rules).solution
        arrays = solution.full_values().all(), *Odds(solution).targets.full_table().arrays()
        return [array.tobytes() for array in arrays]

    compiled, plain = in_each_form(tables)
    assert compiled == plain


@pytest.mark.parametrize("name", WITH_TABLES)
def test_both_forms_give_the_same_advice_late_in_every_preset(name, tmp_path):
    random, rules = Random(name), Rules.load(name)
    card, rival = random_card(rules, random, 2), random_card(rules, random, 1)
    card, rival = (each.with_spare(min(each.spare, 2)) for each in (card, rival))
    dice = roll(rules, random)

    def advice():
        solver = Solver.load(rules, cache_dir=tmp_path, lazy=True)
        goals = {"target": round(solver.value(card))}, {"opponents": [rival]}
        return [solver.advise(dice, card=card, **goal).options for goal in goals]

    compiled, plain = in_each_form(advice)
    assert compiled == plain


@pytest.mark.parametrize("rules", [TINY, TINY.with_settings(["spare_rolls.save=true"])])
def test_both_forms_correct_an_estimate_alike(rules, monkeypatch):
    monkeypatch.setattr(duels, "QUICK_SECONDS", 0)
    rival = Scorecard(rules, "twos=4", spare=0)
    compiled, plain = in_each_form(lambda: solve(rules).advise("123", opponents=[rival]))
    assert not plain.exact
    assert [o.value for o in plain.options] == pytest.approx([o.value for o in compiled.options])


def test_both_forms_weigh_a_win_against_many_alike():
    solution, random = solve(TINY).solution, np.random.default_rng(1)
    states = np.concatenate([solution.model.space.ahead().layer(n) for n in (1, 2, 3)])
    cards = np.stack([random.choice(states, (8, 40)), random.integers(0, 25, (8, 40))], axis=2)

    def shares(rivals):
        form = solution.engine.form_for(Job("", "", None, 0))
        listed = form.list_entries(cards[0, :, 0])
        values = np.zeros(listed.children.shape)
        form.add_win_shares(Odds(solution).targets.full_table(), listed, cards[0], rivals, values)
        return values

    for rivals in (cards[1:2], cards[1:4], cards[1:]):
        compiled, plain = in_each_form(partial(shares, rivals))
        assert plain.max() > 0
        assert plain == pytest.approx(compiled, abs=1e-6)


def run(words, first="", last="sys.exit(code)", stdin=""):
    command = [sys.executable, "-c", first + COMMAND + last, *words.split()]
    return subprocess.run(command, input=stdin, capture_output=True, text=True)


def test_advice_play_and_review_need_no_numba(yacht, empty_cache):
    for words in (
        f"advise 12346 {LATE} --target 160 --json",
        f"advise 23356 --card {DOCS / 'sample-sheet.csv'} --win --json",
        "advise 11666 --rules yacht-classic --json",
        "play --computer optimal --computer greedy --seed 1 --rules crag --save game.txt --json",
    ):
        ran = run(words, WITHOUT_NUMBA)
        assert ran.returncode == 0, ran.stderr
        if words.startswith("advise"):
            assert json.loads(ran.stdout) == yacht(words).json
    words = "review game.txt --json"
    assert json.loads(run(words, WITHOUT_NUMBA).stdout) == yacht(words).json
    refused = run("simulate --games 10 --rules crag", WITHOUT_NUMBA)
    assert refused.returncode == 2
    assert "pip install numba" in refused.stderr


def test_the_app_needs_no_numba(empty_cache):
    with served_apart(first=WITHOUT_NUMBA, rules="crag") as client:
        state = client.ask("/api/games", {"players": ["Ann", "Bo"], "virtual": True})
        assert client.ask(f"/api/games/{state['id']}/advice")["options"]
        assert client.ask(f"/api/games/{state['id']}/outlook")["expected"][0] == pytest.approx(
            149.8475932316
        )
        assert "Every move" in client.send(f"/games/{state['id']}").text


@pytest.mark.parametrize(
    "words",
    [
        f"advise 12346 {LATE}",
        "advise 112346 --rules maxi-yatzy --open chance,villa,one_pair --score 300 --target 340",
        "review late.txt",
    ],
)
def test_a_late_question_builds_no_table_and_imports_no_numba(words, empty_cache):
    start = random_card(Rules.load("maxi-yatzy"), Random(1), 3)
    game = Game(start.rules, ["Ann"], starts={"Ann": start}).roll("112346")
    Path("late.txt").write_text(game.fill(start.open_boxes[0]).to_record())
    ran = run(words, last="print(code, 'numba' in sys.modules)")
    assert ran.stdout.splitlines()[-1] == "0 False"
    assert StoredTable.all() == []


def test_parts_give_the_whole_tables_values_until_the_whole_is_worth_solving(empty_cache):
    lazy, whole, random = Solver.load(lazy=True), solve(), Random(1)
    tables = []
    for _ in range(400):
        card = random_card(whole.rules, random, 4)
        assert lazy.value(card) == whole.value(card)
        tables.append(len(StoredTable.all()))
    assert tables[3] == 0
    assert tables[-1] == 1


def test_an_unknown_engine_is_refused(monkeypatch):
    monkeypatch.setenv("YACHT_ENGINE", "fast")
    with pytest.raises(InputError, match="numpy or numba"):
        solve(TINY)


def test_jobs_of_one_title_are_told_apart():
    keys = set()

    class Keys(Reporter):
        def plan(self, job):
            keys.add((job.task, job.key))

    for rolls in (1, 2, 2):
        solve(TINY.changed({"name": "Ours", "rolls": rolls}), reporter=Keys())
    assert [task for task, _ in keys] == ["Solving Ours"] * 2


def test_an_explanation_follows_the_advice_when_there_is_a_last_hope(yacht):
    card = Scorecard.in_short("yahtzee", "chance,ss,ones", upper=0, yahtzee=50, score=100)
    advice = solver_for("yahtzee").advise("12346", card=card, target=465, explain=50)
    [outlook] = [each for each in advice.outlooks if each.option.choice == (1, 2, 3, 4)]
    [ending] = [each for each in outlook.endings if each.box == "small_straight"]
    assert ending.with_points == pytest.approx(0.21, abs=0.01)


@settings(max_examples=30)
@given(small_rules(most_dice=2), st.integers(0, 99))
def test_every_hands_choice_is_what_advice_puts_first(rules, seed):
    random, solver = Random(seed), solve(rules)
    solution, cache = solver.solution, solver.cache
    card, lattice = random_card(rules, random, min(len(rules.boxes), 2)), solution.model.lattice
    for goal in (Strategy("expected"), Strategy.reaching(card.total + random.randint(0, 40))):
        adviser = cache.adviser(card, player_for(goal, cache).objective.against(card, [], None))
        for rerolls in range(card.rolls):
            averages = adviser.by_score if goal.is_chance else None
            choices = adviser.by_goal.choices(rerolls, adviser.objective.tolerance, averages)
            for hand, option in zip(lattice.hands, choices, strict=True):
                best = adviser.advise(Position(card, hand, card.rolls - rerolls)).best
                if (keep := option - adviser.by_goal.first_keep) >= 0:
                    assert best.choice == lattice.keeps[keep]
                else:
                    moves = solution.model.entries
                    assert best.choice == rules.boxes[moves.box[option % len(moves)]].name


@pytest.mark.parametrize("threads", [1, 5])
def test_a_stage_starts_only_when_the_last_has_ended(threads):
    done = []

    def stage(number):
        assert len(done) == 100 * number
        return Stage(lambda chunk: done.extend([number] * (chunk.stop - chunk.start)), 100, 7)

    with Workers(threads) as workers:
        workers.through(map(stage, range(4)))
    assert done == sorted([0, 1, 2, 3] * 100)


def test_one_threads_failure_ends_the_others():
    def work(chunk):
        return 1 / (chunk.start - 20)

    with pytest.raises(ZeroDivisionError), Workers(4) as workers:
        workers.through([Stage(work, 40, 1)] * 3)
    workers._pool.shutdown()


def test_once_numba_is_loaded_it_solves_even_the_smallest_preset():
    code = """
import sys, yacht_solver
yacht_solver.solve("yahtzee")
yacht_solver.solve("crag")
print("yacht_solver.engine.numpy_form" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
