"""`yacht rules`"""

import click

from yacht_cli.flags import complete_rules, json_flag, load_rules, rules_flag
from yacht_cli.terminal import say, say_data, say_json, table
from yacht_solver import Box, InputError, Rules
from yacht_solver.phrases import counted, spaced

_JOKERS = {
    "none": "there is no joker",
    "free": "it may go in any box, as a joker if its upper box is filled",
    "forced": "it must go in its upper box, else in a lower box as a joker",
}


@click.command()
@click.argument("source", metavar="[NAME|FILE]", required=False, shell_complete=complete_rules)
@click.option("--toml", "as_toml", is_flag=True, help="Print a rule file to start from.")
@rules_flag
@json_flag
def rules(source: str | None, as_toml: bool, rules_source: str | None, as_json: bool) -> None:
    """List the presets, or show one set of rules.

    \b
    Examples:
      yacht rules
      yacht rules yatzy
      yacht rules kniffel --toml > house.toml
    """
    if as_toml and as_json:
        raise InputError("--toml and --json are two forms of output. Choose one.")
    if not (source or rules_source or as_toml):
        _list_presets(as_json)
        return
    chosen = load_rules(source or rules_source)
    if as_toml:
        say_data(chosen.to_toml())
    elif as_json:
        keys = ("title", "description", "dice", "rolls", "order", "lower_opens_at", "wild")
        keys_of_parts = ("upper_bonus", "extra_yahtzee", "boxes")
        say_json({"rules": chosen.name} | {k: getattr(chosen, k) for k in keys + keys_of_parts})
    else:
        _show(chosen)


def _list_presets(as_json: bool) -> None:
    presets = [Rules.load(name) for name in Rules.presets()]
    if as_json:
        about = [{"name": p.name, "title": p.title, "description": p.description} for p in presets]
        say_json({"presets": about})
    else:
        say(table([[preset.name, preset.description] for preset in presets], left=2, gap=1))
        say("\nSee one with: yacht rules NAME")


def _show(chosen: Rules) -> None:
    dice = "1 die" if chosen.dice == 1 else f"{chosen.dice} dice"
    say(f"{chosen.title}: {dice}, {counted(chosen.rolls, 'roll')} a turn", bold=True)
    rows = [[box.label, box.name, _needs(box), _pays(box)] for box in chosen.boxes]
    say(f"\n{table([['box', 'name', 'needs', 'pays'], *rows], left=4, gap=2)}\n")
    if bonus := chosen.upper_bonus:
        say(f"Upper bonus: {bonus.points} for an upper total of {bonus.threshold} or more.")
    if extra := chosen.extra_yahtzee:
        label = chosen.box(extra.box).label
        say(f"Extra {label}: {extra.bonus} if the {label} box holds its points;")
        say(f"  {_JOKERS[extra.joker]}.")
    if chosen.order == "top-down":
        say("Order: the boxes are filled from the top down.")
    if chosen.order == "upper-first" and chosen.lower_opens_at != 0:
        until = f", until they total {chosen.lower_opens_at}" if chosen.lower_opens_at else ""
        say(f"Order: the upper boxes come first{until}.")
    if chosen.wild:
        say(f"Wild: a {chosen.wild} stands for whichever face scores best.")


def _needs(box: Box) -> str:
    if box.groups:
        return f"{' + '.join(map(str, box.groups))} alike{', any faces' * box.same_face}"
    return f"a run of {box.run}" if box.run else spaced(box.faces) or "anything"


def _pays(box: Box) -> str:
    if box.face:
        return f"sum of the {box.face}s"
    return {"sum": "sum of all dice", "matched": "matched dice"}.get(
        str(box.points), str(box.points)
    )
