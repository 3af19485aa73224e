"""Saying what kind of mistake a move was, and why another is better."""

from yacht_solver.analysis.advice import Advice
from yacht_solver.analysis.adviser import AdviceCache
from yacht_solver.analysis.mistakes import kind_of
from yacht_solver.analysis.mistakes_in_words import tip_for
from yacht_solver.analysis.opponents import stored_guide
from yacht_solver.game.move import Move
from yacht_solver.game.position import Position
from yacht_solver.language import said


def tip(cache: AdviceCache, position: Position, advice: Advice, played: Move) -> str:
    """Say why the best move beats the played one. The advice must have an outlook for each."""
    explained = {outlook.option.choice: outlook for outlook in advice.outlooks}
    reason = tip_for(position.card, advice, explained[played.choice], explained[advice.best.choice])
    if guide := stored_guide(cache.solution):
        action, line = guide.follow(position)
        if action.choice == advice.best.choice:
            return f"{reason} " + said("The guide says: “{line}”", line=line.text)
    return reason


def mistake_kind(cache: AdviceCache, position: Position, played: Move) -> str | None:
    """Name the kind of mistake that a move is by the average. Returns None if it is none."""
    adviser = cache.by_average(position.card)
    advice = adviser.advise(position)
    option = advice.find(position.action(played).choice)
    if not (option and advice.shortfall(option)):
        return None
    return kind_of(adviser, position, option, advice.best).value
