"""The adviser on a phone: a duel by taps, corrections, and what the device lists."""

import re
from random import Random
from typing import NamedTuple
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from games import TINY, played, solver_for
from games import roll as random_roll
from phones import button, cell, roll, settled, tap, write
from yacht_solver import Game, Scorecard, phrases
from yacht_solver.scorekeeping.store import saved_files

OWN, RIVAL, OFFERS = 0, 1, 2  # The columns of a duel.
SIX_BOXES = TINY.changed({"boxes": {"sixes": {"face": 6}, "chance": {"points": "sum"}}})


def adviser(client, rules, **fields):
    return f"{client.url}/?{urlencode({'rules': rules.to_toml(), **fields}, True)}"


def dice_shown(page):
    return [each.get_attribute("aria-label") for each in page.locator(".die:not(.blank)").all()]


class Truth(NamedTuple):
    """What is really on the table."""

    own: Scorecard
    rival: Scorecard
    dice: tuple = ()
    roll: int = 1

    def is_rivals_turn(self, seat):
        return self.rival.open_count > max(self.own.open_count - seat, 0)

    def chance(self, seat):
        solver = solver_for(self.own.rules)
        if not self.dice:
            cards = [self.rival, self.own] if seat else [self.own, self.rival]
            return phrases.percent(solver.win_chances(cards)[seat], 1)
        advice = solver.advise(
            self.dice, self.roll, card=self.own, opponents=[self.rival], seat=seat
        )
        return phrases.chance_text(advice, advice.best.value)


def step_in_a_duel(page, random, now, seat):
    """Make one step that Undo would take back."""
    rules, is_rolled = now.own.rules, len(now.dice) == now.own.rules.dice
    if now.is_rivals_turn(seat):
        dice = random_roll(rules, random)
        box, points = random.choice(list(now.rival.points(dice).items()))
        bonus = now.rival.fill(box, dice).yahtzee_bonus - now.rival.yahtzee_bonus
        write(page, RIVAL, box, f"{points}+{bonus}" if bonus else points)
        return now._replace(rival=now.rival.fill(box, dice))
    if not is_rolled:
        fresh = random_roll(rules, random)[len(now.dice) :]
        roll(page, fresh)
        return now._replace(dice=tuple(sorted(now.dice + fresh)))
    if now.roll < rules.rolls and random.random() < 0.4:
        tap(page.locator("#die-0"))
        tap(page.locator("#keep"))
        return now._replace(dice=now.dice[:1], roll=now.roll + 1)
    box = random.choice(list(now.own.points(now.dice)))
    tap(cell(page, OFFERS, box))
    return Truth(now.own.fill(box, now.dice), now.rival)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3, 4])
def test_a_duel_always_shows_the_librarys_chance_for_the_true_cards(client, phone, seed):
    random, rules, seat = Random(seed), SIX_BOXES, seed % 2
    page, past = phone(adviser(client, rules)), [Truth(Scorecard(rules), Scorecard(rules))]
    page.get_by_label("Beat rivals").check()
    upsets = ["undo", "clear", "reload", "link", "undo", "reload"]
    random.shuffle(upsets)
    checked = 0
    while not past[-1].own.is_full:
        is_begun = past[-1].own.filled
        match upsets.pop() if upsets and is_begun and random.random() < 0.6 else None:
            case "undo":
                tap(page.locator("#undo"))
                past.pop()
            case "clear":
                tap(button(page, "Clear the card"))
                expect(page.locator("#seat-0 .total")).to_have_text("Total 0")
                tap(page.locator("#undo"))
            case "reload":
                page.reload()
            case "link":
                page.goto(adviser(client, rules, card=["6", "2"], goal="win", dice="333"))
                tap(cell(page, OFFERS, "threes"))
                settled(page)
                tap(page.get_by_role("link", name="Go back to yours"))
            case _:
                past.append(step_in_a_duel(page, random, past[-1], seat))
        now = past[-1]
        expect(page.locator("#card .total")).to_have_text(
            [f"Total {now.own.total}", f"Total {now.rival.total}"]
        )
        settled(page)
        page.reload() if page.get_by_text("Taken back").count() else None  # It hides the chance.
        if now.own.is_full or (not now.rival.filled and seat):
            continue
        if now.is_rivals_turn(seat):
            expect(page.locator("#behind")).to_be_visible()
            expect(page.locator("#note")).not_to_contain_text("%")
        elif len(now.dice) in (0, rules.dice):
            expect(page.locator("#note")).to_contain_text(f"to win is {now.chance(seat)}")
            checked += 1
    assert (upsets, checked > 12) == ([], True)


