"""`Guide`: a strategy as a page, and as a player."""

from typing import Literal

from msgspec import Struct

from yacht_solver.analysis.guide.facts import par_dice
from yacht_solver.analysis.guide.lists import Found, Lists
from yacht_solver.analysis.guide.patterns import (
    Alike,
    Numbers,
    OneColor,
    OneShort,
    OwnBox,
    Run,
    TwoPairs,
)
from yacht_solver.analysis.guide.view import View
from yacht_solver.engine import cost
from yacht_solver.errors import InputError, whole_number
from yacht_solver.game.move import Move
from yacht_solver.game.position import Position
from yacht_solver.game.strategy import GUIDE_LINES
from yacht_solver.language import said
from yacht_solver.rules import abilities
from yacht_solver.rules.dice import Dice, colors_text
from yacht_solver.rules.rules import Rules
from yacht_solver.types import Frozen
from yacht_solver.values.solution import Solution

MAX_LINES = 100


class GuideLine(Struct, frozen=True):
    """`text` is `when` and `then`. A game would lose `worth` more points without the line.

    The last line of a `part` always applies, and has no worth. With the dice of `example`, the line
    does `keep` some, or fill `box`.
    """

    part: Literal["keeping", "writing"]
    text: str
    when: str
    then: str
    worth: float | None
    example: Dice | None
    keep: Dice | None
    box: str | None


class Guide(Frozen):
    """A complete strategy that a person can follow. Get one from `Solver.guide`.

    The first line that applies wins. `usual` has the number for each box that the last line goes
    by, and `notes` say how to read the rest. `expected_score` is the optimal score less `loss`,
    which is measured on games that the search never saw.

    >>> guide = Solver.load("crag").guide(lines=2)
    >>> action, line = guide.follow(Position(Scorecard("crag"), (4, 4, 5), roll=2))
    >>> print(action, "|", line.when)
    score 50 in crag | Otherwise
    """

    rules: Rules
    lines: tuple[GuideLine, ...]
    usual: dict[str, int]
    notes: tuple[str, ...]
    expected_score: float
    standard_error: float
    loss: float
    _lists: Lists

    def __init__(self, rules: Rules, found: Found) -> None:
        names, is_forced = [box.name for box in rules.boxes], _is_forced(rules)
        vars(self).update(
            rules=rules,
            lines=_lines(rules, found),
            usual={} if is_forced else dict(zip(names, found.lists.usual, strict=True)),
            notes=_notes(rules, found.lists),
            expected_score=found.optimal - found.loss,
            standard_error=found.standard_error,
            loss=found.loss,
            _lists=found.lists,
        )

    def follow(self, position: Position) -> tuple[Move, GuideLine]:
        """Return what the guide does, and the line that says so."""
        if position.card.rules != self.rules:
            raise InputError(f"This guide is for {self.rules.name}. Give it a card of those rules.")
        [action], [number] = self._lists.follow(self.rules.model, View.of_position(position))
        keep, box = _deed(self.rules, tuple(sorted(position.dice)), int(action))
        return position.action(box or keep or ()), self.lines[number - _is_one_roll(self.rules)]

    def __repr__(self) -> str:
        return f"<Guide for {self.rules.name}: {len(self.lines)} lines, {self.expected_score:.1f}>"


def lists_of(guide: Guide) -> Lists:
    return guide._lists


def guide_of(solution: Solution, lines: int = GUIDE_LINES) -> Guide:
    rules, lines = solution.rules, whole_number(lines, "The number of lines", 2, MAX_LINES)
    abilities.require(solution.model, "guide")
    job = cost.guide_job(solution.model, lines)

    def plan() -> None:
        solution.engine.reporter.plan(job)
        solution.full_values()

    def find() -> Found:
        from yacht_solver.analysis.guide.search import search

        solution.engine.reporter.announce(f"{job.task}. This is done only once.")
        return search(solution, lines, job.task)

    return Guide(rules, solution.finding("guide", lines, Found, plan, find))


def _is_one_roll(rules: Rules) -> bool:
    return rules.rolls == 1 and not rules.spare_rolls


def _is_forced(rules: Rules) -> bool:
    return rules.order not in ("free", "upper-first") or len(rules.boxes) == 1


def _lines(rules: Rules, found: Found) -> tuple[GuideLine, ...]:
    model, lists = rules.model, found.lists
    by_usual = said("write where you beat the usual score by most, or miss it by least")
    words = [
        *(line.words(model) for line in lists.keeping),
        (said("Otherwise"), said("reroll all the dice")),
        *(line.words(model) for line in lists.writing),
        (said("Otherwise"), said("write in the next box") if _is_forced(rules) else by_usual),
    ]
    lines = [
        GuideLine(
            "keeping" if number <= len(lists.keeping) else "writing",
            said("{when}: {then}.", when=when, then=then),
            when,
            then,
            shown.worth,
            shown.hand,
            *(_deed(rules, shown.hand, shown.action) if shown.hand else (None, None)),
        )
        for number, ((when, then), shown) in enumerate(zip(words, found.showings, strict=True))
    ]
    return tuple(lines[_is_one_roll(rules) :])


def _deed(rules: Rules, hand: Dice, action: int) -> tuple[Dice | None, str | None]:
    if action >= 2**rules.dice:
        return None, rules.boxes[action - 2**rules.dice].name
    return tuple(die for place, die in enumerate(hand) if action >> place & 1), None


def _notes(rules: Rules, lists: Lists) -> tuple[str, ...]:
    lines, model = (*lists.keeping, *lists.writing), rules.model
    kinds = {type(line.pattern) for line in lines}
    facts = {condition.fact for line in lines for condition in line.conditions}
    is_joker_forced = rules.extra_yahtzee and rules.extra_yahtzee.joker == "forced"
    extra = model.boxes[model.yahtzee_box or 0].local_label if is_joker_forced else None
    has_counts = kinds & {Alike, Run, Numbers, OwnBox, TwoPairs}
    notes = {
        said("Take the first line that applies."): True,
        said("A line about a box applies only if you may fill that box."): bool(lines),
        said("A joker fits wherever it pays."): model.params.joker and lines,
        said(
            "An extra {box} must go in its number's upper box if that is open, and else in a lower "
            "box if any is.",
            box=extra,
        ): extra,
        said("A box is open only while the order of play allows it."): rules.order != "free",
        said(
            "Counts mean at least so many, and to keep a number is to keep every die that shows it."
        ): has_counts,
        said("A run is kept whole, even if it is longer than its line asks."): Run in kinds,
        said("If two numbers or runs fit a line, take the higher."): bool(lines),
        colors_text(rules.colors): OneColor in kinds,
        said("If two fit a line, take that of the higher die."): OneColor in kinds,
        said("If you are one die short in two ways, reroll the lower die."): OneShort in kinds,
        said("If a line keeps all the dice, stop and write."): bool(lists.keeping),
        said("Use spare rolls like any others."): rules.spare_rolls,
        said(
            "Usual scores are not averages, only marks to compare with. They choose a 0 too: it "
            "goes where the usual score is lowest. If boxes tie, take the first on the card."
        ): not _is_forced(rules),
    }
    if "behind" in facts:
        par = said(
            "Under {total}, you are behind par if your upper total is less than {dice} of each "
            "number that you have filled.",
            total=model.bonus.first.threshold,
            dice=par_dice(model),
        )
        notes[par] = True
    return tuple(note for note, is_needed in notes.items() if is_needed)
