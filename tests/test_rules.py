"""Rule files: merging, writing, and refusing."""

import pickle
from pathlib import Path
from urllib.parse import urlencode

import pytest
from hypothesis import given

from games import FIXTURES, column_rules, small_rules
from yacht_solver import Game, InputError, Rules


def house(text, name="house.toml"):
    Path(name).write_text(text, encoding="utf-8")
    return Rules.load(name)


def test_extends_merges_key_by_key():
    rules = house(
        'extends = "yahtzee"\nupper_bonus.points = 50\nextra_yahtzee = false\n[boxes]\n'
        "chance = false\ntwo_pairs = { groups = [2, 2], points = 20 }\n"
        'full_house = { points = "sum" }\nsmall_straight = { faces = [1, 2, 3] }\n'
        "three_of_a_kind = { face = 3 }"
    )
    assert rules.name == "house"
    assert rules.extra_yahtzee is None
    assert rules.upper_bonus.threshold == 63
    assert rules.upper_bonus.points == 50
    assert [box.name for box in rules.boxes[-2:]] == ["yahtzee", "two_pairs"]
    assert rules.box("fh").groups == (3, 2)
    assert rules.box("fh").points == "sum"
    assert rules.box("ss").run is None
    assert rules.box("ss").points == 30
    assert rules.box("3k").groups == ()
    assert rules.box("3k").points is None


def test_extends_is_relative_to_the_file():
    Path("club").mkdir()
    house('extends = "yatzy"\nrolls = 4', "club/base.toml")
    assert house('extends = "base.toml"', "club/ours.toml").rolls == 4


def test_a_new_order_drops_an_inherited_opening_total():
    assert house('extends = "yacht-max-score"\norder = "free"') == Rules.load("yacht")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_files_from_notepad(encoding):
    Path("k.toml").write_bytes('extends = "kniffel"\r\nname = "Jürgen"\r\n'.encode(encoding))
    assert Rules.load("k.toml").name == "Jürgen"


@pytest.mark.parametrize("name", Rules.presets())
def test_presets_survive_toml_and_pickle(name):
    rules = Rules.load(name)
    assert Rules.from_toml(rules.to_toml()).boxes == rules.boxes
    assert Rules.from_toml(rules.to_toml()) == rules
    assert pickle.loads(pickle.dumps(rules)).name == name


@given(small_rules() | column_rules())
def test_any_rules_survive_toml(rules):
    assert Rules.from_toml(rules.to_toml()) == rules


def test_no_break_spaces_are_spaces():
    assert house('extends =\xa0"yatzy"') == Rules.load("yatzy")


def test_awkward_names_survive_toml():
    rules = Rules({"name": 'a "b" \\ é', "boxes": {'två "par"': {"points": 3, "label": "=1+1"}}})
    again = Rules.from_toml(rules.to_toml())
    assert again.name == rules.name
    assert again.boxes == rules.boxes


def test_the_fingerprint_follows_meaning_and_never_changes():
    assert Rules.load("yahtzee").fingerprint == "d7e4c682127abd479afe0c03"
    renamed = house('extends = "yahtzee"\nname = "X"\nboxes.chance.label = "Luck"')
    assert renamed.fingerprint == Rules.load("yahtzee").fingerprint
    assert len({Rules.load(name).fingerprint for name in Rules.presets()}) == 19


def test_a_format_1_rule_file_opens():
    rules = Rules.load(FIXTURES / "rules-1.toml")
    assert rules.name == "Friday night"
    assert rules.wild == 1
    assert rules.lower_opens_at == 30
    assert rules.box("2p").label == "Double"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("uper_bonus.points = 50", "'uper_bonus' is not a setting. Did you mean upper_bonus"),
        ("boxes.chance.pionts = 5", "boxes.chance.pionts.*points"),
        ("[upper_bonus]\nrolls = 4", "Move rolls above"),
        ("dice = 9", "dice can't be 9. Give a whole number from 1 to 6"),
        ("dice = true", "dice can't be true"),
        ('rolls = "3"', "rolls can't be '3'"),
        ("rolls = 0", "rolls can't be 0"),
        ("format = 2", "newer"),
        ('order = "any"', "top-down"),
        ("boxes = 3", "boxes can't be 3"),
        ("boxes.chance = true", "boxes.chance can't be"),
        ("boxes.chanse = false", "Did you mean chance"),
        ("boxes.Chance = { points = 1 }", "reads the same"),
        ("boxes.21 = { points = 1 }", "no letter"),
        ("boxes.chance.points = -1", "boxes.chance.points"),
        ('boxes.chance.label = "a\\u001b[2J"', "one line of text"),
        ("boxes.big = { groups = [6], points = 1 }", "boxes.big needs 6 dice"),
        ("dice = 4", "full_house needs 5 dice"),
        ("boxes.odd = { run = 3, groups = [2], points = 1 }", "at most one pattern"),
        ("boxes.odd = { run = 3 }", "no points"),
        ("boxes.odd = { groups = [], points = 1 }", "boxes.odd.groups"),
        ("boxes.ones.points = 3", "Remove its points"),
        ('boxes.chance.points = "matched"', "no pattern"),
        ("boxes.chance.same_face = true", "same_face"),
        ("boxes.yahtzee = false", "extra_yahtzee.box is 'yahtzee'"),
        ('extra_yahtzee.box = "sixes"', "not a lower box"),
        ("lower_opens_at = 30", "upper-first"),
        ("upper_bonus.threshold = 106", "at most 105"),
        ("[boxes", "line 2"),
        ("name = “Ours”", "straight quotes"),
        ("".join(f"boxes.x{n}.points = 1\n" for n in range(12)), "limit is 24"),
    ],
)
def test_bad_rules_name_the_file_the_key_and_the_remedy(text, message):
    with pytest.raises(InputError, match=f"^house.toml: .*{message}"):
        house(f'extends = "yahtzee"\n{text}\n')


