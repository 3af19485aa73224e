"""Time `add` and a dated game's page among 500 saved games and among 50,000.

uv run python benchmarks/many_games.py

All are Ann's and Bo's, which is the worst case for `add`. Listing them at first takes two minutes.
"""

import os
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from urllib.request import urlopen

from everything import served
from measure import report, seconds, yacht
from yacht_solver import Game


def played(seed: int) -> Game:
    random, game = Random(seed), Game("yahtzee", ["Ann", "Bo"], seed=seed)
    while not game.is_over:
        game = game.roll()
        game = game.fill(random.choice(list(game.position.points)))
    return game


def among(count: int, records: list[str], folder: Path) -> tuple[float, float]:
    """Eight games are played each evening, and one of them has only its day."""
    (games := folder / "games").mkdir()
    for number in range(count):
        begun = datetime(2005, 1, 1, 19) + timedelta(days=number // 8, minutes=number % 8 * 30)
        (games / f"{begun:%Y-%m-%d-%H%M%S}.txt").write_text(records[number % len(records)])
    (games / "dated.txt").write_text(played(999).with_settings(date="2005-01-05").to_record())
    settings = {"YACHT_DATA_DIR": str(folder), "YACHT_CACHE_DIR": str(folder / "cache")}

    def add(attempt: int) -> float:
        files = [folder / f"new-{attempt}-{number}.txt" for number in range(20)]
        for number, file in enumerate(files):
            file.write_text(played(10_000 * attempt + number).to_record())
        return yacht(f"add {' '.join(map(str, files))}", **settings).seconds

    _, *adding = map(add, range(1, 7))
    with served(os.environ | settings, "yahtzee") as (port, _):
        page = f"http://127.0.0.1:{port}/games/dated"
        views = [seconds(lambda: urlopen(page).read()) for _ in range(21)]
    return median(adding), median(views)


if __name__ == "__main__":
    some, figures = [played(seed).to_record() for seed in range(500)], []
    for saved in (500, 50_000):
        with TemporaryDirectory() as scratch:
            figures.append(among(saved, some, Path(scratch)))
    for what, few, many in zip(("`add` of 20 files", "a dated game's page"), *figures, strict=True):
        report(what, f"{many:.3f} s among 50,000", f"{many / few:.2f}× its time among 500")
