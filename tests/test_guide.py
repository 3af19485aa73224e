"""The guide: what it says is what it does, and what it scores is true."""

import shutil
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings

import guide_follower
from games import FIXTURES, TINY, random_card, roll, small_rules, solver_for
from phones import LAPTOP, MARKUP, SMALL_PHONE, faults_on
from yacht_solver import (
    Game,
    Guide,
    Position,
    Reporter,
    Rules,
    Solver,
    StoredTable,
    solve,
)
from yacht_solver.analysis.guide import search
from yacht_solver.analysis.guide.drafts import Draft, Sample
from yacht_solver.analysis.guide.facts import facts_of
from yacht_solver.analysis.guide.lists import Found, Line, Lists, Showing
from yacht_solver.analysis.guide.patterns import Alike, keeping_patterns, writing_patterns
from yacht_solver.scorekeeping import store


def positions(rules, count, random):
    for _ in range(count):
        card = random_card(rules, random, random.randint(1, len(rules.boxes)))
        yield Position(card, roll(rules, random), random.randint(1, card.rolls))


def check_it_is_followed_as_printed(guide, count):
    for at in positions(guide.rules, count, Random(1)):
        action, line = guide.follow(at)
        assert action.choice == guide_follower.follow(guide, at), (at, line.text)


def check_its_score_is_true(solver, guide, games):
    played = solver.simulate(games, 3, "guide")
    error = np.hypot(played.mean_standard_error, guide.standard_error)
    assert abs(played.mean - guide.expected_score) <= 4 * error + 1e-9
    assert guide.expected_score + guide.loss == pytest.approx(solver.expected_score)


@pytest.mark.parametrize(
    "name",
    ["yahtzee", "yatzy", "generala", "crag", "kismet", "yahtzee-bonus-roll", "yacht-max-score"],
)
def test_every_word_of_the_vocabulary_does_what_it_says(name):
    rules, random = Rules.load(name), Random(name)
    model = rules.model
    conditions = [each for fact in facts_of(model) for each in (fact, fact.opposite())]

    def some_of(patterns):
        chosen = random.sample(patterns, 5)
        return tuple(Line(p, tuple(random.sample(conditions, random.randrange(3)))) for p in chosen)

    for _ in range(40):
        usual = tuple(random.randrange(20) for _ in rules.boxes)
        lists = Lists(some_of(keeping_patterns(model)), some_of(writing_patterns(model)), usual)
        guide = Guide(rules, Found(lists, [Showing(None, None, 0)] * 12, 0, 0, 0))
        for at in positions(rules, 12, random):
            action, line = guide.follow(at)
            assert action.choice == guide_follower.follow(guide, at), (at, line.text)


@settings(max_examples=8)
@given(small_rules())
def test_any_rules_get_a_guide_with_its_true_score(rules):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "_ROUNDS", [300] * 4)
        solver = solve(rules)
        guide = solver.guide()
    check_it_is_followed_as_printed(guide, 30)
    check_its_score_is_true(solver, guide, 20_000)


def test_an_offer_is_the_best_line_for_its_pattern():
    searcher = search._Searcher(solver_for(TINY).solution, 10, None)
    searcher._games = 50
    view, regrets = searcher._positions(seed=1)
    rolling = np.flatnonzero(view.rerolls)
    sample = Sample(TINY.model, view.only(rolling), np.nan_to_num(regrets[rolling]), 0.1)
    draft = Draft.of(sample, [Line(Alike(2)), Line(Alike(1, 5))], sample.regrets[:, 0].copy())
    pattern, facts = Alike(1, is_open=True), list(filter(None, sample.conditions))
    every = [
        (),
        *((a,) for a in facts),
        *((a, b) for a in facts for b in facts if a.opposite() != b),
    ]
    least = min(draft.with_line(Line(pattern, each), n).cost for each in every for n in range(3))
    offer = draft.offer(pattern)
    assert draft.with_line(offer.line, offer.place).cost == pytest.approx(least, abs=0.01)
    assert offer.gain == pytest.approx(draft.cost - least, abs=0.01)


def test_the_search_repeats_on_any_threads_and_is_kept(monkeypatch):
    guide = solver_for(TINY).guide(8)
    assert len(guide.lines) == 8
    assert solve(TINY, threads=1).guide(8).lines == guide.lines
    assert "guide8" in [table.kind for table in StoredTable.all()]
    monkeypatch.delattr(search, "search")
    assert Solver.load(TINY).guide(8).lines == guide.lines


