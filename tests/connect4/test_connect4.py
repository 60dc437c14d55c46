"""Connect Four's rules, its budget, and the library's games on it."""

import copy
import io
import math
import pickle
import random
import re
import sys
from dataclasses import dataclass

import numpy as np
import pytest

import ttt
from ttt import IllegalMove, Perfect, Random, draw, match, play_game
from ttt._support.errors import UserError
from ttt.commands.play import command
from ttt.connect4 import LINES, C4Agent, C4State, OutOfBudget, budget, positions_left


class Left(C4Agent):
    def getMove(self, state):
        return 0


@pytest.mark.parametrize("games", [100, pytest.param(10_000, marks=pytest.mark.slow)])
def test_the_rules_agree_with_openspiel(games):
    game, rng = pytest.importorskip("pyspiel").load_game("connect_four"), random.Random(0)
    winners = set()
    for _ in range(games):
        ours, theirs = C4State(), game.new_initial_state()
        while not theirs.is_terminal():
            assert (ours.is_over, ours.winner) == (False, None)
            assert list(ours.moves) == theirs.legal_actions()
            assert ours.turn == "XO"[theirs.current_player()]
            ours = ours.play(move := rng.choice(ours.moves))
            theirs.apply_action(move)
        assert ours.is_over and ours == C4State(str(theirs))
        assert ours.winner == {1: "X", 0: None, -1: "O"}[theirs.player_return(0)]
        winners.add(ours.winner)
    assert games < 10_000 or winners == {"X", "O", None}


@pytest.mark.parametrize("seed", range(10))
def test_every_view_of_a_position_agrees(seed):
    game = play_game(Random("X", seed), Random("O", seed + 99), start=C4State())
    for count, state in enumerate(game.states):
        columns = "".join(map(str, game.moves[:count]))
        copies = [C4State(columns), C4State(str(state)), eval(repr(state)), copy.deepcopy(state)]
        for same in [*copies, pickle.loads(pickle.dumps(state))]:
            assert {same} == {state}
            assert (same.turn, same.moves, same.winner) == (state.turn, state.moves, state.winner)
        assert state.lines() == tuple("".join(state[at] for at in line) for line in LINES)
        assert all(state.play(move)[state.square(move)] == state.turn for move in state.moves)
    assert [state[at] for at in state.winning_line] == [game.winner] * 4
    assert len(set(LINES)) == 69


def test_a_state_never_changes():
    with pytest.raises(AttributeError, match="never changes"):
        C4State().turn = "O"
    with pytest.raises(AttributeError):
        C4State().board = ""


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("337", "X played 7, which is not a column from 0 to 6"),
        ("0000000", "X played 0, a column that is full"),
        ("01010101", "after the game was over"),
        ("X______ _O_____", r"nothing holds up \(4, 0\)"),
        ("XX_____", "2 X and 0 O"),
        ("XO_", "3 squares, not 42"),
        ("3a", "holds '3'"),
        ("OOO____ XXXX__O", "O moved after X had won"),
    ],
)
def test_a_bad_position_says_what_is_wrong(text, fault):
    with pytest.raises(ValueError, match=fault):
        C4State(text)


@pytest.mark.parametrize("move", [None, "3", -1, 2.5, (5, 3), [3], np.array([3, 4])])
def test_nonsense_is_no_move(move):
    for ask in (C4State().play, C4State().square):
        with pytest.raises(IllegalMove, match="not a column"):
            ask(move)


def test_a_budget_allows_exactly_its_positions_and_an_inner_one_no_more():
    state = C4State()
    with budget(3) as outer:
        state.play(np.int64(0))
        with budget(100) as inner:
            assert positions_left() == 2
            state.play(0).play(0)
            with pytest.raises(OutOfBudget):
                state.play(0)
        with pytest.raises(OutOfBudget):
            state.play(0)
    assert (outer.used, inner.used, positions_left()) == (3, 2, math.inf)


def test_a_match_knows_its_agents_game_and_names_who_erred():
    assert match(Left("X"), Random("O"), 1, start=C4State("010101")).x_wins == 1
    assert play_game(Random("X"), Left("O"), start=C4State("1010102")).moves == (0,)
    with pytest.raises(IllegalMove, match=r"Left \(X\) played 0, a column that is full"):
        match(Left("X"), Left("O"))
    with pytest.raises(TypeError, match="start is a position"):
        match(Left("X"), Left("O"), start=C4State)


def test_a_game_needs_only_the_five_names_of_a_state():
    @dataclass
    class Nim:
        sticks: int
        turn: str = "X"
        moves = property(lambda self: [1] * bool(self.sticks))
        is_over = property(lambda self: not self.sticks)
        winner = property(lambda self: None if self.sticks else self.turn)

        def play(self, move):
            return Nim(self.sticks - move, "XO"[self.turn == "X"])

    game = play_game(Random("X"), Random("O"), start=Nim(3))
    assert (game.moves, game.winner, game._repr_html_()[-14:]) == ((1, 1, 1), "O", "<p>O wins.</p>")


@pytest.mark.parametrize(
    "ask",
    [
        lambda: ttt.analyze(Left),
        lambda: ttt.analyze(Left("O")),
        lambda: match(Perfect("X"), Left("O")),
    ],
)
def test_what_needs_every_position_says_so(ask):
    with pytest.raises(UserError, match="table of every position"):
        ask()


def test_the_board_the_replay_and_show_take_it():
    board = ttt.play(Left, menu=True)
    assert board.menu.options == ("Left", "Random", "Greedy", "Careful", "Sampler")
    for _ in range(4):
        board.grid.squares[0, 3].click()
    assert (board.game.state, board.game.status) == (C4State("3030303"), "You win!")
    replay = ttt.replay(board.game.states[1:])
    replay.go(99)
    assert replay.moves == [3, 0, 3, 0, 3, 0, 3] and "X wins." in replay.status.value
    assert "O _ _ X _ _ _" in repr(ttt.show(board.game.state))
    assert "table of every" in ttt.play("minimax", start=C4State("3")).message.value


def test_a_game_in_the_terminal(monkeypatch, capsys, tmp_path):
    code = "import ttt\nclass Left(ttt.Agent):\n    def getMove(self, state): return 0"
    (tmp_path / "mine.py").write_text(code)
    monkeypatch.setattr(sys, "stdin", io.StringIO("x\n9\nv\n1 1\n3\n3\n3\n3\nq\n"))
    monkeypatch.setattr(sys, "path", list(sys.path))
    command("Left", tmp_path / "mine.py", connect4=True)
    printed = capsys.readouterr().out
    for words in ("You played 9, which is not a column", "too big", "Left plays 0.", "You win!"):
        assert words in printed
    assert printed.count("*X*") == 4


def test_a_picture_numbers_the_columns_of_this_game_only():
    def texts(state):
        return re.findall(r">(\w+)</text>", draw.svg(draw.Picture(state.board)))

    assert texts(C4State("33")) == list("0123456")
    assert texts(ttt.TTTState()) == []
