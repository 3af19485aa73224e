"""The moves that a typed line stands for."""

import re
from collections import Counter
from collections.abc import Iterator

from yacht_cli.playing.prompts import without_verb
from yacht_solver import Game, InputError, Move, Rules
from yacht_solver.errors import quoted
from yacht_solver.game.cell_choice import cell_among, no_cell_of, way_on
from yacht_solver.game.game import Step
from yacht_solver.game.mid_turn import at_roll
from yacht_solver.rules.dice import Dice, faces_in, spaced

_FINAL = re.compile(r"(?:final|last|\.{3}|…)(?![a-z]) ?>? ?(.*)", re.IGNORECASE)
_KEEP = re.compile(r"(?:keep|hold|k)(?![a-zà-ÿ]) ?.+|none|nothing|reroll all", re.IGNORECASE)
_AS_ADVISED = re.compile(r"^score (\d+) in (.+)", re.IGNORECASE)
_ANNOUNCE = re.compile(
    r"(?:announce|call|najava) (?P<cell>.+?)(?: (?P<keep>(?:keep|hold|k) .+))?", re.IGNORECASE
)


def steps_of(game: Game, line: str, advised: Move | None = None) -> Iterator[Step]:
    """A line may hold a name, and rolls and choices. `advised` is the move that is on show."""
    while line:
        if rolled := _next_roll(game, line):
            hand, line = rolled
            steps = _steps_to(game, hand, advised)
        else:
            move, line = _next_move(game, line)
            steps = [game.step(move)]
        yield from steps
        game, advised = steps[-1].after, None


def _next_roll(game: Game, line: str) -> tuple[Dice, str] | None:
    """Split off a whole new roll that is typed where a keep is due."""
    if not (game.dice and game.seed is None and game.position.can_reroll):
        return None
    dice, rest = game.rules.split_dice(line)
    if rest and not _starts_with_dice(game, line):
        return None
    if len(hand := faces_in(dice)) != game.rules.dice or hand == game.dice or ">" in dice:
        return None
    return hand, rest


def _steps_to(game: Game, hand: Dice, advised: Move | None) -> list[Step]:
    """The keep is the advised one if that fits, or none if no die stayed.

    Any other would be a guess that a review might blame, so the turn's keeps go unnoted.
    """
    at, roll = game.position, Move("roll", hand)
    stayed = Counter(hand) & Counter(at.dice)
    if advised and advised.action == "keep" and Counter(advised.dice) <= stayed:
        keep = Move("keep", advised.dice)
    elif stayed and Move("keep", tuple(sorted(stayed.elements()))) in at.legal_actions():
        return [Step(game, roll, at_roll(game, at.roll + 1, hand, game.announced))]
    else:
        keep = Move("keep", ())
    return [kept := game.step(keep), kept.after.step(roll)]


def _next_move(game: Game, line: str) -> tuple[Move, str]:
    """Return the first move, and the rest of the line."""
    name, colon, rest = line.partition(": ")
    if colon and any(name.casefold() == player.casefold() for player in game.players):
        return Move("turn", player=name), rest
    is_a_roll = not game.dice and (not any(map(str.isalpha, line)) or _starts_with_dice(game, line))
    final = _FINAL.fullmatch(line)
    if final or (is_a_roll and not game.keeps and game.settings.keeping == "last-dice"):
        line, spare = _without_spare(final[1] if final else line)
        dice, rest = game.rules.split_dice(line)
        hand = faces_in(dice or game.dice or "")
        return Move("roll", hand, final=True, spare=_spare_left(game, spare)), rest
    if is_a_roll:
        dice, rest = _split_roll(game, line)
        return Move("roll", faces_in(dice)), rest
    return _choice(game, line)


def _starts_with_dice(game: Game, line: str) -> bool:
    """Boxes may start with a digit too, as in "3 of a kind 20"."""
    try:
        parse_entry(game.rules, _without_spare(line)[0])
    except InputError:
        return not line[0].isalpha()
    return False


