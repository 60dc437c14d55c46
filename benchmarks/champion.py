"""How strong lesson 10's reference `Champion` is, and the board's three opponents.

The solved positions here were used neither to tune it nor in its check.
"""

import argparse
import random
import sys
import time
from collections import Counter
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import pyspiel

import ttt
from autograder.checks.registry import find
from autograder.checks.running import judge, probe
from autograder.paths import SOLUTIONS
from ttt.agent import Maker
from ttt.connect4 import BUDGET, C4Agent, C4State, budget
from ttt.connect4.opponents import Careful, Greedy, Sampler
from ttt.connect4.solved import read_solved

LESSON = ttt.load(SOLUTIONS / "10_connect_four.py")
SOLVED = read_solved(Path(__file__).with_name("champion_positions.json"))
KEEPS, WINS, CHECK_SECONDS = 0.92, 0.70, 60  # the targets


class Searcher(C4Agent):
    """The lesson's parts, put together with this evaluation and order, and this budget."""

    def __init__(self, mark: str, evaluate: Any, order: Any, positions: int = BUDGET) -> None:
        super().__init__(mark)
        self.choose = partial(LESSON.best_move, evaluate=evaluate, order=order)
        self.positions = positions

    def getMove(self, state: C4State) -> Any:
        with budget(self.positions):
            return LESSON.deepen(state, self.choose)


def keeps(name: str, make: Maker, count: int) -> float:
    """The share of the solved positions in which an agent keeps the result."""
    states, start = list(SOLVED)[:count], time.process_time()
    share = sum(make(s.turn).getMove(s) in SOLVED[s] for s in states) / len(states)
    seconds = 1000 * (time.process_time() - start) / len(states)
    print(f"{name}: {share:.1%} of {len(states):,} positions, {seconds:.0f} CPU-s for each 1,000")
    return share


def check_seconds(name: str, make: Maker) -> float:
    """How long the lesson's check of this agent takes."""
    check, start = find("c4_champion"), time.process_time()
    report = judge(check, probe(check, [make]), 6)
    seconds = time.process_time() - start
    print(f"The check of {name}: {seconds:.0f} CPU-s, for {report.score:g} of 6 points")
    return seconds


def against_openspiel(seed: int) -> str:
    """One game against OpenSpiel's MCTS bot, with the settings of its own example."""
    game, mark = pyspiel.load_game("connect_four"), "XO"[seed % 2]
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    bot = pyspiel.MCTSBot(game, rollouts, 2, 1000, 1000, True, seed, False)
    champion, ours, theirs = LESSON.Champion(mark), C4State(), game.new_initial_state()
    while not ours.is_over:
        with budget():
            move = champion.getMove(ours) if ours.turn == mark else bot.step(theirs)
        ours = ours.play(move)
        theirs.apply_action(move)
    return "drawn" if ours.winner is None else "won" if ours.winner == mark else "lost"


def ladder(games: int) -> None:
    """Each of the board's opponents against the one below it, from both sides."""
    rungs: list[Any] = [ttt.Random, Greedy, Careful, Sampler, LESSON.Champion]
    for weak, strong in pairwise(rungs):
        as_x = ttt.match(strong("X"), weak("O"), games // 2, seed=1)
        as_o = ttt.match(weak("X"), strong("O"), games // 2, seed=2)
        won, lost = as_x.x_wins + as_o.o_wins, as_x.o_wins + as_o.x_wins
        print(f"{strong.__name__} against {weak.__name__}: won {won} and lost {lost} of {games}")


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=len(SOLVED))
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--others", action="store_true", help="also measure the other agents")
    options = parser.parse_args()
    random.seed(0)
    share = keeps("Champion", LESSON.Champion, options.positions)
    results = Counter(map(against_openspiel, range(options.games)))
    print(f"Champion against OpenSpiel's MCTS with 1,000 simulations: {dict(results)}")
    plain = partial(Searcher, evaluate=LESSON.evaluate, order=LESSON.ordered_moves)
    checked = {"Champion": LESSON.Champion, "the lesson's parts with the whole budget": plain}
    slowest = max(check_seconds(*pair) for pair in checked.items())
    if options.others:
        best = LESSON.Champion("X")
        others = {
            "No evaluation": (LESSON.no_evaluation, LESSON.ordered_moves),
            "The lesson's parts": (LESSON.evaluate, LESSON.ordered_moves),
            "Champion with the whole budget": (best.judge, best.sensible_moves),
            "Champion with ten times the budget": (best.judge, best.sensible_moves, 10 * BUDGET),
        }
        for name, parts in others.items():
            keeps(name, lambda mark, parts=parts: Searcher(mark, *parts), options.positions)  # type: ignore[misc]
        ladder(options.games)
    return share >= KEEPS and results["won"] >= WINS * options.games and slowest < CHECK_SECONDS


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
