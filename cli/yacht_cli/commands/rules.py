"""`yacht rules`"""

import click

from yacht_cli.flags import complete_rules, json_flag, load_rules, rules_flag
from yacht_cli.terminal import say, say_data, say_json, text_table, wrapped
from yacht_solver import InputError, Rules
from yacht_solver.rules.in_words import box_needs, box_pays, rules_notes, turn_text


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
        keys = (
            "title",
            "description",
            "dice",
            "counted",
            "rolls",
            "order",
            "lower_opens_at",
            "wild",
        )
        parts = ("colors", "upper_bonus", "extra_yahtzee", "spare_rolls", "difference", "columns")
        say_json({"rules": chosen.name} | {k: getattr(chosen, k) for k in (*keys, *parts, "boxes")})
    else:
        _show(chosen)


def _list_presets(as_json: bool) -> None:
    presets = [Rules.load(name) for name in Rules.presets()]
    if as_json:
        about = [{"name": p.name, "title": p.title, "description": p.description} for p in presets]
        say_json({"presets": about})
    else:
        say(text_table([[preset.name, preset.description] for preset in presets], left=2, gap=1))
        say("\nSee one with: yacht rules NAME")


def _show(chosen: Rules) -> None:
    say(f"{chosen.title}: {turn_text(chosen)}", bold=True)
    rows = [[box.label, box.name, box_needs(box), box_pays(box)] for box in chosen.boxes]
    say(f"\n{text_table([['box', 'name', 'needs', 'pays'], *rows], left=4, gap=2)}\n")
    for note in rules_notes(chosen):
        say(wrapped(note, indent=0))
