"""Our states and games beside OpenSpiel's, and the cost of `import ttt`."""

import random
import subprocess
import sys
import timeit
from collections.abc import Callable
from typing import Any

import pyspiel

from ttt import Random, TTTState, match
from ttt.connect4 import C4State
from ttt.connect4.state import _completing

GAMES = 50_000
GAME = pyspiel.load_game("tic_tac_toe")
UTILITY = {"X": 1, "O": -1, None: 0}


def our_minimax(state: TTTState) -> float:
    if state.is_over:
        return UTILITY[state.winner]
    best = max if state.turn == "X" else min
    return best([our_minimax(state.play(move)) for move in state.moves])


def their_minimax(state: Any) -> float:
    if state.is_terminal():
        return state.player_return(0)  # type: ignore[no-any-return]
    best = max if state.current_player() == 0 else min
    return best([their_minimax(state.child(action)) for action in state.legal_actions()])


def our_walk(state: C4State, depth: int) -> int:
    if state.is_over or depth == 0:
        return 1
    return sum([our_walk(state.play(move), depth - 1) for move in state.moves])


def their_walk(state: Any, depth: int) -> int:
    if state.is_terminal() or depth == 0:
        return 1
    return sum([their_walk(state.child(action), depth - 1) for action in state.legal_actions()])


def connect_four(columns: str) -> bool:
    """Walk six moves deep from a position. Each of our walks starts with an empty cache."""
    ours, theirs = C4State(columns), pyspiel.load_game("connect_four").new_initial_state()
    for column in columns:
        theirs.apply_action(int(column))
    lines = our_walk(ours, 6)
    assert lines == their_walk(theirs, 6)
    our_time, their_time = fastest(lambda: our_walk(ours, 6), lambda: their_walk(theirs, 6))
    print(
        f"Connect Four, {lines:,} lines after {len(columns)} moves: {our_time:.3f} s, "
        f"OpenSpiel {their_time:.3f} s: {their_time / our_time:.2f}x (target 1x)"
    )
    return our_time <= their_time


def their_games() -> None:
    rng = random.Random(0)
    for _ in range(GAMES):
        state = GAME.new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
        state.returns()


def fastest(ours: Callable[[], object], theirs: Callable[[], object]) -> tuple[float, float]:
    """Each one's best time. They take turns, so a machine whose speed drifts slows both alike."""
    rounds = [
        [timeit.timeit(work, _completing.cache_clear, number=1) for work in (ours, theirs)]
        for _ in range(10)
    ]
    our_time, their_time = map(min, zip(*rounds, strict=True))
    return our_time, their_time


def import_seconds() -> float:
    code = "import numpy, time; t = time.perf_counter(); import ttt; print(time.perf_counter() - t)"
    return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5))


def main() -> bool:
    ours, theirs = fastest(
        lambda: our_minimax(TTTState()), lambda: their_minimax(GAME.new_initial_state())
    )
    print(f"Minimax: {ours:.3f} s, OpenSpiel {theirs:.3f} s: {theirs / ours:.1f}x (target 3x)")
    times = fastest(lambda: match(Random("X", 0), Random("O", 1), GAMES), their_games)
    our_rate, their_rate = (GAMES / seconds for seconds in times)
    print(
        f"Random games a second: {our_rate:,.0f}, OpenSpiel {their_rate:,.0f}: "
        f"{our_rate / their_rate:.2f}x (target 1x)"
    )
    walks = [connect_four(columns) for columns in ("", "33322445610605")]
    seconds = import_seconds()
    print(f"import ttt after NumPy: {seconds:.3f} s (target under 0.1 s)")
    return theirs >= 3 * ours and our_rate >= their_rate and all(walks) and seconds < 0.1


if __name__ == "__main__":
    sys.exit(not main())
