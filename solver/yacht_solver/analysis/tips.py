"""Saying what kind of mistake a move was, and why another is better."""

from msgspec import structs

from yacht_solver.analysis.advice import Advice
from yacht_solver.analysis.adviser import Adviser
from yacht_solver.analysis.counsel import AdviceCache
from yacht_solver.analysis.explain import outlooks
from yacht_solver.analysis.mistakes import kind_of
from yacht_solver.analysis.mistakes_in_words import tip_for
from yacht_solver.analysis.opponents import stored_guide
from yacht_solver.analysis.reviewer import Coach
from yacht_solver.errors import InputError
from yacht_solver.game.move import Move
from yacht_solver.game.position import Position
from yacht_solver.language import said


def tip(cache: AdviceCache, position: Position, advice: Advice, played: Move) -> str:
    explained = {outlook.option.choice: outlook for outlook in advice.outlooks}
    if not {played.choice, advice.best.choice} <= explained.keys():
        raise InputError("That move has no outlook in this advice. Raise its explain.")
    reason = tip_for(position.card, advice, explained[played.choice], explained[advice.best.choice])
    if guide := stored_guide(cache.solution):
        action, line = guide.follow(position)
        if action.choice == advice.best.choice:
            return f"{reason} " + said("The guide says: “{line}”", line=line.text)
    return reason


def coach(cache: AdviceCache, gives_tips: bool) -> Coach:
    def judge(
        adviser: Adviser, at: Position, advice: Advice, played: Move
    ) -> tuple[str, str | None]:
        priced = advice.find(played.choice)
        assert priced, "Advice prices every legal action."
        kind = kind_of(adviser, at, priced, advice.best).value
        if not gives_tips:
            return kind, None
        both = outlooks(adviser, at, (advice.best, priced))
        return kind, tip(cache, at, structs.replace(advice, outlooks=both), played)

    return judge