def test_a_cycle_is_refused():
    Path("b.toml").write_text('extends = "house.toml"')
    with pytest.raises(InputError, match=r"house\.toml.*b\.toml.*cycle"):
        house('extends = "b.toml"')


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "boxes is empty"), (b"\x89PNG\0\0\x81", "not a text file"), (b"#" * 2_000_001, "limit")],
    ids=["empty", "binary", "huge"],
)
def test_files_that_are_not_rules(content, message):
    Path("x.toml").write_bytes(content)
    with pytest.raises(InputError, match=message):
        Rules.load("x.toml")


@pytest.mark.parametrize(("source", "message"), [("yahtze", "mean yahtzee"), (".", "Can't read")])
def test_unknown_rules(source, message):
    with pytest.raises(InputError, match=message):
        Rules.load(source)


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("boxes.ful_house.points=30", "full_house"),
        ("boxes.fh.points=30", "full_house"),
        ("boxes.yatzy.points=60", "yahtzee"),
        ("boxes.ful_house={groups=[3,2],points=30}", "full_house"),
    ],
)
def test_a_misspelt_box_gets_one_warning_that_names_the_box(yacht, client, line, meant):
    assert yacht("score 11666 --set", line).err.count(f"write boxes.{meant}") == 1
    query = urlencode({"rules": Rules.load().with_settings([line]).to_toml()})
    assert f"write boxes.{meant}" in client.send(f"/rules?{query}").text


def test_boxes_that_are_meant_get_no_warning():
    added = [
        "boxes.chance_2.points=sum",
        "boxes.choice.points=sum",
        "boxes.evens={faces=[2,4,6],points=9}",
    ]
    for rules in (*map(Rules.load, Rules.presets()), Rules.load().with_settings(added)):
        assert rules.warnings == []


def test_changed_rules_are_named_by_the_settings_that_apply():
    lines = ["upper_bonus.threshold=60", "rolls=4", "upper_bonus.threshold = 55"]
    assert (
        Rules.load("yatzy")
        .with_settings(lines)
        .title.endswith("with rolls=4, upper_bonus.threshold = 55")
    )


def test_limits_are_as_stated_and_named():
    Path("0.toml").write_text("boxes.chance.points = 'sum'")
    for number in range(1, 22):
        Path(f"{number}.toml").write_text(f"extends = '{number - 1}.toml'")
    assert Rules.load("20.toml").boxes
    with pytest.raises(InputError, match="over 21 files"):
        Rules.load("21.toml")
    with pytest.raises(InputError, match="up to 100"):
        Rules({"boxes": {"odd": {"faces": [[1]] * 101, "points": 1}}})


@pytest.mark.parametrize("name", Rules.presets())
def test_no_preset_has_a_box_that_looks_like_a_slip(name):
    """Presets are not searched for slips when they are loaded."""
    assert Rules.from_toml(Rules.load(name).to_toml()).warnings == []


@pytest.mark.parametrize("key", ["straight.served", "full_house.plus", "straight.run"])
def test_false_removes_any_key_of_a_box_that_is_off_by_default(key):
    box, _, field = key.partition(".")
    yamb = Rules.load("yamb")
    assert getattr(yamb.box(box), field)
    assert not getattr(yamb.with_settings([f"boxes.{key}=false"]).box(box), field)


def test_false_removes_a_columns_order():
    changed = Rules.load("yamb").with_settings(["columns.down.order=false"])
    assert changed.columns[0].order is None


@pytest.mark.parametrize("extra", ["plus", "served"])
def test_the_limit_on_a_box_counts_all_that_it_pays_but_spares_a_stored_game(extra):
    toml = f"boxes.chance = {{ points = 10000, {extra} = 10000 }}"
    with pytest.raises(InputError, match=f"points and {extra} that make over 10000"):
        Rules.from_toml(toml)
    assert Game.from_record(f"yacht record 1\n| {toml}\nplayers: Ann\n").rules.box("chance")


def test_a_key_may_name_a_box_by_an_alias():
    def yamb(*boxes):
        rest = [box.name for box in Rules.load("yamb").boxes[1:-1]]
        order = [[boxes[0], *rest], [boxes[1]]]
        changes = {"columns": {"free": {"order": order}}, "difference": {"times": boxes[0]}}
        return Rules({"extends": "yamb", **changes})

    assert yamb("aces", "Jamb") == yamb("ones", "yamb")
