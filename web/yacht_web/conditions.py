"""What a tap rests on, so that it is never read into another cell or another turn.

A version would say that too, but any move changes it, and phones may well write at the same time.
`static/prediction.js` writes the same texts, for the game as it will be when the tap arrives.

    a cell    "1-5": the seat, and the number among the rules' cells, or "spare"
    an entry  "24", "40+100", or "24/46666" with its dice; "…/46666" if only those are known, and
              "✓" on a card in short
    a turn    "1.4.2.666": the seat, its boxes filled, the rolls and keeps so far, and the dice;
              then the number of any cell that was announced
    authors   the ids of the taps that wrote an entry, with spaces between; "-" stands for a
              terminal or a program
"""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from yacht_solver import Game, InputError, Position, SavedGame
from yacht_solver.game.game import Step
from yacht_solver.language import said, to_say
from yacht_solver.rules.dice import packed
from yacht_web.errors import StatusError
from yacht_web.routes import Fields

SPARE, UNKNOWN, UNSEEN = "spare", "…", "✓"
_NO_TAP = ("-",)

MOVED_ON = to_say("The game has moved on, so that move was not made. Look again.")


def entries_of(game: Game) -> dict[str, str]:
    """Write each filled cell's entry. Computers' cards are left out, as no tap changes them."""
    numbers = {box.name: number for number, box in enumerate(game.rules.cells)}
    seats = {name: seat for seat, name in enumerate(game.players) if name not in game.computers}
    entries: dict[str, str] = {}
    for seat in seats.values():
        start = game.starts[seat]
        for box in numbers.keys() - set(start.open_boxes) if start.filled_count else ():
            entries[f"{seat}-{numbers[box]}"] = str(start.filled.get(box, UNSEEN))
        if game.rules.spare_rolls:
            entries[f"{seat}-{SPARE}"] = str(game.cards[seat].spare or 0)
    extra = game.rules.extra_yahtzee
    for turn in (each for each in game.turns if each.player in seats):
        bonus = f"+{extra.bonus}" if extra and turn.extra_yahtzee else ""
        dice = f"/{packed(turn.rolls[-1])}" if turn.rolls else ""
        entries[f"{seats[turn.player]}-{numbers[turn.box]}"] = f"{turn.points}{bonus}{dice}"
    return entries


