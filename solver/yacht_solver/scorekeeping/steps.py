"""A step of a game in words, so that Undo can say what it takes back."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from yacht_solver.analysis.advice_in_words import doing_text
from yacht_solver.errors import listed
from yacht_solver.figures import shown
from yacht_solver.game.move import AnnounceAction, KeepAction
from yacht_solver.language import said
from yacht_solver.rules.dice import Dice, spaced

if TYPE_CHECKING:
    from yacht_solver.game.game import Game


class _Entry(NamedTuple):
    player: str
    label: str
    points: int
    has_bonus: bool = False
    rolls: tuple[Dice, ...] = ()
    is_own: bool = False

    @property
    def cell(self) -> str:
        if self.is_own:
            return said("your {box}", box=self.label)
        return said("{player}'s {box}", player=shown(self.player), box=self.label)

    @property
    def score(self) -> str:
        if self.has_bonus:
            return said("{points} with its bonus", points=self.points)
        return str(self.points)

    def __str__(self) -> str:
        if self.is_own:
            return said("your {score} in {box}", score=self.score, box=self.label)
        return said(
            "{player}'s {score} in {box}",
            player=shown(self.player),
            score=self.score,
            box=self.label,
        )


def step_text(before: Game, after: Game, *, is_own: bool = False) -> str:
    """Such as "Ann's 24 in Sixes" or "renaming Bo to Bob". What computers did next is left out.

    If the game `is_own`, its one player is the reader.
    """
    for old, new in zip(before.players, after.players, strict=True):
        if old != new:
            return said("renaming {old} to {new}", old=shown(old), new=shown(new))
    had, has = _entries(before, is_own), _entries(after, is_own)
    gone, come = _not_in(has, had), _not_in(had, has)
    if gone:
        return _amendment(gone, come)
    if scored := [entry for entry in come if entry.player not in after.computers]:
        return str(scored[0])
    if come:  # A computer was sent early, and has had its turn.
        return said("letting {player} go now", player=shown(come[0].player))
    for player, was, now in zip(after.players, before.cards, after.cards, strict=True):
        if was.spare != now.spare:
            spare = _Entry(player, said("spare rolls"), 0, is_own=is_own)
            return _changing(spare.cell, was.spare, now.spare)
    return _in_a_turn(before, after, is_own)


def _in_a_turn(before: Game, after: Game, is_own: bool) -> str:
    name, deed = shown(after.player), None
    if len(after.keeps) > len(before.keeps):
        deed = doing_text(after.rules, KeepAction(after.keeps[-1]))
    elif after.announced and not before.announced:
        deed = doing_text(after.rules, AnnounceAction(after.announced))
    if deed:
        return deed if is_own else said("{player} {doing}", player=name, doing=deed)
    if after.player != before.player or not (after.dice or before.rolls):
        return said("letting {player} go now", player=name)
    if dice := spaced(after.dice or ()):
        if is_own:
            return said("your roll of {dice}", dice=dice)
        return said("{player}'s roll of {dice}", player=name, dice=dice)
    return (
        said("taking back your dice")
        if is_own
        else said("taking back {player}'s dice", player=name)
    )


def _changing(cell: str, old: object, new: object) -> str:
    return said("changing {cell} from {old} to {new}", cell=cell, old=old, new=new)


def side_effects(before: Game, after: Game) -> str:
    """What a correction did to later entries besides, if anything."""
    had, has = _entries(before), _entries(after)
    come = {entry.cell: entry for entry in _not_in(had, has)}
    changed = [
        said("{cell} from {old} to {new}", cell=old.cell, old=old.score, new=new.score)
        for old in _not_in(has, had)[1:]
        if (new := come.get(old.cell)) and _is_same_score(new, old)
    ]
    return said("That also changed {changes}.", changes=listed(changed)) if changed else ""


def _not_in(known: list[_Entry], entries: list[_Entry]) -> list[_Entry]:
    among = set(known)
    return [entry for entry in entries if entry not in among]


def _entries(game: Game, is_own: bool = False) -> list[_Entry]:
    label = {box.name: box.local_label for box in game.rules.cells}.__getitem__
    starts = zip(game.players, game.starts, strict=True)
    return [
        *(
            _Entry(name, label(b), held, is_own=is_own)
            for name, card in starts
            for b, held in card.filled.items()
        ),
        *(
            _Entry(t.player, label(t.box), t.points, t.extra_yahtzee, t.rolls, is_own)
            for t in game.turns
        ),
    ]


def _amendment(gone: list[_Entry], come: list[_Entry]) -> str:
    """Later entries may have changed along with the first."""
    old = gone[0]
    moved = [new for new in come if new.cell != old.cell and _is_same_score(new, old)]
    in_its_place = [new for new in come if new.cell == old.cell]
    if moved and in_its_place:
        return said("swapping {one} and {other}", one=old.cell, other=moved[0].cell)
    if in_its_place:
        return _changing(old.cell, old.score, in_its_place[0].score)
    elsewhere = moved or [new for new in come if new.player == old.player]
    if elsewhere:
        return said("moving {entry} to {cell}", entry=str(old), cell=elsewhere[0].cell)
    return said("clearing {entry}", entry=str(old))


def _is_same_score(first: _Entry, second: _Entry) -> bool:
    return (first.rolls or first.points) == (second.rolls or second.points)
