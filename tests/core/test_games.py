import random

import numpy as np
import pytest

from ttt import Agent, Human, IllegalMove, Perfect, Random, Resign, TTTState, match, play_game
from ttt._support import progress_bar


class First(Agent):
    def getMove(self, state):
        return state.moves[0]


def test_a_game_has_its_history():
    played = play_game(First("O"), First("X"))
    assert played.winner == "X"
    assert played.moves == ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (2, 0))
    assert (played.states[0], played.states[-1]) == (TTTState(), TTTState("XOX OXO X__"))


def test_the_record_survives_a_subclass_that_forgets_everything():
    class Forgetful(First):
        def __init__(self, mark):
            self.mark, self.calls = mark, []

        def start_game(self):
            self.calls.append("start")

        def end_game(self, outcome):
            self.calls.append(outcome)

    x, o = Forgetful("X"), Random("O", 1)
    score = match(x, o, games=120)
    record = x.record
    assert (record.wins, record.draws, record.losses) == (score.x_wins, score.draws, score.o_wins)
    assert (o.record.wins, o.record.games) == (record.losses, 120)
    assert x.calls[::2] == ["start"] * 120
    assert record.recent.outcomes == x.calls[1::2][-50:]


def test_resigning_loses():
    class Quitter(Agent):
        def getMove(self, state):
            raise Resign

    quitter = Quitter("O")
    assert play_game(First("X"), quitter).winner == "X"
    assert quitter.record.losses == 1


def test_matches_repeat_from_seeds():
    class Shared(Agent):
        def getMove(self, state):
            return random.choice(state.moves[np.random.randint(len(state.moves)) :])

    def outcomes(x, o, **options):
        match(x, o, 60, **options)
        return x.record.outcomes

    assert outcomes(Random("X", 1), Random("O", 2)) == outcomes(
        Random("X", random.Random(1)), Random("O", np.int64(2))
    )
    runs = [outcomes(Shared("X"), Random("O"), seed=seed) for seed in (5, 5, 6)]
    assert runs[0] == runs[1] != runs[2]


def test_perfect_players_draw():
    assert match(Perfect("X", 1), Perfect("O", 2), 200).draws == 200


def test_only_a_long_match_shows_progress(monkeypatch, capsys):
    monkeypatch.setattr(progress_bar, "PROGRESS_DELAY", 3600)
    match(First("X"), First("O"), 7)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(progress_bar, "PROGRESS_DELAY", -1)
    assert match(First("X"), First("O"), 7).x_wins == 7
    assert "/7" in capsys.readouterr().err
    monkeypatch.setattr(progress_bar, "notebook_shell", object)  # there, stderr is a red box
    match(First("X"), First("O"), 7)
    printed = capsys.readouterr()
    assert "/7" in printed.out and not printed.err


def test_mistakes_in_setting_up_are_named():
    class Centre(Agent):
        def getMove(self, state):
            return (1, 1)

    class NoSuper(First):
        def __init__(self):
            pass

    with pytest.raises(IllegalMove, match=r"Centre \(O\) played \(1, 1\), which X already holds"):
        play_game(Centre("X"), Centre("O"))
    with pytest.raises(ValueError, match="one X and one O"):
        match(First("X"), First("X"))
    with pytest.raises(TypeError, match="is a class"):
        match(First, First("O"))
    with pytest.raises(TypeError, match="super"):
        match(NoSuper(), First("O"))
    with pytest.raises(ValueError, match="mark"):
        First("0")


def test_a_human_is_asked_again(monkeypatch, capsys):
    typed = iter(["", "middle", "3 3", "0 0", "(1, 2)", "resign"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    assert Human("O").getMove(TTTState("X________")) == (1, 2)
    assert "X already holds" in capsys.readouterr().out
    with pytest.raises(Resign):
        Human("X").getMove(TTTState())


def test_a_game_keeps_its_moves_as_pairs_of_ints():
    class Reusing(Agent):
        def getMove(self, state):
            self.move = getattr(self, "move", np.zeros(2, int))
            self.move[:] = state.moves[0]
            return self.move

    played = play_game(Reusing("X"), Reusing("O"))
    assert repr(played.moves) == repr(TTTState().moves[:7])
    assert played.states[-1] is TTTState("XOX OXO X__")
