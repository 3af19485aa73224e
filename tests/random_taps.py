"""A player who never waits, and the check that nothing they entered is lost."""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from playwright.sync_api import Error, expect

from yacht_solver import Rules

SUMS = Rules({"name": "Sums", "dice": 4, "boxes": {name: {"points": "sum"} for name in "pqrstuvw"}})
BOXES = [box.name for box in SUMS.boxes]

# Each of these looks and taps in one go, so that the test knows just what the player saw.
_PICK = """score => {
    const isUnknown = document.querySelector(".picked").textContent === "…";
    const seen = isUnknown ? null : document.querySelector("#choices .chosen")?.dataset.value ?? "";
    document.querySelector(`#choices [data-value='${score}']`).click();
    return seen;
}"""
_UNDO = """([cell, score]) => {
    const what = document.querySelector("#undo-what").textContent;
    const isOwn = document.querySelector(cell).textContent === score && what.includes(score);
    if (isOwn) document.querySelector("#undo").click();
    return isOwn && what;
}"""
_ROLL = """([dice, box]) => {
    const heads = [...document.querySelectorAll("[data-player]")];
    const seat = heads.findIndex(each => each.matches(".now"));
    const cell = document.querySelector(`.cell[data-seat='${seat}'][data-box=${box}]`);
    if (!cell?.matches(".open") || document.querySelector("#hand .die:not(.blank)")) return -1;
    for (const face of dice) document.querySelector(`#pad-${face}`).click();
    cell.click();
    return seat;
}"""


class Entry(NamedTuple):
    seat: int
    box: str
    seen: str
    score: str
    words: str


class PhoneUser:
    """One phone, whose player wanders between screens and tabs."""

    def __init__(self, page, random, other_screen):
        self.page, self.random = page, random
        self.address, self.other_screen = page.url, other_screen

    def reload(self):
        self.page.reload()

    def look_away_and_back(self):
        self.page.goto(self.other_screen)
        self.page.go_back()

    def change_tab(self):
        others = [page for page in self.page.context.pages if page is not self.page]
        self.page = others[0] if others else self._new_tab()
        self.page.bring_to_front()

    def close_tab(self):
        self.page.close()
        self.page = self._new_tab()

    def wander(self):
        self.random.choice(
            [self.reload, self.look_away_and_back, self.change_tab, self.close_tab]
        )()

    def not_entered(self):
        """Once every tap has been answered. A tab shows another's answers only a moment later."""
        for page in self.page.context.pages:
            page.close()
        self.page = self._new_tab()
        self.page.locator("#card").wait_for()
        expect(self.page.locator("#busy")).to_have_attribute("hidden", "")
        return self.page.get_by_role("alert").all_inner_texts()

    def _new_tab(self):
        page = self.page.context.new_page()
        with suppress(Error):
            page.goto(self.address)
        return page


class RandomPlayer(PhoneUser):
    """No score is written twice in a cell, so each entry can be told from the rest."""

    def __init__(self, page, random, entries, players, other_screen):
        super().__init__(page, random, other_screen)
        self.entries, self.players, self.own = entries, players, []

    def enter(self):
        self.page.locator("#card").wait_for()
        seat, box = self.random.randrange(len(self.players) or 1), self.random.choice(BOXES[:-1])
        used = {each.score for each in self.entries if each.box == box}
        score = self.random.choice([n for n in range(10, 25) if str(n) not in used])
        if self.players and self.random.random() < 0.3:
            dice = [score // 4 + (place < score % 4) for place in range(4)]
            if any(each.box == box and "dice" in each.words for each in self.entries):
                return  # The list of what was not entered would have the same words for both.
            if (roller := self.page.evaluate(_ROLL, [dice, box])) >= 0:
                words = f"the dice in {self._name(roller, box)}"
                self.own.append(Entry(roller, box, "", str(score), words))
                self.entries.append(self.own[-1])
            return
        cell = f".cell[data-seat='{seat}'][data-box={box}]"
        if self.page.locator(".die:not(.blank)").count():
            return  # Another phone's dice are there, and would go in the box.
        self.page.locator(cell).dispatch_event("click")
        expect(self.page.locator("#picker")).to_be_visible()
        seen = self.page.evaluate(_PICK, score)
        if seen is None:  # This phone's dice are in it, and what they pay is not known yet.
            seen = [each.score for each in self.own if each[:2] == (seat, box)][-1]
        self.entries.append(
            Entry(seat, box, seen, str(score), f"{score} in {self._name(seat, box)}")
        )
        if self.random.random() < 0.25 and (what := self.page.evaluate(_UNDO, [cell, str(score)])):
            self.entries.append(Entry(seat, box, str(score), seen, f"taking back {what}"))

    def _name(self, seat, box):
        return f"{self.players[seat]}'s {box.upper()}" if self.players else box.upper()


def assert_nothing_is_lost(entries, cards, lists):
    """The entries that are on no list must lead, one by one, from empty cells to these cards."""
    listed = " ".join(lists)
    made = [each for each in entries if f"Not entered: {each.words}." not in listed]
    comings_and_goings = Counter()
    for each in made:
        comings_and_goings[each.seat, each.box, each.seen] -= 1
        comings_and_goings[each.seat, each.box, each.score] += 1
    for seat, card in enumerate(cards):
        for box, points in card.items():
            comings_and_goings[seat, box, ""] += 1
            comings_and_goings[seat, box, str(points)] -= 1
    unexplained = {key: count for key, count in comings_and_goings.items() if count}
    assert not unexplained, (unexplained, listed, entries)
    assert len(made) > len(entries) / 2
