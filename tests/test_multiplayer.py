"""The win among three or more players."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import played, random_card, roll, small_rules, solver_for
from naive import Naive, by_name, state_of
from yacht_solver import Game, InputError, Scorecard, Solver, solve
from yacht_solver.chances import duels


def late_cards(seed, players, open_boxes, rules="yahtzee"):
    """From a game that was played well, with the first player to move."""
    game = played(rules, [f"P{seat}" for seat in range(players)], seed)
    replay = game.restarted()
    for turn in game.turns[: -players * open_boxes]:
        replay = replay.with_turn(turn)
    return replay.cards


@pytest.mark.usefixtures("either_form")
@settings(max_examples=25)
@given(small_rules(most_dice=2), st.integers(0, 99))
@pytest.mark.slow
def test_shares_match_the_naive_solver(rules, seed):
    random, naive = Random(seed), Naive(rules)
    counts = random.choice([(1, 1, 1), (2, 1, 1), (0, 1, 1, 1), (1, 2, 2), (0, 0, 1, 1)])
    cards = [random_card(rules, random, count) for count in counts]
    counts = [len(card.open_boxes) for card in cards]
    seat, solver = counts.index(max(counts)), solve(rules)
    tallies = tuple((state_of(card), card.total) for card in cards)
    standings = solver.cache.odds.standings(tuple(cards), None, at_a_glance=False)
    assert standings.exact
    assert standings.chances == pytest.approx(naive.shares(tallies), abs=3e-5)

    dice, rivals = roll(rules, random), [*cards[seat + 1 :], *cards[:seat]]
    advice = solver.advise(dice, card=cards[seat], opponents=rivals, seat=seat)
    options = naive.crowd_turn(tallies, seat)[0](dice, cards[seat].rolls - 1)
    expected = {name: shares[seat] for name, shares in options.items()}
    assert by_name(advice) == pytest.approx(expected, abs=3e-5)


def test_the_order_of_play_counts(yacht):
    rivals = ["ls,ss upper=55 score=214", "ls upper=66 score=186", "y upper=66 score=218"]
    answer = yacht(
        "advise 23445 --roll 2 --rules kniffel --open fours,ss --upper 51 --score 209 --json",
        *(f"--opponent=open={rival}" for rival in rivals),
    ).json
    best = answer["options"][0]
    assert answer["exact"] is True
    assert best["box"] == "small_straight"
    assert round(best["value"], 3) == 0.615


def test_any_last_round_is_exact():
    cards = [
        Scorecard.in_short("yahtzee", "chance", score=200 + seat, yahtzee=0) for seat in range(8)
    ]
    chances, exact = solver_for("yahtzee").cache.odds.standings(
        tuple(cards), None, at_a_glance=False
    )
    assert exact is True
    assert sum(chances) == pytest.approx(1)
    assert list(chances) == sorted(chances)


def test_an_early_position_is_an_estimate_and_too_big_to_insist_on():
    solver, cards = solver_for("yacht-classic"), late_cards(1, 3, 6, "yacht-classic")
    chances, exact = solver.cache.odds.standings(tuple(cards), None, at_a_glance=False)
    assert exact is False
    assert sum(chances) == pytest.approx(1)
    with pytest.raises(InputError, match=r"too big to solve exactly.*Take the estimate"):
        solver.advise("12345", card=cards[0], opponents=cards[1:], exact=True)


def test_both_forms_correct_the_estimate_alike(monkeypatch):
    monkeypatch.setattr(duels, "QUICK_SECONDS", 0)
    cards, found = late_cards(5, 4, 2), []
    for form in ("numba", "numpy"):
        monkeypatch.setenv("YACHT_ENGINE", form)
        found.append(
            Solver.load("yahtzee").cache.odds.standings(tuple(cards), None, at_a_glance=False)
        )
    assert not found[0].exact
    assert found[0].chances == pytest.approx(found[1].chances, abs=1e-9)


@pytest.mark.slow
def test_the_corrected_estimate_is_near_the_exact_share(monkeypatch):
    tables = [late_cards(seed, 3, 2) for seed in range(8)]

    def shown(exact):
        solver = Solver.load("yahtzee")
        return [
            solver.advise("23446", card=own, opponents=rivals, exact=exact)
            for own, *rivals in tables
        ]

    truths = shown(exact=True)
    monkeypatch.setattr(duels, "QUICK_SECONDS", 0)
    pairs = zip(shown(exact=False), truths, strict=True)
    errors = [abs(guess.best.value - truth.best.value) for guess, truth in pairs if not guess.exact]
    assert len(errors) > 3
    assert sum(errors) / len(errors) < 0.002


def test_stats_says_who_is_winning(yacht, tmp_path):
    cards = late_cards(3, 3, 1)
    names = ["Ann", "Bo", "Cy"]
    game = Game("yahtzee", names, starts=dict(zip(names, cards, strict=True)))
    (path := tmp_path / "game.txt").write_text(game.to_record())
    answer = yacht("stats --win --json --card", path).json
    assert answer["exact"]
    assert answer["win_chances"] == dict(
        zip(names, solver_for("yahtzee").win_chances(cards), strict=True)
    )
    assert "the chance to win (exact)" in yacht("stats --win --card", path).out
    assert "--card" in yacht("stats --win --filled ones=3").err
