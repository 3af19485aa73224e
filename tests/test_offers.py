"""The app offers only what works. `test_offline.py` asks the same of a phone."""

from urllib.parse import urlencode

import pytest
from hypothesis import example, given, settings

from games import FIVE_DICE, column_rules, small_rules
from offered import start_everything
from serving import text_of
from yacht_solver import Rules
from yacht_web import assets


@pytest.mark.slow
@pytest.mark.parametrize("name", Rules.presets())
def test_everything_that_is_offered_starts(client, phone, name):
    page, rules = phone(f"{client.url}/rules"), Rules.load(name)
    offered = start_everything(page, "/", assets.ADDRESS, rules)
    wanted = {"Beginner", "Keen", "expected", "win", "target", "best", "practice"}
    assert offered > wanted or name == "maxi-yatzy-saved"
    assert "guide" in offered or name not in FIVE_DICE


def test_what_is_left_out_says_why_in_a_players_words(client):
    said = text_of(client.send("/play?rules=triple-yahtzee"))
    assert "Triple Yahtzee has too many choices for a one-page guide" in said
    assert "Studious" not in said
    assert "triple-yahtzee" not in said
    old_link = client.send("/guide?rules=yamb", Accept_Language="hr")
    assert old_link.status == 200
    assert "Ove igre imaju vodič" in text_of(old_link)


@settings(max_examples=25)
@given(rules=small_rules() | column_rules())
@example(rules=Rules({"extends": "maxi-yatzy-saved", "boxes": {b: {"points": 1} for b in "abcd"}}))
def test_any_rules_know_what_they_can_do(client, rules):
    for screen in ("play", "rules"):
        reply = client.send(f"/{screen}?{urlencode({'rules': rules.to_toml()})}")
        assert reply.status == 200, text_of(reply)
