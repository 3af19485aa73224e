"""Practice. The address holds the seed, the place in the round and the score so far."""

import secrets
from itertools import islice
from typing import Any

from starlette.responses import Response

from yacht_solver import Exercise, InputError, Rules
from yacht_solver.analysis.mistakes import kind_named
from yacht_solver.game.move import CHOICES
from yacht_solver.game.seating import same_name
from yacht_solver.language import said
from yacht_solver.rules.dice import packed
from yacht_solver.scorekeeping.listing import GameEntry
from yacht_solver.scorekeeping.progress import Practice
from yacht_web.moves import move_in
from yacht_web.pages.board import Board
from yacht_web.pages.card import CardView
from yacht_web.pages.rendering import address, go_to, labelled, page
from yacht_web.pages.views import puzzle_views
from yacht_web.routes import MAX_UPLOAD, Fields, Routes
from yacht_web.site import Notes, Site, rules_text

routes = Routes()

ROUND = 10


@routes.add("GET", "/practice")
def practice(site: Site, fields: Fields) -> Response:
    return _screen(site, fields, notes_progress=False)


@routes.add("POST", "/practice", max_body=MAX_UPLOAD)
def answer(site: Site, fields: Fields) -> Response:
    """Noting an answer twice does no harm, so this may be run again."""
    return _screen(site, fields, notes_progress=True)


def _screen(site: Site, fields: Fields, notes_progress: bool) -> Response:
    """`mine` names the player whose mistakes are the puzzles; a blank is everyone.

    A round that the app began `remembers` the `player`'s progress. A bare seed repeats its puzzles.
    """
    rules, seed, mine = site.rules_in(fields), fields.number("seed"), fields.get("mine")
    player = fields.get("player") or mine
    if seed is None and mine is None and "player" not in fields:  # It is whoever practised last.
        player = next(iter(_players()), None)
    kind = kind_named(fields["kind"]) if fields.get("kind") else None
    round_: dict[str, Any] = {
        "rules": rules_text(rules),
        "mine": mine,
        "player": player,
        "kind": kind,
    }
    if seed is None:
        return go_to(_address(round_ | {"seed": secrets.randbelow(10**9), "remembers": 1}))
    round_ |= {"seed": seed, "remembers": fields.get("remembers")}
    progress = Practice(player, seed, site.solves) if round_["remembers"] else None
    done, right = fields.number("done") or 0, fields.number("right") or 0
    if not right <= done <= ROUND:
        raise InputError("This address has an impossible score. Start a new round.")
    shown: dict[str, Any] = {"rules": rules, "done": done, "size": ROUND}
    shown |= {"mine": mine, "player": player, "kind": kind}
    shown["players"] = sorted({"", player or "", *_players(), *_people()}) if progress else None

    exercise = _exercise(site, rules, seed, kind, progress, fields) if done < ROUND else None
    if exercise is None:
        return page(site, "practice_score", right=right, **shown)
    position, verdict = exercise.position, None
    board = Board(rules, position, rolls_left=position.rerolls)
    here = round_ | {"done": done, "right": right, "puzzle": exercise.name}
    unanswered = _address(here)
    if (move := move_in(fields)) and move.action in CHOICES:
        here |= {"box": move.box} if move.box else {"keep": packed(move.dice) or "none"}
        with labelled(rules):
            verdict = exercise.judge(site.solver(rules), move.choice)
        if progress and notes_progress:
            progress.note(exercise, verdict.right)
        board.advice, right = verdict.advice, right + verdict.right
    rivals = enumerate(exercise.opponents, 1)
    card_views = [CardView.to_read(said("You"), position.card, 0, has_offers=True)]
    return page(
        site,
        "practice",
        exercise=exercise,
        board=board,
        card_views=card_views
        + [CardView.to_read(said("Rival {number}", number=n), card, n) for n, card in rivals],
        verdict=verdict,
        right=right,
        here=_address(here),
        unanswered=unanswered,
        views=puzzle_views(position),
        next=_address(round_ | {"done": done + 1, "right": right}),
        **shown,
    )


def _people() -> list[str]:
    return GameEntry.people(GameEntry.at_once()[0])


def _players() -> list[str]:
    people = _people()
    return [next((n for n in people if same_name(n, each)), each) for each in Practice.players()]


def _address(fields: dict[str, Any]) -> str:
    """A blank `mine` means something, though other blank fields are left out."""
    return address("/practice", **fields) + ("&mine=" if fields["mine"] == "" else "")


def _exercise(
    site: Site, rules: Rules, seed: int, kind: str | None, progress: Practice | None, fields: Fields
) -> Exercise | None:
    done, mine, asked = fields.number("done") or 0, fields.get("mine"), fields.get("puzzle")
    if progress and asked and (remembered := progress.find(rules, asked)):
        return remembered
    if mine is None:
        fresh = Exercise.from_play(site.solver(rules), seed * ROUND + done, kind)
    else:
        fresh = Exercise.from_mistakes(
            site.solvers, mine or None, rules, seed=seed, reporter=Notes(site.solves), kind=kind
        )
    if asked and mine is not None:  # Games that were played since then have changed the order.
        if exercise := next((each for each in fresh if each.name == asked), None):
            return exercise
        raise InputError("That puzzle's game has been changed or deleted. Start a new round.")
    if asked:
        return next((each for each in islice(fresh, ROUND) if each.name == asked), None)
    if progress:
        return progress.next(rules, fresh, done, kind=kind, mine=mine is not None)
    return next(islice(fresh, 0 if mine is None else done, None), None)
