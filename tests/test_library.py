"""Values in bulk, other processes, other languages and other programs."""

import csv
import json
import multiprocessing
import pickle
import subprocess
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings

from games import FIVE_DICE, TINY, YACHT, random_card, roll, small_rules, solver_for
from naive import by_name, state_of
from systems import needs_posix
from yacht_solver import InputError, Scorecard, Solver, solve


def assert_bulk_matches_advice(solver, count):
    rules, random = solver.rules, Random(0)
    rows, wanted = [], []
    for _ in range(count):
        card = random_card(rules, random, random.randint(1, len(rules.boxes)))
        dice = random.sample(roll(rules, random), rules.dice)
        number = random.randint(1, card.rolls)
        filled = sum(1 << n for n, box in enumerate(rules.boxes) if box.name in card.filled)
        rows.append((filled, card.upper_total, state_of(card)[2], dice, number, card.spare))
        values = by_name(solver.advise(dice, number, card=card))
        keeps = [
            tuple(sorted(d for n, d in enumerate(dice) if k >> n & 1)) for k in range(2**rules.dice)
        ]
        options = keeps + [box.name for box in rules.boxes]
        wanted.append([values.get(option, np.nan) - card.total for option in options])
    columns = [np.array(column * 30) for column in zip(*rows, strict=True)]
    np.testing.assert_allclose(solver.option_values(*columns), wanted * 30, rtol=0, atol=1e-9)


@pytest.mark.kernels
@pytest.mark.parametrize("name", FIVE_DICE)
def test_option_values_match_advice(name):
    assert_bulk_matches_advice(solver_for(name), 100)


@pytest.mark.kernels
@settings(max_examples=40)
@given(small_rules())
def test_option_values_match_advice_under_any_rules(rules):
    assert_bulk_matches_advice(solve(rules), 20)


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("filled", 8191, "box open"),
        ("filled", -1, "box open"),
        ("upper", 6, "can't make that total"),
        ("upper", -1, "can't make that total"),
        ("upper", 0.5, "not a whole number"),
        ("upper", np.nan, "not a whole number"),
        ("armed", 1, "Yahtzee box is open"),
        ("dice", 7, "Faces run"),
        ("dice", 0, "Faces run"),
        ("roll", 4, "Give 1 to 3"),
    ],
)
def test_a_bad_row_is_named_by_its_index(column, value, message):
    arrays = {name: np.ones(9) for name in ("filled", "upper", "roll")}
    arrays |= {"armed": np.zeros(9), "dice": np.ones((9, 5))}
    arrays[column][7] = value
    with pytest.raises(InputError, match=f"^Row 7.*{message}"):
        solver_for("yahtzee").option_values(**arrays)


def test_shapes():
    solver = solver_for("yahtzee")
    assert solver.option_values([], [], [], np.empty((0, 5)), []).shape == (0, 45)
    assert solver.option_values(0, 0, False, [[1, 1, 6, 6, 6]], 1)[0, 28] == pytest.approx(
        265.11336
    )
    with pytest.raises(InputError, match=r"shape \(n, 5\)"):
        solver.option_values(0, 0, False, [1, 1, 6, 6, 6], 1)
    with pytest.raises(InputError, match="filled has the shape"):
        solver.option_values([0, 0], 0, False, [[1, 1, 6, 6, 6]], 1)


def ask(solver, ones):
    bulk = solver.option_values(1, ones, False, np.ones((2000, 5), int), 1)
    return solver.advise("23356", filled={"ones": ones}), float(np.nansum(bulk))


def test_a_solver_is_shared_between_threads():
    question = partial(ask, solver_for("yacht-dice"))
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(question, [*range(6)] * 10)) == list(map(question, range(6))) * 10


def ask_in_a_pool(method):
    solve("yacht-dice")  # Its threads must leave nothing behind that a fork would trip over.
    question = partial(ask, solver_for("yacht-dice"))
    wanted = list(map(question, range(4)))
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(question, range(4)).get(timeout=120) == wanted


