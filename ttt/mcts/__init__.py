"""The toolkit of the lesson on Monte Carlo tree search: `from ttt import mcts`."""

from collections.abc import Callable
from typing import Any

from ttt._support.errors import UserError
from ttt.mcts.node import Node
from ttt.mcts.pictures import show
from ttt.mcts.plots import mistakes, plot_mistakes
from ttt.state import State

__all__ = ["Node", "mistakes", "plot_mistakes", "show", "watch"]


def watch(run_simulation: Callable[..., object], state: State, c: float = 2**0.5) -> Any:
    """A tree that starts at `state`, and grows by calls of `run_simulation(root, c, rng)`."""
    from ttt.mcts.widget import GrowingTree

    if not callable(run_simulation) or not getattr(state, "moves", ()):
        raise UserError("mcts.watch takes your run_simulation, then a state with a move to make.")
    return GrowingTree(run_simulation, state, c)
