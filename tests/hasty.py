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
    const seen = document.querySelector("#choices .chosen")?.dataset.value ?? "";
    document.querySelector(`#choices [data-value='${score}']`).click();
    return seen;
}"""
_UNDO = """([cell, score]) => {
    const what = document.querySelector("#undo-what").textContent;
    const isOwn = document.querySelector(cell).textContent === score && what.includes(score);
    if (isOwn) document.querySelector("#undo").click();
    return isOwn && what;
}"""


class Entry(NamedTuple):
    box: str
    seen: str
    score: str
    words: str


class Hasty:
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


class InTheAdviser(Hasty):
    """No score is written twice in a cell, so each entry can be told from the rest."""

    def __init__(self, *given):
        super().__init__(*given)
        self.entries = []

    def enter(self):
        self.page.locator("#card").wait_for()
        box = self.random.choice(BOXES[:-1])
        used = {each.score for each in self.entries if each.box == box}
        score = self.random.choice([n for n in map(str, range(10, 25)) if n not in used])
        cell = f".cell[data-seat='0'][data-box={box}]"
        if self.page.locator(".die:not(.blank)").count():
            return  # The snapshot's dice are there, and would go in the box.
        self.page.locator(cell).dispatch_event("click")
        expect(self.page.locator("#picker")).to_be_visible()
        seen = self.page.evaluate(_PICK, score)
        self.entries.append(Entry(box, seen, score, f"{score} in {box.upper()}"))
        if self.random.random() < 0.25 and (what := self.page.evaluate(_UNDO, [cell, score])):
            self.entries.append(Entry(box, score, seen, f"taking back {what}"))

    def assert_nothing_is_lost(self, card):
        """The entries must lead, one by one, from empty cells to this card."""
        comings_and_goings = Counter()
        for each in self.entries:
            comings_and_goings[each.box, each.seen] -= 1
            comings_and_goings[each.box, each.score] += 1
        for box, points in card.items():
            comings_and_goings[box, ""] += 1
            comings_and_goings[box, points] -= 1
        unexplained = {key: count for key, count in comings_and_goings.items() if count}
        assert not unexplained, self.entries
        assert len(self.entries) > 8