@pytest.mark.slow
@pytest.mark.parametrize("columns", [1, 2])
def test_a_duel_costs_no_more_taps_in_the_adviser_than_at_the_table(client, phone, columns):
    rules = TINY.changed({"columns": columns, "extra_yahtzee": False})
    game = played(rules, ["Ann", "Bo"], 1)

    def play_by(page, offers):
        for turn in game.turns:
            if turn.player == "Bo":
                write(page, RIVAL, turn.box, turn.points)
                continue
            roll(page, turn.rolls[-1])
            expect(page.locator("#note")).to_contain_text("to win is")
            tap(cell(page, offers, turn.box))
        settled(page)
        assert page.locator("#card .total").all_text_contents() == [
            f"Total {card.total}" for card in game.cards
        ]
        return int(page.evaluate("sessionStorage.taps"))

    def counting(address):
        page = phone(f"{client.url}/openapi.json")
        count = "sessionStorage.taps = Number(sessionStorage.taps ?? 0) + 1"
        page.add_init_script(f"addEventListener('pointerup', () => {{ {count}; }}, true)")
        page.goto(address)
        return page

    page = counting(adviser(client, rules))
    page.get_by_label("Beat rivals").check()
    in_the_adviser = play_by(page, OFFERS)

    page = counting(adviser(client, rules).replace("/?", "/play?"))
    for number, name in enumerate(game.players):
        page.locator(f"#name-{number}").fill(name)  # Typing is not even counted.
    page.locator("#way-every-roll").check()
    page.locator("#goal").select_option("win")
    tap(button(page, "Start the game"))
    assert len(game.turns) * 2 < in_the_adviser <= play_by(page, OWN)


def test_any_die_can_be_corrected_after_a_box_is_filled_and_dice_are_kept(client, phone):
    page = phone(client.url)
    roll(page, "11666")
    write(page, OWN, "chance", 22)
    tap(button(page, "No, an earlier one"))
    tap(page.locator("#erase"))
    roll(page, "5")
    page.wait_for_url(re.compile("dice=11566&card=,+22$"))
    for die in (3, 4):
        tap(page.locator(f"#die-{die}"))
    tap(page.locator("#keep"))
    roll(page, "123")
    settled(page)
    tap(page.locator("#die-4"))  # It is one of the kept sixes.
    tap(page.locator("#erase"))
    roll(page, "4")
    page.wait_for_url(re.compile("dice=12346&roll=2&card"))


@pytest.mark.slow
def test_a_later_roll_asks_which_dice_and_a_written_score_can_end_the_turn(client, phone):
    page = phone(client.url)
    roll(page, "11666")
    page.locator("#which-roll").get_by_label("2").check()
    tap(button(page, "Tap in new dice"))
    roll(page, "22666")
    page.wait_for_url(re.compile("dice=22666&roll=2$"))
    write(page, OWN, "sixes", 18)
    tap(button(page, "Yes"))
    page.wait_for_url(re.compile("yahtzee&card=,,,,,18$"))
    assert dice_shown(page) == []


@pytest.mark.slow
def test_house_rules_and_their_card_outlast_a_look_at_other_rules(client, phone):
    page = phone(adviser(client, TINY))
    write(page, OWN, "twos", 4)
    settled(page)
    page.get_by_role("link", name="Rules", exact=True).click()
    page.get_by_label("Pick a game").select_option("yatzy")
    page.wait_for_url(re.compile("yatzy"))
    tap(page.get_by_role("link", name="Advice", exact=True))
    expect(page.locator("#drafts a")).to_have_text(["You 4Tiny"])
    tap(page.get_by_role("link", name="Play", exact=True))
    page.locator("#rules").select_option(label="Tiny")
    page.locator("#name-0").fill("Ann")
    tap(button(page, "Start the game"))
    page.wait_for_url(re.compile("games/"))
    assert [game.rules for game in map(Game.read, saved_files())] == [TINY]
