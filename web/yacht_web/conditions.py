"""What a tap rests on, so that it is never read into another cell or another turn.

A version would say that too, but any move changes it, and phones may well write at the same time.
`static/foresight.js` writes the same texts, for the game as it will be when the tap arrives.

    a cell    "1-5": the seat, and the number among the rules' cells, or "spare"
    an entry  "24", "40+100", or "24/46666" with its dice; "…/46666" if only those are known
    a turn    "1.4.2.666": the seat, its boxes filled, the rolls and keeps so far, and the dice;
              then the number of any cell that was announced
"""

import hashlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from yacht_solver import Game, InputError, Position, SavedGame
from yacht_solver.phrases import said, to_say
from yacht_web.errors import StatusError
from yacht_web.routes import Fields

SPARE, UNKNOWN = "spare", "…"

MOVED_ON = to_say("The game has moved on, so that move was not made. Look again.")


def entries_of(game: Game) -> dict[str, str]:
    """By cell. Computers' cards are left out, as no tap changes them."""
    numbers = {box.name: number for number, box in enumerate(game.rules.cells)}
    seats = {name: seat for seat, name in enumerate(game.players) if name not in game.computers}
    entries: dict[str, str] = {}
    for seat in seats.values():
        entries |= {f"{seat}-{numbers[b]}": str(n) for b, n in game.starts[seat].filled.items()}
        if game.rules.spare_rolls:
            entries[f"{seat}-{SPARE}"] = str(game.cards[seat].spare or 0)
    extra = game.rules.extra_yahtzee
    for turn in (each for each in game.turns if each.player in seats):
        bonus = f"+{extra.bonus}" if extra and turn.extra_yahtzee else ""
        dice = f"/{digits(turn.rolls[-1])}" if turn.rolls else ""
        entries[f"{seats[turn.player]}-{numbers[turn.box]}"] = f"{turn.points}{bonus}{dice}"
    return entries


def turn_of(game: Game) -> str:
    dice = game.dice or game.kept
    step = len(game.rolls) + len(game.keeps)
    turn = f"{game.seat}.{len(game.card().filled)}.{step}.{digits(dice)}"
    return turn if game.announced is None else f"{turn}.{announced_in(game)}"


def announced_in(at: Game | Position) -> int | None:
    rules = at.rules if isinstance(at, Game) else at.card.rules
    return None if at.announced is None else rules.cells.index(rules.cell(at.announced))


def digits(dice: Iterable[int]) -> str:
    return "".join(map(str, dice))


class Condition(NamedTuple):
    """What some cells held and whose turn it `was`, and what they are to be `then`."""

    was: Mapping[str, str] = {}
    then: Mapping[str, str] = {}
    turn: str | None = None
    then_turn: str | None = None
    after: str | None = None  # This and the next are for taps that 0.3.0 left waiting.
    seen: str | None = None

    @staticmethod
    def read(fields: Fields) -> "Condition":
        def by_cell(name: str) -> dict[str, str]:
            return dict(each.partition(":")[::2] for each in fields.getlist(name))

        others = (fields.get(name) or None for name in Condition._fields[2:])
        return Condition(by_cell("was"), by_cell("then"), *others)

    def is_met_already(self, game: Game) -> bool:
        """Another phone has made the very same entry."""
        return bool(self.then) and _hold(game, self.then) and not _hold(game, self.was)

    def check(self, game: Game) -> None:
        entries = entries_of(game)
        for cell, entry in self.was.items():
            if not _is_same(now := entries.get(cell, ""), entry):
                if not now:
                    raise StatusError(409, "That box was cleared meanwhile.")
                held = now.partition("/")[0]
                raise StatusError(409, said("That box holds {points} by now.", points=held))
        if self.turn not in (None, turn_of(game)):
            raise StatusError(409, "The dice or the turn had changed meanwhile.")

    def check_saved(self, saved: SavedGame) -> None:
        self.check(saved.game)
        follows_its_tap = self.after is None or saved.taps[-1:] == (self.after,)
        if not follows_its_tap or (self.seen and _sight_of(saved.game) not in self.seen):
            raise StatusError(409, MOVED_ON)

    def names_step(self, before: Game, game: Game) -> bool:
        """Whether an undo with this condition means the step between two games."""
        if self.then:
            return _hold(before, self.then)
        if self.then_turn is None:
            return True
        return turn_of(before) == self.then_turn and entries_of(before) == entries_of(game)

    def taken_back_from(self, game: Game) -> Game:
        """For an undo whose step is no longer the last. The later ones stay."""
        if not self.then and game.rolls and game.seed is None and self.turn != self.then_turn:
            return game.undo()
        if len(self.then) != 1 or UNKNOWN in str(self.then):
            raise StatusError(409, "Another step was taken since. Change the box itself.")
        [(cell, entry)] = self.then.items()
        seat, _, number = cell.partition("-")
        points, _, bonus = entry.partition("/")[0].partition("+")
        try:
            player, held = game.players[int(seat)], int(points or 0)
            box = "" if number == SPARE else game.rules.cells[int(number)].name
        except (ValueError, IndexError):
            raise InputError("There is no such cell. Load the page again.") from None
        if not box:
            return game.correct_spare(player, held)
        if not entry:
            return game.erase(player, box)
        if box in game.card(player).filled:
            return game.correct(player, box, held, extra_yahtzee=bool(bonus))
        return game.write(box, held, bool(bonus), player=player)


def _hold(game: Game, wanted: Mapping[str, str]) -> bool:
    entries = entries_of(game)
    return all(_is_same(entries.get(cell, ""), entry) for cell, entry in wanted.items())


def _is_same(entry: str, wanted: str) -> bool:
    (score, _, dice), (wanted_score, _, wanted_dice) = entry.partition("/"), wanted.partition("/")
    return dice == wanted_dice if wanted_score == UNKNOWN else score == wanted_score


def _sight_of(game: Game) -> str:
    """The digest of the whole play, as 0.3.0 made it."""

    def digest(*facts: object) -> str:
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:8]

    turn = digest(game.seat, len(game.card().filled), game.rolls, game.keeps)
    cards = [digest(seat, sorted(card.filled.items())) for seat, card in enumerate(game.cards)]
    return digest(turn, game.players, cards)