def _split_roll(game: Game, line: str) -> tuple[str, str]:
    if not any(map(str.isalpha, line)):
        return line, ""
    return game.rules.split_dice(line, len(game.keeps[-1]) if game.keeps else 0)


def _choice(game: Game, line: str) -> tuple[Move, str]:
    kept, arrow, rolled = (part.strip() for part in line.partition(">"))
    if arrow and kept and (_KEEP.fullmatch(kept) or not any(map(str.isalpha, kept))):
        return Move("keep", faces_in(without_verb(kept))), rolled
    if _KEEP.fullmatch(line) or not any(map(str.isalpha, line)):
        return Move("keep", faces_in(without_verb(line))), ""
    if _may_announce(game) and (found := _ANNOUNCE.fullmatch(line)):
        cell = game.position.cell_to_announce(found["cell"])
        return Move("announce", box=cell), found["keep"] or ""
    entry, spare = _without_spare(_AS_ADVISED.sub(r"\2 \1", line))
    box, points, extra = parse_entry(game.rules, without_verb(entry))
    box = game.position.cell_named(box) if game.dice else _cell_allowed(game, box)
    if game.dice is None:
        if points is None:
            [(least, _), *_] = game.card().possible_scores(box)
            raise InputError(f'Type the roll first, or add the points, like "{box} {least}".')
        spare = _spare_left(game, spare)
        return Move("write", box=box, points=points, extra_yahtzee=extra, spare=spare), ""
    if (announcement := Move("announce", box=box)) in game.legal_actions():
        return announcement, "" if points is None else line
    if points not in (None, paid := game.fill(box, points).turns[-1].points):
        raise InputError(f"{spaced(game.dice)} pays {paid} in {box}.")
    return Move("score", box=box, points=points), ""


def _may_announce(game: Game) -> bool:
    return any(column.announce for column in game.rules.columns)


def _cell_allowed(game: Game, name: str) -> str:
    """The column may be left out where the box can go in only one."""
    choices = [game.announced] if game.announced else game.card().allowed_boxes
    if cell := cell_among(game.rules, name, choices):
        return cell
    raise no_cell_of(game.rules, name, way_on(choices))


def _cell_filled(game: Game, player: str, name: str) -> str:
    """The column may be left out where the box is filled in only one."""
    cards = [game.card(player)] if player else game.cards
    if cell := cell_among(game.rules, name, [cell for card in cards for cell in card.filled]):
        return cell
    raise InputError(f"No column has {game.rules.box(name).name} filled. Check the box.")


def _spare_left(game: Game, typed: int | None) -> int | None:
    """Unsaid, they stay as they were. Where rolls are saved, most turns change them, so it asks."""
    rule = game.rules.spare_rolls
    return game.most_spare_left() if typed is None and rule and not rule.save else typed


def _without_spare(line: str) -> tuple[str, int | None]:
    found = re.fullmatch(r"(.*\S) +spare *([0-9]{1,3})", line, re.IGNORECASE)
    return (found[1], int(found[2])) if found else (line, None)


def parse_entry(rules: Rules, text: str) -> tuple[str, int | None, bool]:
    """Read a box, its points if given, and whether an extra Yahtzee is claimed."""
    found = re.fullmatch(r"(.+?)(?:[ =:]+(\d{1,9}|-|x))?( bonus)?", text[:300], re.IGNORECASE)
    box, points, bonus = found.groups() if found else (text, None, None)
    number = None if points is None else int(points) if points.isdecimal() else 0
    if number and not bonus and rules.has_box(text):  # As in "Les 1".
        return rules.box(text).name, None, False
    return rules.box(box).name, number, bool(bonus)


