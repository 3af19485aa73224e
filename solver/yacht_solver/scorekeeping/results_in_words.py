"""How games went, in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from yacht_solver.errors import listed
from yacht_solver.figures import (
    day_text,
    games_text,
    percent,
    percentage,
    points_text,
    shown,
    wins_text,
)
from yacht_solver.language import figure, local_title, plural, said, to_say

if TYPE_CHECKING:
    from yacht_solver.analysis.review import Review, TurningPoint
    from yacht_solver.game.game import Game
    from yacht_solver.game.strategy import Strategy
    from yacht_solver.rules.rules import Rules
    from yacht_solver.scorekeeping.evenings import Evening
    from yacht_solver.scorekeeping.history import PlayerHistory


def outcome(game: Game, best: int | None = None) -> str:
    """Say who won a finished game, or how a solo one compares with the `best` before it."""
    ranking = game.ranking()
    winners, score = [shown(name) for place, name, _ in ranking if place == 1], ranking[0][2]
    if len(game.players) > 1 or game.computers:
        return plural(
            "{players} wins with {score}.",
            "{players} tie for first with {score}.",
            len(winners),
            players=listed(winners),
            score=score,
        )
    if best is None:
        return said("{score} is your first personal best under these rules.", score=score)
    if score > best:
        return said("{score} is a new personal best, beating {best}.", score=score, best=best)
    if score == best:
        return said("{score} equals your personal best.", score=score)
    return said(
        "{score} is {gap} short of your personal best, {best}.",
        score=score,
        gap=best - score,
        best=best,
    )


def goal_loss_text(goal: Strategy, loss: float) -> str:
    """Write a loss in percentage points for a target or the win, and otherwise in points."""
    if goal.is_chance:
        return percent(loss)
    return f"<{figure(0.01, '.2f')}" if 0 < loss < 0.005 else figure(loss, ".2f")


def goal_cost_text(goal: Strategy, loss: float) -> str:
    """Write a loss as `goal_loss_text` does, and say what it is a loss of."""
    if not goal.is_chance:
        return said("{loss} points", loss=goal_loss_text(goal, loss))
    if goal.needs_rivals:
        return said("{loss} percentage points of the chance to win", loss=percentage(loss))
    return said(
        "{loss} percentage points of the chance of at least {target}",
        loss=percentage(loss),
        target=goal.target,
    )


def estimate_note(review: Review) -> str:
    if review.exact:
        return (
            "" if review.chances_exact else said("Until the last turns, the chances are estimates.")
        )
    return said(
        "These figures are estimates. Their own error, {error:+.1f} points, "
        "counts neither as luck nor as lost.",
        error=review.error,
    )


def likeness(review: Review) -> str:
    """Say which opponent gives away about as much, if enough was judged."""
    if not review.most_like:
        return ""
    return said("That is most like the {robot}.", robot=said(f"{review.most_like} robot"))


def turning_point_text(rules: Rules, point: TurningPoint) -> str:
    entry = said("{points} in {box}", points=point.points, box=rules.box(point.box).local_label)
    if point.bonus:
        entry = said("{entry} with a bonus of {bonus}", entry=entry, bonus=point.bonus)
    return said(
        "Turn {turn}: {entry} took {player} from {before} to {after}.",
        turn=point.turn,
        entry=entry,
        player=shown(point.player),
        before=percent(point.before, 0),
        after=percent(point.after, 0),
    )


def headline(players: list[PlayerHistory]) -> str:
    """Say who is the best of those who have played under one rule set."""
    record = max(each.best for each in players)
    holders = [shown(each.name) for each in players if each.best == record]
    parts = []
    if most := max(each.wins for each in players):
        leaders = [shown(each.name) for each in players if each.wins == most]
        parts.append(
            plural(
                "{players} has won most: {games}.",
                "{players} have won most: {games}.",
                len(leaders),
                players=listed(leaders),
                games=games_text(most),
            )
        )
    parts += _wisest([each for each in players if not each.computer])
    parts.append(
        plural(
            "The record is {score}, by {players}.",
            "The record is {score}, shared by {players}.",
            len(holders),
            score=record,
            players=listed(holders),
        )
    )
    return " ".join(parts)


def _wisest(people: list[PlayerHistory]) -> list[str]:
    """Those who were judged on different choices are compared on the ones that they share."""
    judged = [each for each in people if each.judged_on in ("every-roll", "last-dice")]
    if len(judged) < 2:
        return []
    is_on_all = all(each.judged_on == "every-roll" for each in judged)
    lost = {
        shown(each.name): round((each.mean_lost if is_on_all else each.lost_on_boxes) or 0.0, 1)
        for each in judged
    }
    wisest = [name for name, points in lost.items() if points == min(lost.values())]
    facts = {"players": listed(wisest), "loss": min(lost.values())}
    if is_on_all:
        return [
            plural(
                "{players} chooses best, giving away {loss:.1f} points a game.",
                "{players} choose best, giving away {loss:.1f} points a game.",
                len(wisest),
                **facts,
            )
        ]
    return [
        plural(
            "{players} chooses boxes best, giving away {loss:.1f} points a game.",
            "{players} choose boxes best, giving away {loss:.1f} points a game.",
            len(wisest),
            **facts,
        )
    ]


def judged_text(player: PlayerHistory) -> str:
    """Say what the points lost rest on, if that is not every choice, or not exact figures."""
    estimates = (
        "" if player.exact else said("Luck and points lost are estimates, by a learned value.")
    )
    waiting = player.unreviewed and plural(
        "{count:,} game is not reviewed yet.",
        "{count:,} games are not reviewed yet.",
        player.unreviewed,
    )
    return " ".join(filter(None, [_choices_judged(player), waiting or "", estimates]))


def _choices_judged(player: PlayerHistory) -> str:
    if player.judged_on == "last-dice":
        return said("Only the choice of box is judged, as only the last dice were noted.")
    if player.judged_on == "some":
        return said("Only some choices are judged. The others had a hint, or too little was noted.")
    if player.judged_on or player.unreviewed:
        return ""
    if player.hinted:
        return said("No decision was made without a hint, so none is judged.")
    return said("No dice were noted, so no decision is judged.")


def trend_text(player: PlayerHistory) -> str | None:
    """Points lost have no luck in them, so they tell more than scores do."""
    change = player.lost_trend or player.score_trend
    if change is None:
        return None
    return said(
        "{what}: {earlier:.1f} in the first {games} games, {later:.1f} in the last {games}.",
        what=said("Points lost a game") if player.lost_trend else said("Mean score"),
        earlier=change.earlier,
        later=change.later,
        games=change.games,
    )


def added_text(added: int, updated: int, unchanged: int) -> str:
    """Say what became of the games of an upload."""
    sentences = [
        (added, to_say("Added {games}.")),
        (updated, to_say("Brought {games} up to date.")),
        (unchanged, to_say("Left {games} that you already have.")),
    ]
    news = [said(text, games=games_text(count)) for count, text in sentences if count]
    return " ".join(news) or said("No game was added.")


def result_text(game: Game, date: str) -> str:
    """This and the next two are plain text, to send to someone."""
    places = [f"{place}. {shown(name)} {score}" for place, name, score in game.ranking()]
    return "\n".join([f"{shown(game.rules.local_title)}, {day_text(date)}", *places])


def evening_text(evening: Evening, title: str) -> str:
    heading = f"{shown(title)}, {day_text(evening.date)}: {games_text(len(evening.games))}"
    lines = [
        f"{shown(name)}: {points_text(points)}, {wins_text(evening.wins[name])}"
        for name, points in evening.points.items()
    ]
    return "\n".join([heading, *lines])


def league_text(players: list[PlayerHistory], first_day: str, last_day: str) -> str:
    lines = [
        said(
            "{place}. {player}: {wins} in {games}, {points}, mean {mean:.1f}",
            place=place,
            player=shown(each.name),
            wins=wins_text(each.wins),
            games=games_text(each.games),
            points=points_text(each.points),
            mean=each.mean_score,
        )
        for place, each in enumerate(players, 1)
    ]
    days = " – ".join(map(day_text, dict.fromkeys([first_day, last_day])))
    return "\n".join([f"{shown(local_title(players[0].title))}, {days}", *lines])
