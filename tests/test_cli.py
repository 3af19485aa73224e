"""What every command promises."""

import os
import pkgutil
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from games import YACHT, solver_for
from systems import needs_posix
from yacht_cli import commands
from yacht_cli.main import _COMMANDS
from yacht_solver import Solver


def test_advice_leads_with_a_sentence(yacht):
    lines = yacht("advise 1 1 6 6 6 --top 2").out.splitlines()
    assert lines[0] == "Yahtzee (forced joker), roll 1 of 3: 1 1 6 6 6"
    assert lines[2] == "Keep 6 6 6 and reroll 1 1."
    assert lines[-1] == "  (22 more with --all)"
    assert len(yacht("advise 11666 --all").out.splitlines()) == 5 + 24


def test_json_lists_every_option(yacht):
    answer = yacht(
        "advise 55512 --rerolls 0 --open fives,chance --upper 48 --yahtzee 0 --json"
    ).json
    assert {key: answer[key] for key in ("rules", "dice", "roll", "objective", "basis")} == {
        "rules": "yahtzee",
        "dice": [1, 2, 5, 5, 5],
        "roll": 3,
        "objective": "expected_score",
        "basis": "to_come",
    }
    best, other = answer["options"]
    assert best["action"] == "score"
    assert best["box"] == "fives"
    assert best["points"] == 15
    assert best["bonus"] == 35
    assert best["value"] == pytest.approx(50 + 70 / 3)
    assert other["loss"] == pytest.approx(best["value"] - other["value"])


def test_rules_come_from_the_flag_then_the_environment(yacht, monkeypatch):
    monkeypatch.setenv("YACHT_RULES", "yatzy")
    assert yacht("score 33355 --json").json["points"]["two_pairs"] == 16
    assert yacht("score 33355 --json --rules kniffel").json["rules"] == "kniffel"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("advise", "dice are missing"),
        ("advise 4412", "'4412' is 4 dice"),
        ("advise 44126 --roll 4", "--roll can't be 4"),
        ("advise 44126 --rerolls 3", "Give 0 to 2"),
        ("advise 44126 --roll 1 --rerolls 1", "disagree"),
        ("advise 44126 --open sixes --yahtzee 0", "Add --upper"),
        ("advise 44126 --open chance", "Add --yahtzee"),
        ("advise 44126 --open ,", "No box is open"),
        ("advise 44126 --upper 3", "only goes with --open"),
        ("advise 44126 --open y --filled ones=1", "Use one"),
        ("advise 44126 --top 0", "--top"),
        ("precompute --threads 0", "--threads"),
    ],
)
def test_bad_input_exits_2_before_any_table_is_built(yacht, empty_cache, words, message):
    ran = yacht(words)
    assert ran.code == 2
    assert ran.out == ""
    assert not empty_cache.exists()
    assert message in ran.err


@pytest.mark.parametrize("command", ["", *_COMMANDS])
def test_help_has_examples(yacht, command):
    assert f"  yacht {command}" in yacht(f"{command} --help").out.partition("Examples:")[2]


def test_help_leads_with_the_three_first_jobs(yacht):
    listed = re.findall(r"(?m)^  (\w+)  +[A-Z]", yacht("--help").out)
    assert listed[:3] == ["advise", "precompute", "bench"]
    assert sorted(listed) == sorted(each.name for each in pkgutil.iter_modules(commands.__path__))


@pytest.mark.parametrize("columns", ["52", "80"])
@pytest.mark.parametrize("command", _COMMANDS)
def test_help_cuts_nothing_off(yacht, monkeypatch, command, columns):
    monkeypatch.setenv("COLUMNS", columns)
    own = " ".join(yacht(f"{command} --help").out.split("\n\n")[1].split())
    assert f"{command} {own.partition('.')[0]}. " in " ".join(yacht("--help").out.split())


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("solve", "precompute"),
        ("slove --rules yatzy", "precompute --rules yatzy"),
        ("solve 11666 --roll 2", "advise 11666 --roll 2"),
        ("sevre --lan", "serve --lan"),
        ("start Ann Bo", "play Ann Bo"),
        ("resume", "play --resume"),
        ("benchmark", "bench"),
        ("pre", "precompute"),
        ("practice", "train"),
        ("advice 11666", "advise 11666"),
        ("Advise 11666", "advise 11666"),
        ("scroe 11666", "score 11666"),
        ("11666", "advise 11666"),
        ("1,1,6,6,6", "advise 1,1,6,6,6"),
        ("1 1 6 6 7", "advise 1 1 6 6 7"),
        ("yatzy 11666", "advise 11666 --rules yatzy"),
        ("Kniffel Ann Bo", "play Ann Bo --rules kniffel"),
        ("yatzy stats", "stats --rules yatzy"),
        ("--rules yatzy advise 11666", "advise --rules yatzy 11666"),
        ("help", "--help"),
        ("help play", "play --help"),
        ("version", "--version"),
        ("frobnicate", "--help"),
    ],
)
def test_a_wrong_command_suggests_what_was_meant(yacht, empty_cache, typed, meant):
    ran = yacht(typed)
    assert ran.code == 2
    assert ran.out == ""
    assert not empty_cache.exists()
    assert ran.err.endswith(f"Try: yacht {meant}\n")