def test_a_stored_guide_and_robot_of_format_1_open(empty_cache, monkeypatch):
    shutil.copytree(FIXTURES / "findings-1", empty_cache)
    solver = Solver.load(TINY)
    monkeypatch.delattr(search, "search")
    monkeypatch.delattr("yacht_solver.engine.engine.Engine.working")
    monkeypatch.setattr(Reporter, "plan", None)
    check_its_score_is_true(solver, solver.guide(), 20_000)
    assert solver.simulate(20_000, 1, "casual:3").mean == pytest.approx(
        solver.expected_score - 3, abs=0.4
    )


def test_the_command(yacht):
    Path("tiny.toml").write_text(
        TINY.changed({"boxes": {"run": {"label": MARKUP + "|*"}}}).to_toml()
    )
    found = yacht("guide --rules tiny.toml --json").json
    assert found["usual"].keys() == {box.name for box in TINY.boxes}
    assert 0 < found["loss"] < 0.05 * found["expected_score"]
    assert found["lines"][0]["text"].split()[0] in yacht("guide --rules tiny.toml").out
    for name in ("a.md", "a.html"):
        assert yacht(f"guide --rules tiny.toml --output {name}").code == 0
        assert "<img" not in Path(name).read_text(encoding="utf-8")
    rows = [row for row in Path("a.md").read_text(encoding="utf-8").splitlines() if "⚀" in row]
    assert {row.replace("\\|", "").count("|") for row in rows} == {5}
    assert "--force" in yacht("guide --output a.md").err
    assert ".html or .md" in yacht("guide --output a.pdf").err
    assert yacht("guide --lines 1").code == 2
    assert "too many states" in yacht("guide --rules maxi-yatzy-saved").err


@pytest.mark.slow
def test_the_app_finds_it_in_the_background_and_seats_its_robot(client, phone):
    rules = TINY.changed({"rolls": 2})
    page = phone(client.url, SMALL_PHONE)
    with page.expect_response(lambda each: "/guide" in each.url) as first:
        page.evaluate(
            "(rules) => location.assign(`/guide?${new URLSearchParams({rules})}`)", rules.to_toml()
        )
    assert first.value.status == 202
    page.wait_for_selector(".guide")
    assert page.locator(".guide li").count() == len(solver_for(rules).guide().lines)
    assert faults_on(page) == []

    page.get_by_role("link", name="Play", exact=True).click()
    page.get_by_label("Player 1 is a").select_option("Studious robot")
    page.get_by_label("Player 2 is a").select_option("Keen robot")
    page.get_by_role("button", name="Start the game").click()
    page.wait_for_selector("#card")
    game = Game.read(store.latest())
    keen = f"casual:{round(0.05 * solver_for(rules).expected_score)}"
    assert game.is_over
    assert list(game.computers.values()) == ["guide", keen]
    page.goto(f"{client.url}/play?like={store.latest().stem}")
    assert page.get_by_label("Player 1 is a").input_value() == "Keen"  # The first move passes on.


@pytest.mark.slow
def test_the_guide_to_yahtzee(yacht, phone):
    solver = solver_for("yahtzee")
    guide = solver.guide()
    assert len(guide.lines) <= 40
    assert sum(len(line.text.split()) for line in guide.lines) <= 700
    assert guide.expected_score >= 249
    assert guide.standard_error < 0.05
    check_its_score_is_true(solver, guide, 400_000)
    check_it_is_followed_as_printed(guide, 2000)
    for line in guide.lines[:-1]:
        assert line.example
        assert line.when == "Otherwise" or line.worth > 0

    yacht("guide --output guide.html")
    page = phone(Path("guide.html").resolve().as_uri(), LAPTOP)
    assert faults_on(page) == []
    assert page.pdf(prefer_css_page_size=True).count(b"/Type /Page\n") == 1


@pytest.mark.slow
@pytest.mark.parametrize("name", ["yatzy", "yacht-classic", "generala", "crag", "kismet"])
def test_other_games_lose_at_most_a_twentieth(name):
    solver = solver_for(name)
    assert solver.guide().loss <= 0.05 * solver.expected_score
    check_it_is_followed_as_printed(solver.guide(), 300)
