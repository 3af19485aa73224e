"""An error is an id with arguments until it is shown."""

import pickle

import pytest

from yacht_solver import Game, InputError, Rules, Scorecard

LABELS = {box.name: box.label for box in Rules.load("yahtzee").boxes}


def fault_of(slip):
    with pytest.raises(InputError) as caught:
        slip()
    return caught.value


def test_labels_replace_the_names_of_boxes_but_not_what_was_typed():
    game = Game("yahtzee", ["ones", "{box}"])
    typed = fault_of(lambda: game.find_player("chance")).message.with_labels(LABELS)
    assert str(typed) == "No player is called 'chance'. Choose 'ones' or '{box}'."
    guessed = fault_of(lambda: game.write("ful_hose", 25)).message.with_labels(LABELS)
    assert str(guessed) == "No box is called 'ful_hose'. Did you mean Full House?"


def test_a_place_in_a_file_keeps_the_message_inside_it():
    error = fault_of(lambda: Game.from_record("yacht record 1\nplayers: Ann\nAnn: chance 4"))
    labelled = str(error.message.with_labels(LABELS))
    assert labelled == "line 3: Chance can't hold 4. It takes 0 or 5 to 30."
    assert str(error) == labelled.replace("Chance", "chance")


def test_errors_of_one_kind_share_their_id():
    rules = Rules.load("yahtzee")
    first = fault_of(lambda: Scorecard(rules, {"ones": 6}))
    second = fault_of(lambda: Scorecard(rules, {"yahtzee": 1}))
    assert first.message.id == second.message.id
    assert str(first) != str(second)


def test_an_error_reaches_another_process_whole():
    error = fault_of(lambda: Rules.load("yahtzee").box("{}"))
    copy = pickle.loads(pickle.dumps(error))
    assert str(copy) == str(error)
    assert copy.message.id == error.message.id