def correction_in(game: Game, line: str) -> Move | None:
    """Return None unless the line starts with a correction's verb."""
    verb, _, rest = line.partition(" ")
    verbs = {"fix": _fix, "move": _move, "clear": _clear, "rename": _rename}
    if verb.lower() in ("join", "leave") and not _is_an_entry(game, line):
        if not rest:
            raise InputError(f'Say who, like "{verb.lower()} Cy".')
        return Move(verb.lower(), player=rest)
    if verb.lower() == "date":
        return Move("date", date=rest)
    return verbs[verb.lower()](game, *_split_player(game, rest)) if verb.lower() in verbs else None


def _is_an_entry(game: Game, line: str) -> bool:
    """House rules may call a box Join or Leave."""
    return re.sub(r" \d+$", "", line.lower()) in (box.name for box in game.rules.boxes)


def _fix(game: Game, name: str, entry: str) -> Move:
    if game.rules.spare_rolls and (spare := re.fullmatch(r"(?i)spare *([0-9]{1,3})", entry)):
        people = [turn.player for turn in game.turns if turn.player not in game.computers]
        name = name or (people[-1] if people else game.player)
        return Move("spare", player=name, spare=int(spare[1]))
    entry, has_no_bonus = re.subn(r"(?i) no bonus$", "", entry)
    old, _, new = entry.rpartition(" to ")
    box, points, bonus = parse_entry(game.rules, new) if new else ("", None, False)
    if points is None and not old:
        raise InputError('Say what is right, like "fix fours 8" or "fix threes to 3k".')
    is_in_place, extra = not old, False if has_no_bonus else bonus or None
    old = _cell_filled(game, name, old or box)
    box = old if is_in_place else box
    name = name or _holder(game, old, f"fix {{}}: {entry}")
    return Move("fix", player=name, box=old, new_box=box, points=points, extra_yahtzee=extra)


def _clear(game: Game, name: str, box: str) -> Move:
    if not box:
        raise InputError('Say which box, like "clear fours" or "clear Ann: fours".')
    box = _cell_filled(game, name, box)
    return Move("clear", player=name or _holder(game, box, f"clear {{}}: {box}"), box=box)


def _move(game: Game, giver: str, entry: str) -> Move:
    """With no box, it moves the last entry that a person made."""
    box, to, taker = f" {entry}".partition(" to ")
    entries = [turn for turn in game.turns if turn.player not in game.computers]
    entries = [turn for turn in entries if giver in ("", turn.player)]
    if not to or not (box.strip() or entries):
        raise InputError('Say who the score is for, like "move to Bo" or "move Ann: fours to Bo".')
    taker = game.find_player(taker)
    box = _cell_filled(game, giver, box) if box.strip() else entries[-1].box
    holders = [turn.player for turn in entries if turn.box == box and turn.player != taker]
    giver = giver or (holders[-1] if holders else _holder(game, box, f"move {{}}: {entry}"))
    if box in game.card(giver).filled and box in game.card(taker).filled:
        raise InputError(f"{quoted(taker)} has filled {box} too. Correct each entry instead.")
    return Move("swap", player=giver, box=box, to=taker, to_box=box)


def _rename(game: Game, old: str, new: str) -> Move:
    if not old or not (new := new.removeprefix("to ")):
        raise InputError('Say the old name and the new, like "rename Bo to Bob".')
    return Move("rename", player=old, name=new)


def _split_player(game: Game, text: str) -> tuple[str, str]:
    """Split off the player that a text starts with, if any."""
    for player in sorted(game.players, key=len, reverse=True):
        if text.casefold().startswith((f"{player.casefold()} ", f"{player.casefold()}:")):
            return player, text[len(player) :].lstrip(": ")
    name, _, rest = text.rpartition(": ")
    return name and game.find_player(name), rest


def _holder(game: Game, box: str, example: str) -> str:
    """The name may be left out if only one person filled the box."""
    people = [player for player in game.players if player not in game.computers]
    holders = [player for player in people if box in game.card(player).filled]
    if len(holders) > 1:
        command = example.replace("{}", holders[0], 1)
        raise InputError(f'Several players have filled {box}. Say who: "{command}".')
    return holders[0] if holders else game.player
