"""Any rules as their card, and house rules from a form."""

from typing import Any

from starlette.responses import Response

from yacht_solver import InputError, Rules, Scorecard
from yacht_solver.language import said, to_say
from yacht_web.pages.rendering import address, go_to, labelled, page
from yacht_web.routes import MAX_UPLOAD, Fields, Routes
from yacht_web.site import Site, rules_text

routes = Routes()

_FIELDS = {
    "rolls": to_say("Rolls in a turn"),
    "upper_bonus": to_say("The upper bonus"),
    "upper_bonus.points": to_say("The upper bonus"),
    "upper_bonus.threshold": to_say("“Total that wins it”"),
    "upper_bonus.tiers": to_say("The higher bonus"),
    "extra_yahtzee.bonus": to_say("The extra bonus"),
    "spare_rolls.start": to_say("Spare rolls to start"),
    "spare_rolls.most": to_say("the most that can be held"),
    "columns": to_say("The number of columns"),
    "spare_rolls": to_say("spare rolls"),
    "lower_opens_at": to_say("Opening the lower boxes at a total"),
    "set upper_bonus = false": to_say("do without it"),
    "set upper_bonus.tiers = false": to_say("do without it"),
    "set lower_opens_at = false": to_say("do without it"),
}


@routes.add("GET", "/rules")
def show(site: Site, fields: Fields) -> Response:
    return page(site, "rules", rules=site.rules_in(fields), presets=site.presets)


@routes.add("GET", "/rules/worth")
def worth(site: Site, fields: Fields) -> Response:
    """It is fetched apart, so that the rules can be read and changed while they are solved."""
    solver = site.solver(site.rules(fields.get("rules")))
    return page(
        site,
        "worth",
        worth=solver.expected_score,
        is_exact=solver.cache.evaluator.is_exact(Scorecard(solver.rules)),
    )


@routes.add("POST", "/rules", max_body=MAX_UPLOAD)
def change(site: Site, fields: Fields) -> Response:
    if "toml" in fields:
        rules = Rules.from_toml(fields["toml"].replace("\r\n", "\n"), files=False)
    else:
        base = site.rules(fields.get("rules"))
        boxes = {
            f"boxes.{box.name}{key}": box.local_label
            for box in base.boxes
            for key in ("", ".points")
        }
        boxes |= {f"boxes.{box.name}.needs": f"What {box.label} needs" for box in base.boxes}
        with labelled(base, {key: said(label) for key, label in _FIELDS.items()} | boxes):
            rules = base.changed(_settings(base, fields))
    text = rules_text(rules)
    site.rules(text)  # Refuses rules that are too long for an address.
    return go_to(address("/rules", rules=text))


def _tiers(fields: Fields) -> list[dict[str, int]]:
    tiers, number = [], 0
    while f"tier{number}" in fields:
        if points := fields.number(f"tier{number}"):
            if not (threshold := fields.number(f"from{number}")):
                raise InputError(
                    "The bonus of {points} has no total. Give the one that wins it.", points=points
                )
            tiers.append({"threshold": threshold, "points": points})
        number += 1
    return tiers


def _settings(base: Rules, fields: Fields) -> dict[str, Any]:
    bonus: dict[str, Any] = {
        "threshold": fields.number("threshold"),
        "points": fields.number("bonus"),
    }
    if "tier0" in fields:
        bonus["tiers"] = _tiers(fields) or False
    settings: dict[str, Any] = {
        "name": fields.get("name", "").strip() or said("House rules"),
        "rolls": base.rolls if (rolls := fields.number("rolls")) is None else rolls,
        "order": fields.get("order", base.order),
        "wild": fields.number("wild") or False,
        "upper_bonus": bonus if bonus["points"] else False,
        "boxes": {
            box.name: {"points": points}
            for number, box in enumerate(base.boxes)
            if (points := fields.number(f"points{number}")) is not None
        },
    }
    if (columns := fields.number("columns")) not in (None, len(base.columns)):
        settings["columns"] = columns if columns != 1 else False
    spare = {"start": fields.number("spare") or 0, "save": bool(fields.get("save"))}
    settings["spare_rolls"] = spare if any(spare.values()) else False
    if "joker" in fields:
        extra = {"bonus": fields.number("extra") or 0, "joker": fields["joker"]}
        is_wanted = extra["bonus"] or extra["joker"] != "none"
        box = base.extra_yahtzee.box if base.extra_yahtzee else base.box("yahtzee").name
        settings["extra_yahtzee"] = {**extra, "box": box} if is_wanted else False
    return settings
