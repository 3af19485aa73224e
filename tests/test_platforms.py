"""What other people's machines and browsers get."""

import json
import re
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.version import Version
from playwright.sync_api import expect

from games import ROOT
from phones import PHONE
from yacht_solver import Game, SavedGame
from yacht_web.offline.runtime import PYODIDE


def required(name, **machine):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    found = (each for each in map(Requirement, project["dependencies"]) if each.name == name)
    return [each.specifier for each in found if not each.marker or each.marker.evaluate(machine)]


@pytest.mark.parametrize(
    ("version", "is_safe"), [("2.4.6", True), ("2.5.2", False), ("2.5.5", False)]
)
def test_windows_gets_no_numpy_that_may_crash(version, is_safe):
    assert all(version in each for each in required("numpy", sys_platform="win32")) == is_safe


@pytest.mark.parametrize(
    ("python", "has_a_wheel"), [("3.13", True), ("3.14", False), ("3.15", False)]
)
def test_an_intel_mac_needs_numba_only_where_it_has_a_wheel(python, has_a_wheel):
    found = required(
        "numba", sys_platform="darwin", platform_machine="x86_64", python_version=python
    )
    assert bool(found) == has_a_wheel
    assert not any("0.63.0" in each for each in found)


def test_the_export_pins_only_final_releases():
    wheels = (ROOT / "web/yacht_web/offline/wheels.txt").read_text(encoding="utf-8")
    versions = [PYODIDE, *re.findall(r"==(\S+)", wheels)]
    assert [each for each in versions if Version(each).is_prerelease] == []


@pytest.mark.parametrize("page", ["docs/systems.md", "web/yacht_web/templates/base.html"])
def test_the_oldest_browsers_that_are_stated_are_those_that_are_checked(page):
    checked = json.loads((ROOT / "package.json").read_bytes())["browserslist"]
    oldest = dict(each.split(" >= ") for each in checked)
    assert oldest["ios_saf"] == oldest["safari"]
    assert oldest["edge"] == oldest["chrome"]
    stated = "iOS or Safari {safari}, Chrome or Edge {chrome}, Firefox {firefox}".format(**oldest)
    assert stated in (ROOT / page).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "age",
    [
        "",
        "delete Array.prototype.toReversed",
        "CSS.supports = () => false",
        "FormData = class extends FormData { constructor(form) { super(form); } }",
    ],
)
def test_a_browser_that_is_too_old_is_told_so_and_gets_no_dead_pad(client, browser, age):
    saved = SavedGame(Game("yahtzee", ["Ann"], keeping="scores"))
    with browser.new_context(**PHONE) as context:
        context.add_init_script(age)
        (page := context.new_page()).goto(f"{client.url}/games/{saved.id}")
        expect(page.get_by_text("This browser is too old")).to_be_visible(visible=bool(age))
        expect(page.locator("#card")).to_be_visible(visible=not age)
