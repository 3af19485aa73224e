"""The flags that describe a scorecard."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from yacht_cli.flags import Command, load_rules, read_game, read_sheet, rules_flag, spare_flag
from yacht_solver import InputError, Scorecard
from yacht_solver.figures import shown

if TYPE_CHECKING:
    from yacht_solver import Game


def _complete_boxes(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    done, comma, start = typed.rpartition(",")
    end = "=" if param.name == "filled" else ""
    with suppress(InputError):
        boxes = load_rules(ctx.params.get("rules_source")).cells
        return [f"{done}{comma}{box.name}{end}" for box in boxes if box.name.startswith(start)]
    return []


_FLAGS = (
    rules_flag,
    click.option(
        "--filled",
        multiple=True,
        metavar="BOX=N,...",
        shell_complete=_complete_boxes,
        help="The card, box by box. yahtzee_bonus=200 gives extra-Yahtzee points.",
    ),
    click.option(
        "--open",
        "open_boxes",
        multiple=True,
        metavar="BOX,...",
        shell_complete=_complete_boxes,
        help="The card in short: its open boxes.",
    ),
    click.option("--upper", type=int, metavar="N", help="With --open: upper total, no bonus."),
    click.option("--score", type=int, metavar="N", help="With --open: total, with all bonuses."),
    click.option("--yahtzee", type=int, metavar="0|50", help="With --open: what that box holds."),
    spare_flag,
    click.option(
        "--card",
        "card_file",
        type=click.Path(),
        metavar="FILE",
        help="The card from a score sheet or a game record.",
    ),
    click.option("--player", metavar="NAME", help="With --card: whose card.  [default: next up]"),
)


def card_flags(command: Command) -> Command:
    for flag in reversed(_FLAGS):
        command = flag(command)
    return command


def game_in_file(
    rules_source: str | None,
    card_file: str | None,
    spare: tuple[int, ...],
    player: str | None,
    **one_card: Any,
) -> Game:
    """Read the game for a question about everyone's cards. `player` is only checked."""
    if card_file is None or any(each not in (None, ()) for each in one_card.values()):
        raise InputError(
            "--win needs every player's card. Give just --card, with a sheet or record; "
            "or for empty cards, --players N."
        )
    game = read_game(card_file, rules_source)
    if len(game.players) == 1:
        raise InputError("This file has one player, and so no rival. Give one with 2 to 8 players.")
    if player is not None:
        game.find_player(player)
    return game.with_spares(spare) if spare else game


class GivenCard:
    """The card that the flags describe, and the game that it is from, if any."""

    def __init__(
        self,
        rules_source: str | None,
        filled: tuple[str, ...],
        open_boxes: tuple[str, ...],
        card_file: str | None,
        player: str | None,
        spare: tuple[int, ...],
        **totals: Any,
    ) -> None:
        if bool(filled) + bool(open_boxes) + (card_file is not None) > 1:
            raise InputError("--filled, --open and --card each give the whole card. Use one.")
        for name, total in totals.items():
            if total is not None and not open_boxes:
                raise InputError(f"--{name} {total} only goes with --open. Add that, or drop it.")
        if player is not None and card_file is None:
            raise InputError(f"--player {player!r} only goes with --card. Add that, or drop it.")

        self.game: Game | None = None
        self.player: str | None = None
        if card_file is not None:
            sheet = read_sheet(card_file, rules_source)
            self.game, player = (sheet.game, None) if player is None else sheet.choose(player)
            if spare and (len(spare) > 1 or self.game.turns or self.game.rolls):
                self.game, spare = self.game.with_spares(spare), ()
            self.player = player or self.game.player
            self.card = self.game.card(self.player)
        elif open_boxes:
            self.card = Scorecard.in_short(load_rules(rules_source), ",".join(open_boxes), **totals)
        else:
            self.card = Scorecard(load_rules(rules_source), ",".join(filled))
        if len(spare) > 1:
            raise InputError("--spare takes one number for one card. Drop the others.")
        if spare:
            self.card = self.card.with_spare(spare[0])
        if self.card.is_full:
            raise InputError("No box is open, so the game is over. Give a card with an open box.")
        self.rules = self.card.rules

    @property
    def title(self) -> str:
        return f"{self.rules.title}, {shown(self.player)}" if self.player else self.rules.title

    @property
    def announced(self) -> str | None:
        """This is the cell that was announced in a record's unfinished turn."""
        return self._under_way.announced if self._under_way else None

    def is_whole(self, hand: tuple[int, ...], roll: int) -> bool:
        """Say whether a record's unfinished turn shows that all these dice were just rolled."""
        game = self._under_way
        is_its_roll = game is not None and game.dice in (None, hand) and roll == len(game.keeps) + 1
        return game is not None and is_its_roll and not game.kept

    @property
    def _under_way(self) -> Game | None:
        return self.game if self.game and self.player == self.game.player else None

    def opponents(self, typed: tuple[str, ...]) -> tuple[list[Scorecard], int | None]:
        """Give the other cards; and this one's seat, if a file gives it and this is its turn."""
        game = self.game if self.game and len(self.game.players) > 1 else None
        if typed and game:
            raise InputError("--card already has the other players. Drop --opponent.")
        if typed:
            return list(map(self._rival, typed)), None
        if game is None:
            raise InputError(
                "--win needs opponents. Add --opponent, or give --card a sheet of 2 to 8 players."
            )
        if any(card.spare is None for card in game.opponents(self.player)):
            raise InputError(
                "The chances depend on everyone's spare rolls. Give them all, like --spare 1,0."
            )
        seat = game.seat_in_play if self.player == game.player else None
        return game.opponents(self.player), seat

    def _rival(self, text: str) -> Scorecard:
        try:
            card = Scorecard.parse(self.rules, text)
            if card.total is None:
                raise InputError("The chances depend on the score so far.", missing="score")
            if card.spare is None:
                raise InputError("The chances depend on the spare rolls held.", missing="spare")
        except InputError as error:
            remedy = f" Add {error.missing}=N to it." if error.missing else ""
            raise InputError(f"--opponent {text!r}: {error}{remedy}") from None
        return card

    def dice(self, typed: tuple[str, ...]) -> tuple[tuple[int, ...], int]:
        """Give the dice, and which roll they are as far as a record's unfinished turn can tell."""
        game = self._under_way
        if not typed:
            if game and game.dice:
                return game.dice, game.position.roll
            example = "116662"[: self.rules.dice]
            raise InputError(f"The dice are missing. Type them after the command, like {example}.")
        hand = self.rules.parse_dice(" ".join(typed))
        if game and game.rolls:
            is_new = game.dice != hand
            roll = game.position.roll if game.dice else len(game.rolls)
            return hand, min(roll + is_new, self.card.rolls)
        return hand, 1
