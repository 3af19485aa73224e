"""One sitting at the table: prompts until the game ends or the players stop."""

from contextlib import suppress

from yacht_cli.show_advice import options_table
from yacht_cli.table_play.board import payouts, scorecards
from yacht_cli.table_play.prompts import QuitError, ask
from yacht_cli.table_play.typed_moves import cleared, fixed, moved, renamed, steps_of
from yacht_cli.terminal import say, tell, wrapped
from yacht_solver import Advice, Game, InputError, Keep, Position, SavedGame, Score, Solver
from yacht_solver.phrases import (
    goal_note,
    loss_text,
    move_text,
    price,
    roll_text,
    sentence,
    shown,
    spaced,
    step_text,
)

_AMENDMENTS = {"fix": fixed, "move": moved, "clear": cleared, "rename": renamed}


class _OvertakenError(Exception):
    """Something else has changed the game since it was shown."""


class Sitting:
    def __init__(self, solver: Solver, saved: SavedGame) -> None:
        self._solver, self._saved, self._rules = solver, saved, saved.game.rules
        self._shown: Game | None = None  # The position that is on the screen.
        self._advice: Advice | None = None  # What Enter takes.
        self.is_saved = True
        self.was_played = False
        self._told: set[Position] = set()  # Where the better move has been given away.

    @property
    def _game(self) -> Game:
        return self._saved.game

    def run(self) -> None:
        dice = "real dice" if self._game.seed is None else f"virtual dice, seed {self._game.seed}"
        say(f"{self._rules.title}, with {dice}. Type help at any prompt.")
        try:
            with suppress(QuitError):
                while self._step():
                    pass
        except KeyboardInterrupt:
            say(f"\nThe game is saved in {self._saved.path}" if self.is_saved else "")
            raise
        finally:
            if self.is_saved:
                with suppress(InputError):
                    self._saved.refresh()
            else:
                with suppress(OSError):
                    self._saved.save(self._game)
                    self.is_saved = True
            if not self.is_saved:
                say(f"To keep this game, copy these lines into a file:\n\n{self._game.to_record()}")

    def _save(self, game: Game, is_undo: bool = False) -> None:
        """A full disk doesn't stop the game: each save writes all of it."""
        self.was_played = self.was_played or game.has_begun
        try:
            if not self._saved.step(game, is_undo=is_undo):
                raise _OvertakenError
        except OSError as error:
            if self.is_saved:
                cause = error.strerror or error
                tell(f"Warning: Can't save the game ({cause}). Each move will try again.", "yellow")
            self.is_saved = False
        else:
            self.is_saved = True

    def _step(self) -> bool:
        game = self._game
        if game.needs_nobody:
            try:
                self._play_alone(game)
            except _OvertakenError:
                self._saved.refresh()
            return True
        if game.is_over and len(game.computers) == len(game.players):
            return False
        if game is not self._shown:
            self._show(game)
        line = ask(self._prompt(game))
        try:
            game = self._followed(game, line)
            if game.is_over and not line:
                return False
            self._obey(game, line)
        except _OvertakenError:
            unused = " That line was not used; type it again if it still holds." * bool(line)
            say(wrapped(f"The game has moved on, on a phone or elsewhere.{unused}"), "yellow")
        except InputError as error:
            say(wrapped(f"{error} {_way_out(game, line)}"), "red")
        return True

    def _followed(self, seen: Game, line: str) -> Game:
        """The game as its file has it now, provided that the line still means the same."""
        if not self._saved.refresh():
            return seen
        game = self._game
        turns = [(each.player, each.card(), each.rolls, each.keeps) for each in (seen, game)]
        if line != "card" and (turns[0] != turns[1] or (line == "undo" and game != seen)):
            raise _OvertakenError
        return game

    def _play_alone(self, game: Game) -> None:
        if game.player not in game.computers:
            self._save(game.roll())
            return
        name, story = game.player, []

        def choose(game: Game) -> Keep | Score:
            advice = self._solver.hint(game, game.computers[name])
            story.append(f"{spaced(advice.dice)}, {move_text(self._rules, advice.best)}")
            return advice.best

        self._save(game.play_turn(choose, self._saved.computer_dice))
        say(wrapped(f"{name}: {' > '.join(story)}"))

    def _show(self, game: Game) -> None:
        last, self._shown, self._advice = self._shown, game, None
        if last is None or (last.cards, last.players) != (game.cards, game.players):
            self._show_cards(game)
        if game.dice is None:
            return
        roll = "final dice" if game.final_only else roll_text(game.card(), len(game.rolls))
        say(f"{shown(game.player)}, {roll}: {spaced(game.dice)}", bold=True)
        if note := game.card().joker_note(game.dice):
            say(wrapped(note))
        say(payouts(game.position))
        if game.shows_every_hint:
            self._advise(game, in_full=False)

    def _show_cards(self, game: Game) -> None:
        to_win = "win" in (game.goal, *game.computers.values()) and not game.is_over
        say(f"\n{scorecards(game, self._solver.win_chances(game.cards) if to_win else None)}\n")

    def _advise(self, game: Game, in_full: bool) -> None:
        self._advice = advice = self._hint(game)
        say(f"  Best: {sentence(self._rules, advice)}", "green")
        if note := goal_note(advice):
            say(wrapped(note))
        if in_full:
            say(options_table(self._rules, advice, 5))
        elif others := advice.options[1:3]:
            prices = [
                f"{move_text(self._rules, option)} "
                + (
                    f"loses {loss_text(advice, option)}"
                    if option.loss > advice.tolerance
                    else "ties"
                )
                for option in others
            ]
            say(wrapped(f"Others: {'; '.join(prices)}."))

    def _hint(self, game: Game) -> Advice:
        return self._solver.hint(game, game.goal or "expected")

    def _prompt(self, game: Game) -> str:
        if game.is_over:
            return "The game is over. Enter shows the results; or undo, or fix> "
        if game.dice:
            what = "Dice to keep, or box to fill" if game.position.can_reroll else "Box to fill"
            default = f" [{move_text(self._rules, self._advice.best)}]" if self._advice else ""
            return f"{what}{default}> "
        if not game.keeps and game.keeping != "every-roll":
            wanted = "a box and its points" if game.keeping == "scores" else "your last dice"
            return f"{game.player}, {wanted}> "
        if not game.keeps:
            return f"{game.player}, your roll (or a box and its points)> "
        kept = f" (kept {spaced(game.keeps[-1])})" if game.keeps[-1] else ""
        return f"{game.player}, roll {len(game.rolls) + 1}{kept}> "

    def _obey(self, game: Game, line: str) -> None:
        word, _, rest = line.partition(" ")
        if line == "undo":
            self._undo(game)
        elif line == "card":
            self._show_cards(game)
        elif line == "hint":
            if game.hints == "never":
                raise InputError(
                    "Hints are off in this game. To have some, resume with --hints ask."
                )
            self._advise(game, in_full=True)
            if not game.shows_every_hint:
                self._save(game.with_hint_seen())
                self._shown = self._game
        elif word.lower() in _AMENDMENTS:
            after, done = _AMENDMENTS[word.lower()](game, rest)
            self._save(after)
            say(wrapped(done))
        elif line:
            *_, before, after = game, *steps_of(game, line)
            self._move(before, after, on_one_line=before is not game)
        elif self._advice:
            self._move(game, game.play(self._advice.best))
        else:
            wanted = "the dice to keep, a box, or hint" if game.dice else "the dice, like 44126"
            raise InputError(f"Type {wanted}.")

    def _move(self, game: Game, after: Game, on_one_line: bool = False) -> None:
        self._save(after)
        turn = after.turns[-1] if len(after.turns) > len(game.turns) else None
        if turn:
            bonus = f", and {turn.bonus} bonus points" if turn.bonus else ""
            label = self._rules.box(turn.box).label
            say(f"  {shown(turn.player)} scores {turn.points} in {label}{bonus}.")
        is_a_choice = game.dice is not None and after.dice is None
        if not is_a_choice or game.hints == "never":
            return
        advice = self._hint(game)
        played = advice.find(turn.box if turn else after.keeps[-1])
        if played is None or not advice.shortfall(played):
            return
        if game.hints != "ask":
            self._told.add(game.position)
            better = move_text(self._rules, advice.best)
            say(wrapped(f"That loses {price(advice, played)}; better: {better}."), "yellow")
        if turn and on_one_line and len(turn.rolls) == 1 and game.position.rerolls:
            say(wrapped('That counts as a first roll. If it was the last, undo and type "final".'))

    def _undo(self, game: Game) -> None:
        if (before := self._saved.undone) is None:
            raise InputError("There is nothing to undo.")
        if before.dice and before.hints == "mistakes" and before.position in self._told:
            before = before.with_hint_seen()
        self._save(before, is_undo=True)
        say(wrapped(f"Taken back: {step_text(before, game)}."))


def _way_out(game: Game, line: str) -> str:
    """Dice that don't fit are as likely to show a slip in the roll before as in this line."""
    is_about_dice = line[:1].isdigit() or line[-1:].isdigit() or line.lower().startswith("keep")
    if game.rolls and game.seed is None and is_about_dice:
        return "If a roll was mistyped, type undo; or type help."
    return "For all that you can type, type help."
