"""A step of a game in words, so that Undo can say what it takes back."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from yacht_solver._phrases.figures import shown
from yacht_solver._rules.dice import Dice, spaced

if TYPE_CHECKING:
    from yacht_solver._play.game import Game


class _Entry(NamedTuple):
    player: str
    label: str
    points: int
    has_bonus: bool = False
    rolls: tuple[Dice, ...] = ()

    @property
    def cell(self) -> str:
        return f"{shown(self.player)}'s {self.label}"

    @property
    def score(self) -> str:
        return f"{self.points}{' with its bonus' * self.has_bonus}"

    def __str__(self) -> str:
        return f"{shown(self.player)}'s {self.score} in {self.label}"


def step_text(before: Game, after: Game) -> str:
    """Such as "Ann's 24 in Sixes" or "renaming Bo to Bob". What computers did next is left out."""
    for old, new in zip(before.players, after.players, strict=True):
        if old != new:
            return f"renaming {shown(old)} to {shown(new)}"
    had, has = _entries(before), _entries(after)
    if gone := [entry for entry in had if entry not in has]:
        return _amendment(gone, [entry for entry in has if entry not in had])
    if scored := [e for e in has if e not in had and e.player not in after.computers]:
        return str(scored[0])
    name = shown(after.player)
    if len(after.keeps) > len(before.keeps):
        kept = after.keeps[-1]
        return f"{name} keeping {spaced(kept)}" if kept else f"{name} rerolling all"
    if after.dice and after.player == before.player:
        return f"{name}'s roll of {spaced(after.dice)}"
    return f"letting {name} go now"


def _entries(game: Game) -> list[_Entry]:
    def label(box: str) -> str:
        return game.rules.box(box).label

    starts = zip(game.players, game.starts, strict=True)
    return [
        *(_Entry(name, label(b), held) for name, card in starts for b, held in card.filled.items()),
        *(_Entry(t.player, label(t.box), t.points, t.extra_yahtzee, t.rolls) for t in game.turns),
    ]


def _amendment(gone: list[_Entry], come: list[_Entry]) -> str:
    """Later entries may have changed along with the first."""
    old = gone[0]
    moved = [new for new in come if new.cell != old.cell and _is_same_score(new, old)]
    in_its_place = [new for new in come if new.cell == old.cell]
    if moved and in_its_place:
        return f"swapping {old.cell} and {moved[0].cell}"
    if in_its_place:
        return f"changing {old.cell} from {old.score} to {in_its_place[0].score}"
    elsewhere = moved or [new for new in come if new.player == old.player]
    return f"moving {old} to {elsewhere[0].cell}" if elsewhere else f"clearing {old}"


def _is_same_score(first: _Entry, second: _Entry) -> bool:
    return (first.rolls or first.points) == (second.rolls or second.points)