def authors_of(game: Game, noted: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """Give the authors of each filled cell."""
    filled = (cell for cell in entries_of(game) if not cell.endswith(SPARE))
    return {cell: noted.get(cell, _NO_TAP) for cell in filled}


def place_of(cell: str, game: Game) -> tuple[str, str]:
    """Find a cell's player and box. The box is `SPARE` for the count of spare rolls."""
    seat, _, number = cell.partition("-")
    try:
        box = SPARE if number == SPARE else game.rules.cells[int(number)].name
        return game.players[int(seat)], box
    except (ValueError, IndexError):
        raise InputError("There is no such cell. Load the page again.") from None


def turn_of(game: Game) -> str:
    dice = game.dice or game.kept
    step = len(game.rolls) + len(game.keeps)
    turn = f"{game.seat}.{game.card().filled_count}.{step}.{packed(dice)}"
    return turn if game.announced is None else f"{turn}.{announced_in(game)}"


def announced_in(at: Game | Position) -> int | None:
    rules = at.rules if isinstance(at, Game) else at.card.rules
    return None if at.announced is None else rules.cells.index(rules.cell(at.announced))


class Merge(NamedTuple):
    """What is left for a tap to do, after what other phones did first."""

    changes: dict[str, str]  # The entries that it has yet to make, by cell.
    authors: dict[str, tuple[str, ...]]  # Those of its cells, once it is made.


class Condition(NamedTuple):
    """What some cells held and whose turn it `was`, and what they are to be `then`.

    `by` has the authors of the entries that the player saw. `ended` has the turns that the phone's
    earlier taps were to end, the latest first.
    """

    was: Mapping[str, str] = {}
    then: Mapping[str, str] = {}
    by: Mapping[str, str] = {}
    ended: Sequence[str] = ()
    turn: str | None = None
    then_turn: str | None = None
    after: str | None = None  # This and the next are for taps that 0.3.0 left waiting.
    seen: str | None = None

    @staticmethod
    def read(fields: Fields) -> "Condition":
        def by_cell(name: str) -> dict[str, str]:
            return dict(each.partition(":")[::2] for each in fields.getlist(name))

        others = (fields.get(name) or None for name in Condition._fields[4:])
        ended = fields.getlist("ended")
        return Condition(by_cell("was"), by_cell("then"), by_cell("by"), ended, *others)

    def merged(self, saved: SavedGame, tap: str) -> Merge:
        """Two phones that write the same score share that entry, and neither takes the other's."""
        follows_its_tap = self.after is None or saved.taps[-1:] == (self.after,)
        if not follows_its_tap or (self.seen and _sight_of(saved.game) not in self.seen):
            raise StatusError(409, MOVED_ON)
        entries, all_authors = entries_of(saved.game), authors_of(saved.game, saved.authors)
        merge = Merge({}, {})
        is_all_done = holds(saved.game, self.then)
        for cell, wanted in self.then.items():
            now, authors = entries.get(cell, ""), all_authors.get(cell, ())
            known = self.by[cell].split() if cell in self.by else authors
            others = tuple(each for each in authors if each not in known)
            is_as_seen = _is_same(now, self.was.get(cell, ""))
            if is_as_seen and not others:
                merge.changes[cell], merge.authors[cell] = wanted, (tap,)
            # An entry that has gone may have been moved, so writing it elsewhere could double it.
            elif _is_same(now, wanted) and (wanted or is_all_done):
                merge.authors[cell] = (*authors, tap)
            elif is_as_seen and not wanted and others != authors:
                merge.authors[cell] = others
            elif is_as_seen:
                raise StatusError(409, "Another phone has written in that box meanwhile.")
            else:
                raise _changed_to(now)
        return merge

    def at_its_turn(self, game: Game) -> Game:
        """Make the game ready for this tap's dice, whoever is next by now.

        A turn rests on the dice on the table, and on its player not having had it already.
        """
        if self.turn is None:
            return game
        # Once an older turn has been had, the same dice there can only be another phone's.
        may_be_left = [*self.ended[:1], *(each for each in self.ended if not _has_had(game, each))]
        if game.seed is None and any(_is_at(game, each) for each in may_be_left):
            while game.rolls:  # Their box was refused, so the phone's list has these dice.
                game = game.undo()
        seat, _, step = ([*self.turn.split("."), "", ""])[:3]
        if step == "0" and not game.rolls:
            with suppress(InputError):
                game = game.out_of_turn(place_of(f"{seat}-0", game)[0])
        if _has_had(game, self.turn) or not _is_at(game, self.turn):
            raise StatusError(409, "The dice or the turn had changed meanwhile.")
        return game

    def names_step(self, step: Step) -> bool:
        """Say whether an undo with this condition means that step."""
        before = step.before
        earlier, now = entries_of(before), entries_of(step.after)
        if self.then:
            is_changed = any(earlier.get(cell) != now.get(cell) for cell in self.then)
            return is_changed and holds(before, self.then)
        return self.then_turn is None or (turn_of(before) == self.then_turn and earlier == now)


def holds(game: Game, wanted: Mapping[str, str]) -> bool:
    entries = entries_of(game)
    return all(_is_same(entries.get(cell, ""), entry) for cell, entry in wanted.items())


def _is_at(game: Game, turn: str) -> bool:
    """Say whether the same player has the same dice, however many of their boxes are filled."""
    now, then = turn_of(game).split("."), turn.split(".")
    return (now[:1], now[2:]) == (then[:1], then[2:])


def _has_had(game: Game, turn: str) -> bool:
    """Say whether the player who is up has filled more boxes than they had at that turn."""
    filled = [*turn.split("."), ""][1]
    return not filled.isdecimal() or game.card().filled_count > int(filled)


def _changed_to(entry: str) -> StatusError:
    if not entry:
        return StatusError(409, "That box was cleared meanwhile.")
    return StatusError(409, said("That box holds {points} by now.", points=entry.partition("/")[0]))


def _is_same(entry: str, wanted: str) -> bool:
    (score, _, dice), (wanted_score, _, wanted_dice) = entry.partition("/"), wanted.partition("/")
    return dice == wanted_dice if wanted_score == UNKNOWN else score == wanted_score


def _sight_of(game: Game) -> str:
    """Digest the whole play, as 0.3.0 did for the taps that it stored."""

    def digest(*facts: object) -> str:
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:8]

    turn = digest(game.seat, len(game.card().filled), game.rolls, game.keeps)
    cards = [digest(seat, sorted(card.filled.items())) for seat, card in enumerate(game.cards)]
    return digest(turn, game.players, cards)
