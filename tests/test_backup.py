"""The zip of games restores them, whatever is uploaded, in any order and however often."""

import errno
import html
import io
import os
import re
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from games import DOCS, FIXTURES, TINY
from yacht_solver import Game, InputError, Move, SavedGame
from yacht_solver.scorekeeping import backup
from yacht_solver.scorekeeping.intake import Intake
from yacht_solver.scorekeeping.listing import GameEntry
from yacht_solver.scorekeeping.store import games_folder, saved_files

GAME_ID = "2026-01-02-193000"


@pytest.fixture
def on_device(tmp_path, monkeypatch):
    def use(name):
        monkeypatch.setenv("YACHT_DATA_DIR", str(tmp_path / name))
        games_folder().mkdir(parents=True, exist_ok=True)

    return use


def restore(zipped):
    return Intake(backup.unpack(zipped)).take()


def zip_of(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(out := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def stored():
    dates = {entry.id: entry.date for entry in GameEntry.all()}
    return {path.stem: (dates[path.stem], path.read_bytes()) for path in list(saved_files())}


def go_on(saved, random):
    game, choice = saved.game, random.random()
    if choice < 0.15:
        with saved.path.open("a", encoding="utf-8", newline="") as file:
            file.write(f"# Note {random.randrange(10**6)}, by Åsa\n")
    elif choice < 0.25:
        saved.save(
            game.play(Move("rename", player=game.players[0], name=f"Ann {random.randrange(10**6)}"))
        )
    elif choice < 0.45 and game.turns:
        turn = random.choice(game.turns)
        saved.save(
            game.play(
                Move(
                    "fix",
                    player=turn.player,
                    box=turn.box,
                    points=random.choice(TINY.amounts(turn.box)),
                )
            )
        )
    elif not game.is_over:
        box = random.choice(game.card().open_boxes)
        saved.save(game.write(box, 0) if game.dice or choice < 0.8 else game.roll("123"))


@pytest.mark.parametrize("seed", range(12))
def test_any_backups_in_any_order_give_the_games(on_device, seed):
    random, backups = Random(seed), []
    on_device("first")
    for name in (GAME_ID, f"{GAME_ID}_2", "2025-12-31-235959", "At the lake", "Ünï"):
        saved = SavedGame(Game(TINY, ["Ann", "Bo"]), games_folder() / f"{name}.txt")
        os.utime(saved.path, (1_600_000_000, 1_600_000_000))
    for _ in range(5):
        for path in random.choices(sorted(saved_files()), k=8):
            go_on(SavedGame.open(path.stem), random)
        backups.append(backup.pack())
    games = stored()
    for zipped in backups:
        assert sorted(restore(zipped).unchanged) == sorted(games)
    assert stored() == games

    on_device("second")
    for zipped in random.sample(backups * 2, 10):
        restore(zipped)
    assert stored() == games


@pytest.mark.parametrize("seed", range(6))
def test_two_games_with_one_id_are_both_kept_once(on_device, seed):
    random, backups, games = Random(seed), [], set()
    for device, points in (("a", 2), ("b", 4), ("c", 6)):
        on_device(device)
        saved = SavedGame(Game(TINY, ["Ann"]), games_folder() / f"{GAME_ID}.txt")
        for box, held in (("twos", points), ("run", 8)):
            backups.append(backup.pack())
            saved.save(saved.game.write(box, held))
        backups.append(backup.pack())
        games.add(saved.game)
    for device in "abd":  # Each also hands on what it has made of them.
        on_device(device)
        for zipped in random.sample(backups * 2, 2 * len(backups)):
            restore(zipped)
        backups.append(backup.pack())
        found = [Game.read(path) for path in list(saved_files())]
        assert set(found) == games
        assert len(found) == 3
        assert {entry.date for entry in GameEntry.all()} == {"2026-01-02"}


def test_comments_of_both_stay_and_a_deleted_game_comes_back_as_it_was():
    saved = SavedGame(Game(TINY, ["Ann"]).write("twos", 2))
    ahead = f"{saved.game.write('run', 8).to_record()}# There\n"
    saved.path.write_text(f"# Here\n{saved.stored.decode()}")
    early = backup.pack()
    assert restore(zip_of({f"{saved.id}.txt": ahead})).updated == [saved.id]
    SavedGame.open(saved.id).delete()
    assert restore(early).added == [saved.id]
    assert saved.path.read_text() == f"{ahead}# Here\n"
    SavedGame.open(saved.id).delete()


def test_a_record_that_names_a_rule_file_is_packed_whole(on_device):
    on_device("first")
    (games_folder() / "tiny.toml").write_text(TINY.to_toml())
    record = "yacht record 1\nrules: tiny.toml\nplayers: Ann\n\nAnn: twos 4 # Good\n"
    (games_folder() / "A.txt").write_text(record)
    (games_folder() / "notes.txt").write_text("Buy dice")
    (games_folder() / "spoilt.txt").write_text("yacht record 1\nplayers: Ann\nAnn: twos 5\n")
    zipped = backup.pack()
    on_device("second")
    added = restore(zipped)
    assert added.added == ["A"]
    assert len(added.skipped) == 1
    assert "spoilt" in added.skipped[0]
    assert SavedGame.open("A").stored.endswith(b"Ann: twos 4 # Good\n")


@pytest.mark.parametrize(
    ("zipped", "folder"),
    [
        ("games-1.zip", "data-0.3.0"),
        ("games-0.4.0.zip", "data-0.4.0"),
        ("games-0.5.0.zip", "data-0.5.0"),
    ],
)
def test_the_zip_of_a_release_restores(yacht, zipped, folder):
    added = yacht("add --json", FIXTURES / zipped).json
    released = sorted((FIXTURES / folder / "games").iterdir())
    assert sorted(added["added"]) == [path.stem for path in released]
    for path in released:
        assert SavedGame.open(path.stem).stored == path.read_bytes()
    again = yacht("add", FIXTURES / zipped)
    assert f"Left {len(released)} games that you already have" in again.out


def test_a_zip_of_format_2_brings_its_corrections():
    restore((FIXTURES / "games-2.zip").read_bytes())
    assert SavedGame.open("2026-12-01-190000").last_step.before.card("Ann").filled == {"sixes": 24}


def test_records_and_sheets_are_added_once_with_their_ids_and_comments(yacht):
    shutil.copy(DOCS / "sample-sheet.csv", "sheet.csv")
    name = f"yacht-{GAME_ID} (1).txt"
    Path(name).write_text(f"{(DOCS / 'sample-record.txt').read_text()}# Tea\n", encoding="utf-16")
    first, second = (yacht("add sheet.csv --json", name).json for _ in range(2))
    assert len(first["added"]) == 2
    assert second["unchanged"] == first["added"]
    assert SavedGame.open(GAME_ID).stored.endswith(b"# Tea\n")


def test_windows_names_and_capitals_are_read():
    record = (DOCS / "sample-record.txt").read_bytes()
    files = {"games\\desktop.ini": b"\0", "games\\A.TXT": record, "../../b?.txt": record}
    assert restore(zip_of(files)).added == ["A", "b_"]


def damaged_zips():
    files = {f"{GAME_ID}.txt": (DOCS / "sample-record.txt").read_bytes(), "é.txt": b"yacht record"}
    for method in (zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA, zipfile.ZIP_BZIP2):
        whole = zip_of(files, method)
        yield from (whole[10:], whole[:-30], whole[:200], whole[:80] + bytes(20) + whole[100:])
    yield whole.replace("é".encode(), b"\xff\xfe")


@pytest.mark.parametrize("zipped", list(damaged_zips()), ids=range(13))
def test_a_damaged_zip_is_called_that(client, yacht, zipped):
    Path("games.zip").write_bytes(zipped)
    reply, ran = client.send("/upload", zipped), yacht("add games.zip")
    assert reply.status == 400
    assert ran.code == 2
    assert list(saved_files()) == []
    assert "This zip is damaged" in reply.text
    assert "This zip is damaged" in ran.err


def test_a_zip_of_a_later_version_is_refused():
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.comment = b"yacht games 3"
    with pytest.raises(InputError, match="Upgrade"):
        backup.unpack(out.getvalue())


def test_many_games_are_restored_with_progress_and_each_is_read_once(
    client, monkeypatch, empty_cache
):
    record, reads = Game(TINY, ["Ann"]).write("twos", 2).to_record(), []
    zipped = zip_of({f"{GAME_ID}_{number}.txt": record for number in range(250)})
    read = Game.from_bytes
    monkeypatch.setattr(Game, "from_bytes", lambda data: reads.append(data) or read(data))
    monkeypatch.setattr(Game, "read", lambda *_, **__: pytest.fail("It read a saved game."))
    for said in ("Added 250 games.", "Left 250 games that you already have."):
        reply, progress = client.send("/upload", zipped), []
        while reply.status == 202:
            progress += re.findall(r"games: (\d+)%", reply.text)
            reply = client.send(re.search('goes-on-at="([^"]*)', reply.text)[1], b"")
        page = html.unescape(client.send(reply.headers["location"]).text)
        assert progress == ["40", "80"]
        assert said in page
        assert "250 saved games" in page
    assert len(reads) == 250


def test_a_zip_with_any_bit_wrong_gives_all_of_its_games_or_none():
    for points in (2, 4):
        saved = SavedGame(Game(TINY, ["Ann"]).write("twos", points))
    saved.save(saved.game.play(Move("fix", player="Ann", box="twos", points=6)))
    whole = backup.pack()
    games = [(each.id, each.record, each.steps) for each in backup.unpack(whole)]
    for bit in range(8 * len(whole)):
        damaged = bytearray(whole)
        damaged[bit // 8] ^= 1 << bit % 8
        with suppress(InputError):
            found = backup.unpack(bytes(damaged))
            assert [(each.id, each.record, each.steps) for each in found] == games, bit


@pytest.mark.parametrize("has_the_game", [False, True])
@pytest.mark.parametrize("failing", ["journal", "intake"])
def test_a_restore_that_is_cut_short_loses_no_steps(on_device, monkeypatch, failing, has_the_game):
    def full_disk(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    on_device("first")
    saved = SavedGame(Game(TINY, ["Ann"]).write("twos", 2))
    old = backup.pack()
    saved.save(saved.game.play(Move("fix", player="Ann", box="twos", points=4)))
    new = backup.pack()
    on_device("second")
    if has_the_game:
        restore(old)
    with monkeypatch.context() as patch:
        patch.setattr(f"yacht_solver.scorekeeping.{failing}.atomic_write", full_disk)
        with pytest.raises(OSError, match="No space"):
            restore(new)
    for zipped in (old, new, old):
        restore(zipped)
    assert [path.stem for path in list(saved_files())] == [saved.path.stem]
    assert SavedGame.open(saved.path.stem).last_step.before.card().filled == {"twos": 2}


def test_steps_that_an_earlier_restore_lost_come_back():
    saved = SavedGame(Game(TINY, ["Ann"]).write("twos", 2))
    saved.save(saved.game.play(Move("fix", player="Ann", box="twos", points=4)))
    zipped = backup.pack()
    shutil.rmtree(games_folder().parent / "undo")
    assert restore(zipped).unchanged == [saved.id]
    assert SavedGame.open(saved.id).last_step.before.card().filled == {"twos": 2}
