"""Time this solver beside the PyPI package yatzy-solver, and check that their values agree.

uv run --group bench python benchmarks/compare.py [--threads N] [PART...]
"""

import json
import os
import sys
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np
import yatzy_solver as peer

from measure import Run, agree, hardware, in_turn, report, run, seconds, yacht
from yacht_solver import Rules, Scorecard, Solver, solve

VARIANTS = {"yahtzee": "american+forced-joker", "yatzy": "yatzy-scandinavian"}
SAMPLE_SHEET = Path(__file__).parent.parent / "docs" / "sample-sheet.csv"


def peer_solver(name: str = "yahtzee") -> Any:
    return peer.Solver.build(peer.Variant(VARIANTS[name]))


def beside_peer(what: str, words: str, **environment: str) -> Run:
    """A whole process, between two of the peer's Yahtzee solves."""
    before, ours, after = seconds(peer_solver), yacht(words, **environment), seconds(peer_solver)
    figure = f"{ours.seconds:.2f} s, {ours.megabytes:,.0f} MB"
    report(what, figure, f"{2 * ours.seconds / (before + after):.2f} peer solves")
    return ours


def beside_advise(what: str, words: str) -> None:
    ours, plain = in_turn(15, lambda: yacht(words).seconds, lambda: yacht("advise 11666").seconds)
    report(what, f"{ours * 1000:.0f} ms", f"{ours / plain:.2f}× a plain `advise`")


def solves() -> None:
    solve("yacht-classic")  # Compile.
    for name in VARIANTS:
        theirs = peer_solver(name).state_value("upper 0 | filled -")
        agree(name, solve(name).expected_score, theirs, 1e-9)

        def our_time(name: str = name) -> float:
            return median(seconds(partial(solve, name)) for _ in range(9))

        ours, theirs = in_turn(5, our_time, partial(seconds, partial(peer_solver, name)))
        comparison = f"{theirs / ours:.0f}× as fast as the peer's {theirs:.2f} s"
        report(f"`solve` of `{name}`, set-up included", f"{ours * 1000:.0f} ms", comparison)


def numpy_form() -> None:
    """Each side is a whole process on one thread."""
    build = f"import yatzy_solver as p; p.Solver.build(p.Variant('{VARIANTS['yahtzee']}'))"
    ours, theirs = in_turn(
        3,
        lambda: yacht("precompute --force", YACHT_ENGINE="numpy").seconds,
        lambda: run(sys.executable, "-c", build, RAYON_NUM_THREADS="1").seconds,
    )
    comparison = f"{theirs / ours:.1f}× as fast as the peer's {theirs:.1f} s on one thread"
    report("`precompute` of `yahtzee` in NumPy, on one thread", f"{ours:.2f} s", comparison)


def queries() -> None:
    with TemporaryDirectory() as empty:
        fresh = {"YACHT_CACHE_DIR": empty, "NUMBA_CACHE_DIR": empty}
        beside_peer("first `advise` ever, compiling included", "advise 11666", **fresh)

    solver = Solver.load("yahtzee")
    imports = partial(run, sys.executable, "-c", "import numpy, click")
    ours, floor = in_turn(31, lambda: yacht("advise 11666").seconds, lambda: imports().seconds)
    comparison = f"{ours / floor:.2f}× importing NumPy and click"
    report("`advise`, whole process", f"{ours * 1000:.0f} ms", comparison)
    beside_advise("`review` of a game", f"review {SAMPLE_SHEET.with_name('sample-record.txt')}")

    positions = random_positions(solver.rules, 5000)
    each = median(seconds(partial(solver.advise, d, r, card=card)) for card, d, r in positions)
    report("`Solver.advise`, a new card each time", f"{each * 1000:.3f} ms")


def maxi() -> None:
    built = beside_peer("`precompute` of `maxi-yatzy`", "precompute --rules maxi-yatzy --json")
    agree("maxi-yatzy", json.loads(built.output)["expected_score"], 383.305402685, 1e-9)
    beside_advise("`advise` from that table", "advise 116666 --rules maxi-yatzy")


def other_rules() -> None:
    solve("yahtzee-bonus-roll")  # Compile.
    for name in ("kismet", "yahtzee-bonus-roll", "generala", "crag"):
        timers = (partial(seconds, partial(solve, each)) for each in (name, "yahtzee"))
        ours, yahtzee = in_turn(9, *timers)
        comparison = f"{ours / yahtzee:.2f} Yahtzee solves"
        report(f"`solve` of `{name}`", f"{ours * 1000:.0f} ms", comparison)


def saved_rolls() -> None:
    plain = yacht("precompute --rules maxi-yatzy --force")
    saved = yacht("precompute --rules maxi-yatzy-saved --json")
    score = json.loads(saved.output)["expected_score"]
    figure = f"{saved.seconds:.0f} s, {saved.megabytes:,.0f} MB; expected score {score:.10f}"
    comparison = f"{saved.seconds / plain.seconds:.1f} `maxi-yatzy` solves"
    report("`precompute` of `maxi-yatzy-saved`", figure, comparison)
    yacht("tables --remove --rules maxi-yatzy-saved")


def duel() -> None:
    words = "precompute --duel --rules yacht-classic --json"
    built = json.loads(beside_peer("`precompute --duel` of `yacht-classic`", words).output)
    agree("The first player's share", built["first_player_share"], 0.493862, 2e-5)
    report(
        "that table on disk",
        f"{built['bytes'] / 1e6:,.0f} MB",
        f"share {built['first_player_share']:.6f}",
    )
    beside_advise("`advise --win` from it", "advise 11666 --opponent ones=3 --rules yacht-classic")


