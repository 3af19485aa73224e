"""Any rules as their card, and house rules from a form."""

from typing import Any

from starlette.responses import Response

from yacht_solver import InputError, Rules
from yacht_web.pages.rendering import address, go_to, page
from yacht_web.routes import MAX_UPLOAD, Fields, Routes
from yacht_web.site import Site, rules_text

routes = Routes()


@routes.add("GET", "/rules")
def show(site: Site, fields: Fields) -> Response:
    return page("rules", rules=site.rules(fields.get("rules")), presets=site.presets)


@routes.add("GET", "/rules/worth")
def worth(site: Site, fields: Fields) -> Response:
    """It is fetched apart, so that the rules can be read and changed while they are solved."""
    return page("worth", worth=site.solver(site.rules(fields.get("rules"))).expected_score)


@routes.add("POST", "/rules", max_body=MAX_UPLOAD)
def change(site: Site, fields: Fields) -> Response:
    if "toml" in fields:
        rules = Rules.from_toml(fields["toml"].replace("\r\n", "\n"), files=False)
    else:
        base = site.rules(fields.get("rules"))
        rules = base.changed(_settings(base, fields))
    text = rules_text(rules)
    site.rules(text)  # Refuses rules that are too long for an address.
    return go_to(address("/rules", rules=text))


def _tiers(fields: Fields) -> list[dict[str, int]]:
    tiers, number = [], 0
    while f"tier{number}" in fields:
        if points := fields.number(f"tier{number}"):
            if not (threshold := fields.number(f"from{number}")):
                raise InputError(f"The bonus of {points} has no total. Give the one that wins it.")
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
    settings = {
        "name": fields.get("name", "").strip() or "House rules",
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
    spare = {"start": fields.number("spare") or 0, "save": bool(fields.get("save"))}
    settings["spare_rolls"] = spare if any(spare.values()) else False
    if "joker" in fields:
        extra = {"bonus": fields.number("extra") or 0, "joker": fields["joker"]}
        is_wanted = extra["bonus"] or extra["joker"] != "none"
        box = base.extra_yahtzee.box if base.extra_yahtzee else base.box("yahtzee").name
        settings["extra_yahtzee"] = {**extra, "box": box} if is_wanted else False
    return settings
