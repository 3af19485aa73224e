"""A batch of games, with what an agent is told about it. Both environments use one."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from yacht_solver.analysis.adviser import AdviceCache
from yacht_solver.analysis.batch import Batch, Observations
from yacht_solver.analysis.bulk_play.cards import ROW, cards_of
from yacht_solver.analysis.bulk_play.ways import Way
from yacht_solver.analysis.simulation.entrants import EntrantLike, entrant_of, way_of
from yacht_solver.chances.contest import final_scores
from yacht_solver.chances.evaluator import TOTAL
from yacht_solver.errors import InputError, listed, of_type, quoted
from yacht_solver.files import FilePath
from yacht_solver.game.move import MoveLike
from yacht_solver.game.position import Position
from yacht_solver.game.scorecard import Scorecard, card_of_state, card_under, cards_with_totals
from yacht_solver.gym.rivals import Generators, Rivals
from yacht_solver.reporter import Reporter
from yacht_solver.rules import abilities
from yacht_solver.rules.dice import spaced
from yacht_solver.rules.rules import Rules
from yacht_solver.rules.transition import ARMED, FIELDS, FILLED, SPARE, UPPER
from yacht_solver.types import Ints
from yacht_solver.values.solution import Solution, open_store

Info = dict[str, Any]
Array = NDArray[Any]

_ROW_FACTS = {"filled": FILLED, "upper": UPPER, "armed": ARMED, "spare": SPARE}


def is_action(given: object) -> bool:
    """A number or an array is an action, and anything else is a move."""
    return isinstance(given, int | float) or (
        hasattr(given, "__array__") and not isinstance(given, str)
    )


class AgentGames:
    def __init__(
        self,
        rules: Rules | FilePath,
        count: int,
        regret: bool,
        render_mode: str | None,
        filled_bits: bool,
        opponent: EntrantLike | None,
        opponent_first: bool,
    ) -> None:
        if render_mode not in (None, "ansi", "human"):
            raise InputError(f"render_mode can't be {quoted(render_mode)}. Give ansi or human.")
        if opponent_first and opponent is None:
            raise InputError("opponent_first needs an opponent. Give one, or leave it out.")
        self.rules = rules = Rules.load(rules)
        abilities.require(rules.model, "odds")
        self.batch, self._has_regret, self._has_bits = Batch(rules, count), regret, filled_bits
        self.legal = np.zeros((count, self.batch.actions), np.int8)
        self._ways: dict[bool, Way] = {}
        self._rivals = None
        if opponent is not None:
            self._rivals = Rivals(rules, count, entrant_of(opponent), bool(opponent_first))
        self.action_space: spaces.Space[Any] = spaces.Discrete(self.batch.actions)
        self.observation_space: spaces.Space[Any] = spaces.Dict(list(self._spaces().items()))

    def __getstate__(self) -> Info:
        """The tables are opened again, not copied."""
        return {name: part for name, part in vars(self).items() if name != "_cache"} | {"_ways": {}}

    def observations(self) -> Observations:
        seen = self.batch.observations()
        if self._rivals:
            cards = self._rivals.cards
            for fact, field in _ROW_FACTS.items():
                seen[f"rival_{fact}"] = cards[:, ROW + field].astype(np.int64)
            seen["lead"] = self.batch.games.score - cards[:, TOTAL]
        for key in {"filled", "rival_filled"} & seen.keys() if self._has_bits else ():
            seen[key] = (seen[key][:, None] >> np.arange(len(self.rules.boxes)) & 1).astype(np.int8)
        return seen

    def starting_cards(self, options: Info | None, also: Sequence[str] = ()) -> list[Scorecard]:
        """Check the options of a reset, and list its one card or its card for each game."""
        of_type(options or {}, Mapping, "a dict of options", 'Give one like {"card": card}')
        if unknown := [key for key in options or {} if key not in ("card", *also)]:
            known = listed(("card", *also), "or")
            raise InputError(f"There is no option {quoted(unknown[0])}. Give {known}.")
        given = (options or {}).get("card")
        cards = list(map(self._card, given if isinstance(given, list | tuple) else [given]))
        if len(cards) not in (1, len(self.batch)):
            raise InputError(f"There are {len(cards)} cards. Give one, or {len(self.batch)}.")
        return cards

    def reset(self, which: Array, cards: list[Scorecard], random: Generators) -> Info:
        """Some games begin with these cards from now on."""
        self.batch.set_starts(which, cards)
        return self._restart(which, random)

    def step(self, given: ArrayLike | Sequence[MoveLike], random: Generators) -> tuple[Array, Info]:
        """Take an action in every game. One that was over starts again, whatever its action."""
        batch = self.batch
        if not batch.games.roll.all():
            raise gymnasium.error.ResetNeeded("The game has not begun. Call reset first.")
        actions, was_over = batch.checked(self._numbered(given)), batch.is_over
        is_illegal = (self.legal[np.arange(len(batch)), actions] == 0) & ~was_over
        actions[is_illegal] = batch.keeps + self.legal[is_illegal, batch.keeps :].argmax(axis=1)
        info: Info = {"illegal": is_illegal}
        if self._has_regret:
            info["regret"], _ = batch.judged(batch.option_values(self._cache.solution), actions)
        rewards = batch.play(actions, random).astype(float)
        info |= self._restart(was_over, random)
        if self._rivals:
            ended, rewards[:] = np.flatnonzero(batch.is_over), 0
            leads = batch.games.score[ended] - self._rivals.cards[ended, TOTAL]
            rewards[ended] = (1 + np.sign(leads)) / 2
        return rewards, info

    def position(self, game: int) -> Position:
        """Its card is in short, since a game keeps only its open boxes and totals."""
        games, rules = self.batch.games, self.rules
        if not games.roll[game] or self.batch.is_over[game]:
            raise gymnasium.error.ResetNeeded("No game is under way. Call reset.")
        card = card_of_state(
            rules, *(int(getattr(games, fact)[game]) for fact in (*_ROW_FACTS, "score"))
        )
        return Position(card, tuple(games.dice[game].tolist()), int(games.roll[game]))

    def text(self, game: int) -> str:
        games, rules = self.batch.games, self.rules
        own = self._card_text(games.score[game], games.upper[game], games.filled[game])
        spare = f", {games.spare[game]} spare" if rules.spare_rolls else ""
        roll = f"Roll {games.roll[game]} of {rules.rolls}{spare}"
        lines = [f"{own} The game is over."]
        if not self.batch.is_over[game]:
            lines = [own, f"{roll}: {spaced(games.dice[game].tolist())}"]
        if self._rivals:
            card = self._rivals.cards[game]
            lines.insert(0, f"Rival: {self._card_text(*card[[TOTAL, ROW + UPPER, ROW + FILLED]])}")
        return "\n".join(lines)

    @cached_property
    def _cache(self) -> AdviceCache:
        return AdviceCache(Solution(self.rules, open_store(None, Reporter()), None, Reporter()))

    def _spaces(self) -> dict[str, spaces.Space[Any]]:
        rules, params = self.rules, self.rules.model.params
        most_upper = sum(rules.amounts(box.name)[-1] for box in rules.boxes if box.is_upper)

        def card() -> dict[str, spaces.Space[Any]]:
            return {
                "filled": spaces.MultiBinary(len(rules.boxes))
                if self._has_bits
                else spaces.Discrete(params.all_boxes + 1),
                "upper": spaces.Discrete(most_upper + 1),
                "armed": spaces.Discrete(2),
                "spare": spaces.Discrete(params.most_spare + 1),
            }

        own = card()
        spare = own.pop("spare")  # Flattened observations have it last.
        own["dice"] = spaces.MultiDiscrete([7] * rules.dice)
        own |= {"roll": spaces.Discrete(params.rolls + params.most_spare + 1), "spare": spare}
        if self._rivals:
            _, [most] = final_scores([Scorecard(rules)])
            own |= {f"rival_{fact}": space for fact, space in card().items()}
            own["lead"] = spaces.Box(-int(most), int(most), (), np.int64)
        return own

    def _card(self, given: Any) -> Scorecard:
        if isinstance(given, str):
            given = Scorecard.parse(self.rules, given)
        elif given is None or isinstance(given, Mapping):
            given = Scorecard(self.rules, given)
        if card_under(self.rules, given).is_full:
            raise InputError("No box is open, so the game is over. Give a card with an open box.")
        [card] = cards_with_totals(self.rules, [given]) if self._rivals else [given]
        return card

    def _restart(self, which: Array, random: Generators) -> Info:
        batch = self.batch
        batch.restart(which, random)
        if rivals := self._rivals:
            if (is_level := batch.starts_empty) not in self._ways:
                self._ways[is_level] = way_of(rivals.strategy, self._cache, 2, is_level)
            rivals.restart(np.flatnonzero(which), self._ways[is_level], random)
            rivals.keep_up(batch.games.filled, self._own_cards, self._ways[is_level], random)
        self.legal = batch.legal()
        return {"action_mask": self.legal.copy(), "score": batch.games.score.copy()}

    def _own_cards(self, games: Ints) -> Ints:
        now, rows = self.batch.games, np.zeros((len(games), 1 + FIELDS), int)
        for fact, field in _ROW_FACTS.items():
            rows[:, field] = getattr(now, fact)[games]
        return cards_of(self.rules.model, rows, now.score[games])

    def _numbered(self, given: Any) -> Any:
        """A list may hold moves among its actions. A move that is not legal is an error."""
        if not isinstance(given, list | tuple) or len(given) != len(self.batch):
            return given
        is_over = self.batch.is_over
        return [
            each if is_action(each) else 0 if is_over[game] else self._action(game, each)
            for game, each in enumerate(given)
        ]

    def _action(self, game: int, given: MoveLike) -> int:
        position = self.position(game)
        move, dice = position.action(given), position.dice
        if move.box:
            return int(self.batch.keeps + self.rules.model.find_cell(move.box))
        places = (dice.index(face) + move.dice[:n].count(face) for n, face in enumerate(move.dice))
        return sum(1 << place for place in places)

    def _card_text(self, score: int, upper: int, filled: int) -> str:
        labels = [box.label for n, box in enumerate(self.rules.boxes) if not filled >> n & 1]
        totals = f"Score {score}, upper total {upper}."
        return f"{totals} Open: {', '.join(labels)}." if labels else totals