def odds() -> None:
    duel = f"advise 23356 --win --card {SAMPLE_SHEET}"
    for words in (
        f"stats --card {SAMPLE_SHEET}",
        duel,
        f"advise 23356 --target 200 --card {SAMPLE_SHEET}",
    ):
        yacht(words)  # Compile.
    beside_peer("`stats` from an empty card", "stats")
    beside_peer("exact `--win`, three boxes each", duel)
    built = beside_peer("`precompute --targets`", "precompute --targets --json")
    size = Path(json.loads(built.output)["targets_path"]).stat().st_size
    report("the target table on disk", f"{size / 1e6:.0f} MB")
    beside_advise("`advise --target` from it", "advise 11666 --target 300")
    early = Path(os.environ["YACHT_CACHE_DIR"], "early.csv")
    early.write_text("box,Ann,Bo\nones,3,\nsixes,,24\n")
    yacht(f"advise 11666 --win --card {early}")  # Compile.
    beside_advise("an estimated `--win`, two players", f"advise 11666 --win --card {early}")


def simulation() -> None:
    games, their_games, theirs = 2_000_000, 20_000, peer_solver()
    words = f"simulate --games {games} --seed 1 --json"
    result = json.loads(yacht(words).output)
    agree("The mean", result["mean"], 254.5877287345, 4 * result["mean_standard_error"])
    ours, their_time = in_turn(
        5, lambda: yacht(words).seconds, partial(seconds, partial(theirs.simulate, their_games))
    )
    ratio = games / ours / (their_games / their_time)
    comparison = f"{ratio:.0f}× the peer's {their_games / their_time:,.0f} games a second"
    report("`simulate`, two million games, whole process", f"{ours:.2f} s", comparison)


def bulk() -> None:
    solver, theirs = Solver.load("yahtzee"), peer_solver()
    cards, hands, rolls = zip(*random_positions(solver.rules, 100_000), strict=True)
    bits = {box.name: 1 << n for n, box in enumerate(solver.rules.boxes)}
    filled = np.array([sum(map(bits.__getitem__, card.filled)) for card in cards], np.uint32)
    upper = np.array([min(card.upper_total, 63) for card in cards], np.uint16)
    armed = np.array([bool(card.filled.get("yahtzee")) for card in cards])
    dice, roll = np.array(hands, np.uint8), np.array(rolls, np.uint8)
    our_call = partial(solver.option_values, filled, upper, armed, dice, roll)
    their_call = partial(theirs.option_values_batch, filled, upper, armed, dice, 3 - roll)

    ours, wanted = our_call(), in_our_columns(theirs.variant, their_call(), dice)
    agree("Illegal options", int((np.isnan(ours) != np.isnan(wanted)).sum()), 0, 0)
    agree("Option values", float(np.nanmax(abs(ours - wanted))), 0, 1e-9)
    our_time, their_time = in_turn(5, partial(seconds, our_call), partial(seconds, their_call))
    figure = f"{len(dice) / our_time:,.0f} positions a second"
    report("`option_values`", figure, f"{their_time / our_time:.1f}× the peer's")


def in_our_columns(variant: Any, batch: Any, dice: np.ndarray) -> np.ndarray:
    dense = np.pad(variant.dense(*batch), ((0, 0), (0, 1)), constant_values=np.nan)
    codes = {variant.action_notation(code): code for code in range(variant.num_action_codes)}
    hands, rows = np.unique(dice, axis=0, return_inverse=True)
    keeps = [
        [sorted(str(face) for n, face in enumerate(hand) if k >> n & 1) for k in range(32)]
        for hand in hands.tolist()
    ]
    columns = np.array([[codes.get(f"keep {' '.join(k) or '-'}", -1) for k in ks] for ks in keeps])
    return np.hstack([np.take_along_axis(dense, columns[rows], axis=1), dense[:, :13]])


def random_positions(rules: Rules, count: int) -> list[tuple[Scorecard, list[int], int]]:
    random, card, positions = Random(1), Scorecard(rules), []
    for _ in range(count):
        dice = (
            random.choices(range(1, 7), k=5)
            if random.random() < 0.9
            else [random.randint(1, 6)] * 5
        )
        positions.append((card, dice, random.randint(1, 3)))
        card = card.fill(random.choice(list(card.points(dice))), dice)
        card = Scorecard(rules) if card.is_full else card
    return positions


def guide() -> None:
    yacht("guide --rules crag --lines 2")  # Compile.
    found = json.loads(beside_peer("`guide`", "guide --json").output)
    report("what that guide averages", f"{found['expected_score']:.2f}")


PARTS = {
    part.__name__: part
    for part in (
        solves,
        numpy_form,
        queries,
        maxi,
        other_rules,
        saved_rolls,
        duel,
        odds,
        simulation,
        bulk,
        guide,
    )
}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--threads", type=click.IntRange(1), default=2, show_default=True)
def main(parts: tuple[str, ...], threads: int) -> None:
    # Both solvers, and every child process, use as many threads as there are cores to run on.
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:threads])
        threads = len(os.sched_getaffinity(0))
    else:
        threads = os.cpu_count() or 1
    print(hardware(threads, "yatzy-solver"))
    print("\n| what | figure | comparison |\n| --- | --- | --- |")
    with TemporaryDirectory() as scratch:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Users' Pythons keep their bytecode.
        os.environ.pop("YACHT_RULES", None)
        os.environ.update(YACHT_CACHE_DIR=scratch, RAYON_NUM_THREADS=str(threads))
        yacht("advise 11666")
        for name in parts or PARTS:
            PARTS[name]()


if __name__ == "__main__":
    main()