@pytest.mark.parametrize("method", [pytest.param("fork", marks=needs_posix), "spawn"])
def test_a_solver_goes_to_other_processes(method):
    """It forks from a new process, since in this one an earlier test's server may hold a lock."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as apart:
        apart.submit(ask_in_a_pool, method).result()


def test_a_pickle_holds_the_table_only_if_no_file_does(empty_cache):
    solver = solve("yacht-dice")
    assert ask(pickle.loads(pickle.dumps(solver)), 3) == ask(solver, 3)
    assert not empty_cache.exists()
    assert len(pickle.dumps(Solver.load("yacht-dice"))) < 10_000


def test_stdin_answers_each_line_as_it_comes(yacht):
    wanted = yacht("advise 11666 --json").json
    command = [*YACHT, "advise", "--stdin"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as bot:
        for _ in range(2):
            print('{"dice": [1, 1, 6, 6, 6]}', file=bot.stdin, flush=True)
            assert json.loads(bot.stdout.readline()) == wanted


def test_stdin_goes_on_after_errors(yacht):
    lines = [
        "not json",
        '{"id": "a", "dice": "1166"}',
        '{"dice": 11666, "open": ["chance"]}',
        '{"dice": 11666, "rol": 2}',
        "[" * 200_000,
        "",
        '{"id": 9, "dice": "33355", "rerolls": 0, "rules": "yatzy", "filled": {"ones": 3}}',
        '{"dice": "66661", "open": "y", "score": 200, "opponents": [{"open": "y", "score": 210}]}',
    ]
    ran = yacht("advise --stdin", stdin="\n".join(lines))
    *errors, plain, duel = map(json.loads, ran.out.splitlines())
    assert [error["line"] for error in errors] == [1, 2, 3, 4, 5]
    assert errors[1]["id"] == "a"
    assert errors[2]["error"][-14:] == 'Add "yahtzee".'
    assert ran.code == 0
    assert plain["id"] == 9
    assert plain["rules"] == "yatzy"
    assert plain["roll"] == 3
    assert duel["options"][0]["value"] == pytest.approx(11 / 36 * (1 - 347897 / 7558272), abs=1e-5)
    assert "Drop --roll" in yacht("advise --stdin --roll 2").err


def test_the_value_table_as_npz(yacht):
    assert yacht("export values v.npz --json").json["rows"] == 536_448
    table = np.load("v.npz")
    card = Scorecard("yahtzee", "twos=6,yahtzee=50")
    mask = sum(1 << table["boxes"].tolist().index(box) for box in card.filled)
    row = (table["filled_boxes_mask"] == mask) & (table["upper_total_capped"] == 6)
    [value] = table["expected_points_to_come"][row & table["yahtzee_box_holds_points"]]
    assert value + 56 == solver_for("yahtzee").value(card)
    assert "already exists" in yacht("export values v.npz").err
    assert "--format csv or npz" in yacht("export values v.md").err


def test_exports_keep_names_as_text(yacht):
    name = "=cmd|'/c calc'!Å1"
    Path("r.toml").write_text(
        TINY.to_toml().replace("run = { run", f'"{name}" = {{ run'), encoding="utf-8"
    )
    for words in ("values v.csv", "book b.csv", "book b.md"):
        assert yacht(f"export {words} --rules r.toml").code == 0
    values, book = (
        list(csv.DictReader(Path(file).read_text(encoding="utf-8-sig").splitlines()))
        for file in ("v.csv", "b.csv")
    )
    assert float(values[0]["expected_points_to_come"]) == solve(TINY).expected_score
    assert {row[f"'{name}_filled"] for row in values} == {"0", "1"}
    assert len(book) == 3 * 56
    assert f"'{name}" in {row["box"] for row in book}
    assert "=Cmd\\|" in Path("b.md").read_text(encoding="utf-8")


def test_the_opening_book(yacht):
    assert "| 1 1 6 6 6 | keep 6 6 6 | 265.11 |" in yacht("export book --format md").out


def test_a_keep_has_no_box():
    """The released notebooks tell a keep from a score in this way."""
    options = solver_for("yahtzee").advise("11666").options
    assert {each.action for each in options if getattr(each, "box", None) is None} == {"keep"}
