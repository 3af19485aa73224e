"""Prompting until the game ends or the players stop."""

from contextlib import suppress

from yacht_cli.playing.board import evening_line, payouts, scorecards
from yacht_cli.playing.hints import Hints
from yacht_cli.playing.prompts import QuitError, ask, help_for
from yacht_cli.playing.typed_moves import correction_in, steps_of
from yacht_cli.show_advice import options_table
from yacht_cli.terminal import say, tell, wrapped
from yacht_solver import (
    Advice,
    Evening,
    Game,
    InputError,
    Move,
    SavedGame,
)
from yacht_solver.analysis.advice_in_words import goal_note, loss_text, price, roll_text, sentence
from yacht_solver.errors import listed
from yacht_solver.figures import shown
from yacht_solver.game.game import Step
from yacht_solver.game.move import CHOICES
from yacht_solver.game.move_words import move_text, side_effects_of, step_text
from yacht_solver.language import capitalised
from yacht_solver.rules.dice import spaced
from yacht_solver.scorekeeping.saved import ChangedError


class Conversation:
    def __init__(self, saved: SavedGame, hints: Hints) -> None:
        self.saved, self.hints = saved, hints
        self._rules, self._sitting = saved.game.rules, hints.sitting
        self._shown: Game | None = None  # The position that is on the screen.
        self._advice: Advice | None = None  # What Enter takes.
        self.is_saved = True
        self.was_played = False

    @property
    def _game(self) -> Game:
        return self.saved.game

    def run(self) -> None:
        dice = "real dice" if self._game.seed is None else f"virtual dice, seed {self._game.seed}"
        say(f"{self._rules.title}, with {dice}. Type help at any prompt.")
        if self.hints.why_none:
            say(
                wrapped(f"There are no hints, but the score is kept. {self.hints.why_none}", 0),
                "yellow",
            )
        elif self._game.settings.hints != "never" and not self.hints.can_be_had(self._game):
            later = "There are no hints yet: these rules are too big to solve, and must be learned"
            say(wrapped(f"{later} first. To start that, type hint after a roll.", 0), "yellow")
        try:
            with suppress(QuitError):
                while self._step():
                    pass
        except KeyboardInterrupt:
            say(f"\nThe game is saved in {self.saved.path}" if self.is_saved else "")
            raise
        finally:
            if self.is_saved:
                with suppress(InputError):
                    self.saved.refresh()
            else:
                with suppress(OSError, ChangedError):
                    self.saved.save(self._game)
                    self.is_saved = True
            if not self.is_saved:
                say(f"To keep this game, copy these lines into a file:\n\n{self._game.to_record()}")

    def _save(self, game: Game, move: Move) -> None:
        """A full disk doesn't stop the game: each save writes all of it."""
        self.was_played = self.was_played or game.has_begun
        try:
            self.saved.save(game, move)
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
            except ChangedError:
                self.saved.refresh()
            return True
        if game.is_over and len(game.computers) == len(game.players):
            return False
        if game is not self._shown:
            self._show(game)
        line = ask(self._prompt(game), help_for(self._rules))
        try:
            game = self._followed(game, line)
            if game.is_over and not line:
                return False
            self._obey(game, line)
        except ChangedError:
            unused = " That line was not used; type it again if it still holds." if line else ""
            say(wrapped(f"The game has moved on, on a phone or elsewhere.{unused}"), "yellow")
        except InputError as error:
            say(wrapped(f"{error} {_way_out(game, line)}"), "red")
        return True

    def _followed(self, seen: Game, line: str) -> Game:
        """Return the game as its file has it now, provided that the line still means the same."""
        if not self.saved.refresh():
            return seen
        game = self._game
        turns = [
            (each.player, each.card(), each.rolls, each.keeps, each.announced)
            for each in (seen, game)
        ]
        if line != "card" and (turns[0] != turns[1] or (line == "undo" and game != seen)):
            raise ChangedError(self.saved.path)
        return game

    def _play_alone(self, game: Game) -> None:
        if game.player in game.computers:
            self.hints.wait_for_robots(game)
        self._save(after := self._sitting.step_alone(game, self.saved.computer_dice), Move("go"))
        if game.player in game.computers:
            turn = after.turns[-1]
            actions = [Move("keep", kept) for kept in turn.keeps]
            actions.append(Move("score", box=turn.box, points=turn.points, bonus=turn.bonus))
            story = [
                f"{spaced(dice)}, {move_text(self._rules, action)}"
                for dice, action in zip(turn.rolls, actions, strict=True)
            ]
            if self._rules.column_of(turn.box).announce:
                announcement = move_text(self._rules, Move("announce", box=turn.box))
                story[0] = story[0].replace(", ", f", {announcement}, ", 1)
            say(wrapped(f"{turn.player}: {' > '.join(story)}"))

    def _show(self, game: Game) -> None:
        last, self._shown, self._advice = self._shown, game, None
        if last is None or _cards_of(last) != _cards_of(game):
            self._show_cards(game)
        if game.dice is None:
            return
        roll = "final dice" if game.so_far.final_only else roll_text(game.card(), len(game.rolls))
        say(f"{shown(game.player)}, {roll}: {spaced(game.dice)}", bold=True)
        if note := game.card().joker_note(game.dice):
            say(wrapped(note))
        say(payouts(game.position))
        if game.settings.shows_every_hint and self.hints.can_be_had(game):
            self._advise(game, in_full=False)

    def _show_cards(self, game: Game) -> None:
        to_win = "win" in (game.settings.goal, *game.computers.values()) and not game.is_over
        chances = self.hints.chances(game.in_turn()) if to_win else []
        say(f"\n{scorecards(game, chances)}\n")
        if left := [shown(name) for name in game.players if name not in game.in_play]:
            say(f"{wrapped(f'Left the game: {listed(left)}.', 0)}\n")
        if self.is_saved and (evening := Evening.up_to(self.saved)):
            say(f"{evening_line(evening, 'This evening: ')}\n")

    def _advise(self, game: Game, in_full: bool) -> None:
        self._advice = advice = self.hints.advice(game, is_asked_for=in_full)
        if advice is None:
            return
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
                    else "is close"
                    if advice.error
                    else "ties"
                )
                for option in others
            ]
            say(wrapped(f"Others: {'; '.join(prices)}."))

    def _prompt(self, game: Game) -> str:
        if game.is_over:
            return "The game is over. Enter shows the results; or undo, or fix> "
        if game.dice:
            what = "Dice to keep, or box to fill" if game.position.can_reroll else "Box to fill"
            default = f" [{move_text(self._rules, self._advice.best)}]" if self._advice else ""
            return f"{what}{default}> "
        if not game.keeps and game.settings.keeping != "every-roll":
            wanted = (
                "a box and its points" if game.settings.keeping == "scores" else "your last dice"
            )
            return f"{game.player}, {wanted}> "
        if not game.keeps:
            return f"{game.player}, your roll (or a box and its points)> "
        kept = f" (kept {spaced(game.keeps[-1])})" if game.keeps[-1] else ""
        return f"{game.player}, roll {len(game.rolls) + 1}{kept}> "

    def _obey(self, game: Game, line: str) -> None:
        seen = self._sitting.as_shown(game) if self._advice else game
        if line == "undo":
            self._undo(game)
        elif line == "card":
            self._show_cards(game)
        elif line == "hint":
            if self.hints.why_none:
                raise InputError(self.hints.why_none)
            if game.settings.hints == "never":
                raise InputError(
                    "Hints are off in this game. To have some, resume with --hints ask."
                )
            self._advise(game, in_full=True)
            if not game.settings.shows_every_hint:
                self._save(game.with_hint_seen(), Move("hint"))
                self._shown = self._game
        elif correction := correction_in(game, line):
            step = game.step(correction)
            self._save(step.after, step.move)
            say(wrapped(f"{capitalised(step_text(step))}. {side_effects_of(step)}"))
        elif line:
            steps = [*steps_of(seen, line, self._advice.best if self._advice else None)]
            self._move(steps)
            if note := _note_on_keeps(steps, line):
                say(wrapped(note))
        elif self._advice:
            self._move([seen.step(self._advice.best)])
        else:
            wanted = "the dice to keep, a box, or hint" if game.dice else "the dice, like 44126"
            raise InputError(f"Type {wanted}.")

    def _move(self, steps: list[Step]) -> None:
        """Make the steps of one line as one, and judge the first choice among them."""
        _, move, after = steps[-1]
        choice = next((each for each in steps if each.move.action in CHOICES), steps[-1])
        game = choice.before
        on_one_line = any(each.move.action == "roll" for each in steps)
        self._save(after, move)
        turn = after.turns[-1] if len(after.turns) > len(game.turns) else None
        if turn:
            bonus = f", and {turn.bonus} bonus points" if turn.bonus else ""
            label = self._rules.box(turn.box).label
            say(f"  {shown(turn.player)} scores {turn.points} in {label}{bonus}.")
        has_hints = game.settings.hints != "never" and self.hints.can_be_had(game)
        if not (has_hints and (slip := self.hints.slip(choice._replace(after=after)))):
            return
        if game.settings.hints != "ask":
            loss, better = price(slip.advice, slip.played), move_text(self._rules, slip.advice.best)
            say(wrapped(f"That loses {loss}; better: {better}."), "yellow")
        if turn and on_one_line and len(turn.rolls) == 1 and game.position.rerolls:
            say(wrapped('That counts as a first roll. If it was the last, undo and type "final".'))

    def _undo(self, game: Game) -> None:
        if (last := self.saved.last_step) is None:
            raise InputError("There is nothing to undo.")
        self._save(self.hints.taken_back(game, last.before), Move("undo"))
        say(wrapped(f"Taken back: {step_text(last)}."))


def _note_on_keeps(steps: list[Step], line: str) -> str:
    """Say what was made of a roll that was typed where a keep was due."""
    if any(each.after.so_far.unseen > each.before.so_far.unseen for each in steps):
        return (
            "That is taken as the next roll. With no keep noted, a review will judge only this "
            "turn's box. To note one, undo, and type it first."
        )
    is_next_roll = [each.move.action for each in steps[:2]] == ["keep", "roll"] and ">" not in line
    return f"That is taken as the next roll, after {steps[0].move}." if is_next_roll else ""


def _cards_of(game: Game) -> object:
    return game.cards, game.players, game.in_play


def _way_out(game: Game, line: str) -> str:
    """Dice that don't fit are as likely to show a slip in the roll before as in this line."""
    is_about_dice = line[:1].isdigit() or line[-1:].isdigit() or line.lower().startswith("keep")
    if game.rolls and game.seed is None and is_about_dice:
        return "If a roll was mistyped, type undo; or type help."
    return "For all that you can type, type help."