def test_a_suggestion_cannot_steer_the_terminal(yacht):
    assert "\x07" not in yacht("start", "\x1b]0;Ann\x07").err


def test_version(yacht):
    assert yacht("--version").out.startswith("yacht-solver, version ")


def test_rules_command(yacht, tmp_path):
    assert len(yacht("rules --json").json["presets"]) == 19
    assert "Upper bonus: 50 for an upper total of 75" in yacht("rules maxi-yatzy").out
    (tmp_path / "ours.toml").write_text(yacht("rules yatzy --toml").out, encoding="utf-8")
    assert (
        yacht("rules ours.toml --json").json["boxes"] == yacht("rules yatzy --json").json["boxes"]
    )


def test_bench(yacht):
    report = yacht("bench --rules yacht-classic --threads 1 --json").json
    assert report["expected_score"] == pytest.approx(166.9550677046, abs=1e-9)
    assert "solve_seconds" in report


def test_bench_plays_few_games_where_no_kernel_can(yacht, monkeypatch):
    counts, simulate = [], Solver.simulate

    def counted(solver, games, **options):
        counts.append(games)
        return simulate(solver, 1, **options)

    monkeypatch.setattr(Solver, "simulate", counted)
    ran = yacht("bench --rules crag --set rolls=3 --set boxes.crag.served=[10,5] --json")
    assert ran.json["games_per_second"] > 0
    assert max(counts) == 100


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("yacht advise --rules yat", "plain,yatzy"),
        ("yacht advise --rules yatzy --open ones,two_", "plain,ones,two_pairs"),
        ("yacht score --filled ch", "plain,chance="),
    ],
)
def test_completion(words, wanted):
    asked = {"_YACHT_COMPLETE": "bash_complete", "COMP_CWORD": str(words.count(" "))}
    env = os.environ | asked | {"COMP_WORDS": words}
    assert subprocess.check_output(YACHT, env=env, text=True).split() == [wanted]


def in_a_terminal(words, **env):
    ours, theirs = os.openpty()
    subprocess.run([*YACHT, *words.split()], stdout=theirs, stderr=theirs, env=os.environ | env)
    shown = os.read(ours, 65536).decode()
    os.close(ours), os.close(theirs)
    return shown


@needs_posix
def test_colour_and_progress_only_in_a_terminal(empty_cache, yacht):
    first = in_a_terminal("advise 11666 --rules yacht-classic", COLUMNS="80")
    assert "Solving Classic Yacht" in first
    assert "\x1b[1m" in first
    assert "\x1b" not in in_a_terminal("advise 11666 --rules yacht-classic", NO_COLOR="1")
    piped = yacht("advise 11666 --rules yacht-dice")
    assert "\x1b" not in piped.out
    assert piped.err == ""


@needs_posix
def test_a_long_solve_is_announced_and_ctrl_c_leaves_no_table(empty_cache):
    # A shell's background job ignores Ctrl-C, and would hand that on to the command.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    command = [*YACHT, "precompute", "--rules", "maxi-yatzy", "--threads", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert "32,112,640 states" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
        assert process.stderr.read().strip() == ""
    assert list(empty_cache.iterdir()) == []


def test_a_stored_table_answers_without_numba():
    solver_for("yahtzee")
    code = "import sys, yacht_cli.main as m; m.main(['advise', '11666']); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in modules
    assert not {"numba", "tqdm", "filelock"} & set(modules)


FILES_THAT_RUN = """
import inspect, sys
from yacht_solver import Solver

files = set()

def note(frame, event, _):
    if event == "call" and frame.f_code.co_flags & inspect.CO_OPTIMIZED:  # It is a function.
        files.add(frame.f_globals["__name__"])

sys.setprofile(note)
Solver.load("yahtzee").advise("11666")
sys.setprofile(None)
print(*(name for name in files if name.startswith("yacht_")))
"""


def test_a_plain_question_can_be_followed_through_few_files():
    solver_for("yahtzee")
    files = subprocess.check_output([sys.executable, "-c", FILES_THAT_RUN], text=True).split()
    assert "yacht_solver.engine.turn_values" in files
    assert len(files) <= 38


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("export app", "just a folder"),
        ("export app .", "holds other files"),
        ("export app notes.txt", "is a file"),
    ],
)
def test_the_app_is_not_exported_where_or_when_it_should_not_be(yacht, words, message):
    Path("notes.txt").write_text("mine")
    ran = yacht(words)
    assert ran.code == 2
    assert message in ran.err
    assert list(Path().iterdir()) == [Path("notes.txt")]


def test_exporting_the_app_says_what_to_install(yacht, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "Install Node.js" in yacht("export app site --rules crag").err
