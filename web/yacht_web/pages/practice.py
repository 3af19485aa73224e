"""Practice. The address holds the seed, the place in the round and the score so far."""

import secrets
from itertools import islice
from typing import Any

from starlette.responses import Response

from yacht_solver import Exercise, InputError, Rules
from yacht_web.moves import Keep, Score
from yacht_web.pages.board import Board
from yacht_web.pages.card import Column
from yacht_web.pages.rendering import address, go_to, labelled, page
from yacht_web.pages.taps import move_in
from yacht_web.routes import MAX_UPLOAD, Fields, Routes
from yacht_web.sight import digest
from yacht_web.site import Notes, Site, rules_text

routes = Routes()

ROUND = 10


@routes.add("GET", "/practice")
@routes.add("POST", "/practice", max_body=MAX_UPLOAD)
def practice(site: Site, fields: Fields) -> Response:
    """`mine` names the player whose mistakes are the puzzles; a blank is everyone."""
    rules, seed, mine = site.rules(fields.get("rules")), fields.number("seed"), fields.get("mine")
    round_ = {"rules": rules_text(rules), "mine": mine, "seed": seed}
    if seed is None:
        return go_to(_address(round_ | {"seed": secrets.randbelow(10**9)}))
    done, right = fields.number("done") or 0, fields.number("right") or 0
    if not right <= done <= ROUND:
        raise InputError("This address has an impossible score. Start a new round.")
    shown: dict[str, Any] = {"rules": rules, "mine": mine, "done": done, "size": ROUND}

    exercise = _exercise(site, rules, seed, fields) if done < ROUND else None
    if exercise is None:
        return page("practice_score", right=right, **shown)
    position, verdict = exercise.position, None
    board = Board(rules, position, rolls_left=position.rerolls)
    here = round_ | {"done": done, "right": right, "puzzle": _name_of(exercise)}
    if isinstance(move := move_in(fields), Keep | Score):
        here |= {"keep": move.dice} if isinstance(move, Keep) else {"box": move.box}
        with labelled(rules):
            choice = move.box if isinstance(move, Score) else move.dice
            verdict = exercise.judge(site.solver(rules), choice)
        board.advice, right = verdict.advice, right + verdict.right
    rivals = enumerate(exercise.opponents, 1)
    columns = [Column.to_read("You", position.card, has_offers=True)]
    return page(
        "practice",
        exercise=exercise,
        board=board,
        columns=columns + [Column.to_read(f"Rival {n}", card) for n, card in rivals],
        verdict=verdict,
        right=right,
        here=_address(here),
        next=_address(round_ | {"done": done + 1, "right": right}),
        **shown,
    )


def _address(fields: dict[str, Any]) -> str:
    """A blank `mine` means something, though other blank fields are left out."""
    return address("/practice", **fields) + ("&mine=" if fields["mine"] == "" else "")


def _exercise(site: Site, rules: Rules, seed: int, fields: Fields) -> Exercise | None:
    done, mine, asked = fields.number("done") or 0, fields.get("mine"), fields.get("puzzle")
    if mine is None:
        return next(Exercise.from_play(site.solver(rules), seed * ROUND + done))
    mistakes = Exercise.from_mistakes(
        site.solvers, mine or None, rules, seed=seed, reporter=Notes(site.solves)
    )
    if asked is None:
        return next(islice(mistakes, done, None), None)
    for exercise in mistakes:  # Games that were played since it was asked have changed the order.
        if _name_of(exercise) == asked:
            return exercise
    raise InputError("That puzzle's game has been changed or deleted. Start a new round.")


def _name_of(exercise: Exercise) -> str:
    at = exercise.position
    return digest(at.card, at.dice, at.roll, str(exercise.goal), exercise.opponents)
