"""Practice. The address holds the seed, the place in the round and the score so far."""

import secrets
from itertools import islice
from typing import Any

from starlette.responses import Response

from yacht_solver import Exercise, InputError, Rules
from yacht_web.pages.board import Board, Column, action_in
from yacht_web.pages.rendering import address, go_to, page
from yacht_web.routes import Fields, Routes
from yacht_web.site import Notes, Site, rules_text

routes = Routes()

ROUND = 10


@routes.add("GET", "/practice")
def practice(site: Site, fields: Fields) -> Response:
    rules, seed, mine = site.rules(fields.get("rules")), fields.number("seed"), fields.get("mine")
    if seed is None and mine is None:
        return go_to(address("/practice", rules=rules_text(rules), seed=secrets.randbelow(10**9)))
    done, right = fields.number("done") or 0, fields.number("right") or 0
    if not right <= done <= ROUND:
        raise InputError("This address has an impossible score. Start a new round.")
    round_ = {"rules": rules_text(rules), "seed": seed, "mine": mine}
    shown: dict[str, Any] = {"round": round_, "done": done, "right": right, "size": ROUND}

    exercise = _exercise(site, rules, seed or 0, mine, done) if done < ROUND else None
    if exercise is None:
        return page("practice_score", rules=rules, **shown)
    position, verdict = exercise.position, None
    board = Board(position.card.rules, position)
    if action := action_in(fields, position):
        verdict = exercise.judge(site.solver(board.rules), action)
        board.advice = verdict.advice
    rivals = enumerate(exercise.opponents, 1)
    columns = [Column.of("You", position.card, has_offers=True)]
    columns += [Column.of(f"Rival {n}", card, has_offers=False) for n, card in rivals]
    return page(
        "practice",
        rules=board.rules,
        exercise=exercise,
        board=board,
        columns=columns,
        verdict=verdict,
        **shown,
    )


def _exercise(site: Site, rules: Rules, seed: int, mine: str | None, done: int) -> Exercise | None:
    if mine is None:
        return next(Exercise.from_play(site.solver(rules), seed * ROUND + done))
    mistakes = Exercise.from_mistakes(site.solvers, mine, reporter=Notes(site.solves))
    return next(islice(mistakes, done, None), None)
