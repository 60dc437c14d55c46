"""The widget that grows a student's search tree."""

import random
from collections.abc import Callable
from functools import partial
from html import escape

from ttt.mcts.node import Node, nodes
from ttt.mcts.pictures import show
from ttt.state import State
from ttt.ui import parts
from ttt.ui.live import AgentError, attempt

Simulation = Callable[[Node, float, random.Random], object]
LEGEND = (
    "Thick lines mark the latest simulation. Each mean is for the player who just moved. "
    "“Hidden” counts the nodes below a node that there is no room to draw."
)


class GrowingTree(parts.Card):
    """The tree, what the latest simulation did, and buttons to run more."""

    def __init__(self, run_simulation: Simulation, state: State, c: float) -> None:
        self.run_simulation, self.c, self.rng = run_simulation, c, random.Random(random.random())
        self.root, self.count = Node(state), 0
        self.story, self.picture = parts.text("ttt-story"), parts.text("ttt-search-tree")
        self.message = parts.text("ttt-message")
        buttons = parts.row(
            parts.button("Run 1 simulation", partial(self.run, 1)).add_class("ttt-primary"),
            *(parts.button(f"Run {times}", partial(self.run, times)) for times in (10, 100)),
            parts.button("Start again", self.reset),
        )
        legend = parts.text("ttt-legend", LEGEND)
        super().__init__([buttons, self.story, self.message, self.picture, legend])
        self.reset()

    def __repr__(self) -> str:
        return "A search tree. To see it, run this cell in JupyterLab."

    def reset(self) -> None:
        """Go back to a tree that is only a root."""
        self.root, self.count, self.message.value = Node(self.root.state), 0, ""
        self._show(f"{self.root.state.turn} is to move. The tree is only its root.", [])

    def run(self, times: int) -> None:
        """Run some simulations, or show what stopped them."""
        printed: list[str] = []
        fault = None
        try:
            attempt(partial(self._grow, times), "Your simulation", on_print=printed.append)
        except AgentError as error:
            fault = error
        self.message.value = parts.error_html(fault, "".join(printed))

    def _grow(self, times: int) -> None:
        for _ in range(times - 1):
            self.run_simulation(self.root, self.c, self.rng)
            self.count += 1
        before, total = {node: node.visits for node in nodes(self.root)}, self.root.total
        self.run_simulation(self.root, self.c, self.rng)
        self.count += 1
        path = [node for node in nodes(self.root) if node.visits != before.get(node)]
        moves = [(move, n) for node in path for move, n in node.children.items() if n in path]
        old = " then ".join(str(move) for move, node in moves if node in before)
        new = " and ".join(str(move) for move, node in moves if node not in before)
        reward = total - self.root.total
        self._show(
            f"Selection {f'followed {old}' if old else 'stopped at the root'}. "
            f"Expansion added {new or 'nothing'}. "
            f"The reward was {f'{reward:+g}' if reward else 0} for {self.root.state.turn}.",
            path,
        )

    def _show(self, story: str, path: list[Node]) -> None:
        heading = f"Simulation {self.count:,}." if self.count else "No simulations yet."
        self.story.value = f'<div role="status"><b>{heading}</b> {escape(story)}</div>'
        self.picture.value = show(self.root, path).html
