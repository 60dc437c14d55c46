"""The picture of a tree, the widget that grows one, and the plot of mistakes."""

import random
import re
from base64 import b64decode
from xml.etree import ElementTree

import pytest

import ttt
from autograder.paths import SOLUTIONS
from ttt import TTTState, mcts
from ttt._support.errors import UserError
from ttt.mcts.node import nodes


@pytest.fixture(scope="module")
def lesson():
    return ttt.load(SOLUTIONS / "09_mcts.py")


def texts(shown):
    svg = ElementTree.fromstring(b64decode(re.search('base64,([^"]+)', shown.html)[1]))
    return [element.text for element in svg.iter("{http://www.w3.org/2000/svg}text")]


def test_every_node_is_drawn_or_counted_as_hidden(lesson):
    for simulations in (0, 1, 9, 30, 500):
        root = lesson.MCTS("X", 1, simulations).search(TTTState())
        written = texts(mcts.show(root))
        hidden = sum(int(text.split()[0]) for text in written if text.endswith("hidden"))
        assert sum("visit" in text for text in written) + hidden == len(nodes(root))


def test_another_games_moves_stay_text(lesson):
    root = mcts.Node(lesson.Nim(2), 2, -1, {"<b>": mcts.Node(lesson.Nim(1, "O"), 2, 1)})
    shown = mcts.show(root)
    assert "<b>" in texts(shown) and "<b>" not in shown.html
    assert "Depth 1, means for X. <b>: 2 visits, mean +0.50." in shown.text


def test_a_mean_that_rounds_to_zero_is_not_shown_as_negative(lesson):
    root = mcts.Node(lesson.Nim(2), 1000, -1, {1: mcts.Node(lesson.Nim(1, "O"), 2, -1)})
    shown = mcts.show(root)
    assert {"+0.00", "−0.50"} <= set(texts(shown))
    assert "mean +0.00" in shown.text and "mean −0.50" in shown.text


def test_the_widget_tells_what_each_simulation_did(lesson):
    widget = mcts.watch(lesson.run_simulation, lesson.Nim(1))
    widget.run(1)
    assert "stopped at the root. Expansion added 1. The reward was +1 for X." in widget.story.value
    widget.run(10)
    assert "Simulation 11.</b> Selection followed 1. Expansion added nothing" in widget.story.value
    widget.reset()
    assert (widget.root.visits, widget.root.children) == (0, {})


def test_a_seed_repeats_the_widgets_tree(lesson):
    pictures = []
    for _ in range(2):
        random.seed(1)
        widget = mcts.watch(lesson.run_simulation, TTTState())
        widget.run(20)
        pictures.append(widget.picture.value)
    assert pictures[0] == pictures[1]


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (lambda root, c, rng: 1 / 0, "ZeroDivisionError"),
        (lambda root, c, rng: root.children.update({(0, 0): root}), "RecursionError"),
        (lambda root, c, rng: root.children.update({(0, 0): root.state}), "AttributeError"),
    ],
)
def test_the_widget_shows_a_students_error_and_recovers(run, message):
    widget = mcts.watch(run, TTTState())
    widget.run(1)
    assert message in widget.message.value
    widget.reset()
    assert not widget.message.value


def test_mistakes_asks_once_about_each_of_627_positions():
    asked = []

    class First(ttt.Agent):
        def getMove(self, state):
            asked.append(state)
            return state.moves[0]

    assert set(mcts.mistakes(First)) == set(asked) & set(ttt.analyze(First).mistakes) != set()
    assert len({state.canonical()[0] for state in asked[:627]}) == 627
    assert mcts.mistakes(ttt.Perfect) == []


def test_the_plot_comes_with_its_numbers():
    shown = mcts.plot_mistakes({"<a> $^$": {100: [1, 2], 10: [8, 9]}, "b": {10: [3]}})
    rows = [line.split() for line in shown.text.splitlines()]
    assert rows == [["simulations", "10", "100"], ["<a>", "$^$", "8.5", "1.5"], ["b", "3.0"]]
    assert "<a>" not in shown.html


@pytest.mark.parametrize(
    "call",
    [
        lambda: mcts.show(TTTState()),
        lambda: mcts.watch(TTTState(), print),
        lambda: mcts.watch(print, TTTState("XXX OO_ ___")),
        *(lambda x=x: mcts.plot_mistakes(x) for x in ({}, [1], {"a": {1: 2}}, {"a": {0: [2]}})),
    ],
)
def test_bad_input_is_explained(call):
    with pytest.raises(UserError):
        call()


def test_a_draws_reward_has_no_sign(lesson):
    widget = mcts.watch(lesson.run_simulation, TTTState("XOX XOO OX_"))
    widget.run(1)
    assert "The reward was 0 for X." in widget.story.value
