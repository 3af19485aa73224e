"""Moves in words: as advice names them, and as Undo says what it takes back."""

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from yacht_solver.errors import InputError, listed
from yacht_solver.figures import day_text, shown
from yacht_solver.game.move import Move
from yacht_solver.language import said
from yacht_solver.rules.dice import spaced
from yacht_solver.rules.rules import Rules

if TYPE_CHECKING:
    from yacht_solver.game.game import Game, Step


def move_text(rules: Rules, move: Move) -> str:
    """Name a choice, as in "keep 6 6 6" or "25 in Full House"."""
    if move.action == "keep":
        return said("keep {dice}", dice=spaced(move.dice)) if move.dice else said("reroll all")
    box = rules.box(move.named_box).local_label
    if move.action == "announce":
        return said("announce {box}", box=box)
    bonus = f" (+{move.bonus})" if move.bonus else ""
    return said("{points} in {box}", points=move.points, box=box) + bonus


def doing_text(rules: Rules, move: Move) -> str:
    """Name a choice as the subject of a sentence."""
    if move.action == "keep":
        dice = spaced(move.dice)
        return said("keeping {dice}", dice=dice) if dice else said("rerolling all")
    if move.action == "announce":
        return said("announcing {box}", box=rules.box(move.named_box).local_label)
    return move_text(rules, move)


def step_text(step: "Step") -> str:
    """Name a step, as in "Ann's 24 in Sixes". A draft's first player is the reader."""
    with suppress(InputError, LookupError):  # A stored step may name no entry at all.
        return _step_text(step)
    return said("a correction")


def side_effects_of(step: "Step") -> str:
    """Say what a correction did to later entries besides, if anything."""
    before, move, after = step
    if move.action not in ("fix", "swap", "clear"):
        return ""
    own = _Cell.of(before, move.player, move.named_box)
    turns = {(turn.player, turn.box): (turn.rolls or turn.points) for turn in after.turns}
    changed = [
        said("{cell} from {old} to {new}", cell=cell, old=cell.score(before), new=cell.score(after))
        for turn in before.turns
        if turns.get((turn.player, turn.box)) == (turn.rolls or turn.points)
        and (cell := _Cell.of(before, turn.player, turn.box)) != own
        and cell.score(before) != cell.score(after)
    ]
    return said("That also changed {changes}.", changes=listed(changed)) if changed else ""


class _Cell(NamedTuple):
    player: str
    box: str
    label: str
    is_own: bool = False

    @staticmethod
    def of(game: "Game", player: str, box: str) -> "_Cell":
        cell, player = game.rules.cell(box), game.find_player(player)
        return _Cell(player, cell.name, cell.local_label, _is_reader(game, player))

    def score(self, game: "Game") -> str:
        points = game.card(self.player).filled[self.box]
        if any(
            (t.player, t.box) == (self.player, self.box) and t.extra_yahtzee for t in game.turns
        ):
            return said("{points} with its bonus", points=points)
        return str(points)

    def entry(self, game: "Game") -> str:
        score = self.score(game)
        if self.is_own:
            return said("your {score} in {box}", score=score, box=self.label)
        player = shown(self.player)
        return said("{player}'s {score} in {box}", player=player, score=score, box=self.label)

    def __str__(self) -> str:
        if self.is_own:
            return said("your {box}", box=self.label)
        return said("{player}'s {box}", player=shown(self.player), box=self.label)


def _is_reader(game: "Game", player: str) -> bool:
    return game.is_draft and player == game.players[0]


def _step_text(step: "Step") -> str:
    before, move, after = step
    is_own = _is_reader(after, after.player)
    match move.action:
        case "roll" if is_own:
            return said("your roll of {dice}", dice=spaced(after.rolls[-1]))
        case "roll":
            dice = spaced(after.rolls[-1])
            return said("{player}'s roll of {dice}", player=shown(after.player), dice=dice)
        case "keep" | "announce":
            doing = doing_text(after.rules, move)
            return (
                doing
                if is_own
                else said("{player} {doing}", player=shown(after.player), doing=doing)
            )
        case "score" | "take" | "write":
            turn = after.turns[len(before.turns)]
            return _Cell.of(after, turn.player, turn.box).entry(after)
        case "turn":
            return said("letting {player} go now", player=shown(before.find_player(move.player)))
        case "erase":
            return said("correcting the dice")
        case "join":
            return said("{player} joining", player=shown(after.find_player(move.player)))
        case "leave":
            return said("{player} leaving", player=shown(before.find_player(move.player)))
        case "rename":
            old = shown(before.find_player(move.player))
            return said("renaming {old} to {new}", old=old, new=shown(move.name))
        case "date":
            return said("changing the date to {date}", date=day_text(str(after.settings.date)))
        case "spare":
            player = before.find_player(move.player)
            cell = _Cell(player, "", said("spare rolls"), _is_reader(before, player))
            return _changing(cell, before.card(player).spare, after.card(player).spare)
    return _correction_text(step)


def _correction_text(step: "Step") -> str:
    before, move, after = step
    cell = _Cell.of(before, move.player, move.named_box)
    if move.action == "clear":
        return said("clearing {entry}", entry=cell.entry(before))
    other = _Cell.of(before, move.to or move.player, move.to_box or move.new_box or move.named_box)
    if other == cell:
        return _changing(cell, cell.score(before), cell.score(after))
    if other.box in before.card(other.player).filled:
        return said("swapping {one} and {other}", one=cell, other=other)
    if other.score(after) != cell.score(before):
        return said("changing {old} to {new}", old=cell.entry(before), new=other.entry(after))
    return said("moving {entry} to {cell}", entry=cell.entry(before), cell=other)


def _changing(cell: _Cell, old: object, new: object) -> str:
    return said("changing {cell} from {old} to {new}", cell=cell, old=old, new=new)
