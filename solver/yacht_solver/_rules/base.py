"""A rule set as it was written."""

from yacht_solver._frozen import Frozen
from yacht_solver._rules import rule_files
from yacht_solver._rules.checks import check_settings
from yacht_solver._rules.names import card_words
from yacht_solver._rules.parts import Box, ExtraYahtzee, Order, SpareRolls, UpperBonus
from yacht_solver._rules.schema import Settings


class BaseRules(Frozen):
    """The keys of a rule file as attributes, and nothing derived from them.

    A `Model` is compiled from these. The public `Rules` is these with their model.
    """

    name: str
    title: str
    description: str
    dice: int
    rolls: int
    order: Order
    lower_opens_at: int | None
    wild: int | None
    upper_bonus: UpperBonus | None
    extra_yahtzee: ExtraYahtzee | None
    spare_rolls: SpareRolls | None
    boxes: tuple[Box, ...]
    _settings: Settings

    def to_toml(self) -> str:
        """A rule file that stands alone and gives these rules."""
        return rule_files.to_toml(self._settings)

    def _declare(self, given: Settings, default_name: str) -> None:
        defaults: Settings = {"name": default_name, "dice": 5, "rolls": 3, "order": "free"}
        settings = defaults | given
        check_settings(settings)
        bonus, extra = settings.get("upper_bonus"), settings.get("extra_yahtzee")
        spare = SpareRolls(**settings.get("spare_rolls", {}))
        can_hold_one = spare.start or (spare.save and settings["rolls"] > 1 and spare.most != 0)
        self._set(
            _settings=settings,
            name=settings["name"],
            title=settings["name"],
            description=settings.get("description", ""),
            dice=settings["dice"],
            rolls=settings["rolls"],
            order=settings["order"],
            lower_opens_at=settings.get("lower_opens_at"),
            wild=settings.get("wild"),
            upper_bonus=UpperBonus(**bonus) if bonus else None,
            extra_yahtzee=ExtraYahtzee(**{"box": "yahtzee"} | extra) if extra else None,
            spare_rolls=spare if can_hold_one else None,
            boxes=boxes_of(settings),
        )


def boxes_of(settings: Settings) -> tuple[Box, ...]:
    return tuple(_box(name, keys) for name, keys in settings["boxes"].items())


def _box(name: str, keys: Settings) -> Box:
    aliases = (*keys.get("aliases", ()), *card_words(name, keys.get("groups", ())))
    defaults: Settings = {"label": name.replace("_", " ").title()}
    fields = defaults | keys
    fields["aliases"] = tuple(dict.fromkeys(aliases))
    return Box(name, **fields)
