"""A search tree as a picture, with each node's visits and mean."""

from collections.abc import Collection
from html import escape

from ttt import draw
from ttt._support.errors import UserError
from ttt._support.notice import Shown
from ttt._support.text import plural, signed
from ttt.mcts.node import Node, nodes
from ttt.state import TTTState
from ttt.symmetry import INDEX

WIDTH, MARGIN, ROW, MAX_IN_ROW = 640, 52, 130, 9


def show(root: Node, path: Collection[Node] = ()) -> Shown:
    """A tree, with thick lines along `path`. A crowded row shows one node's children only."""
    if not isinstance(root, Node):
        raise UserError(f"mcts.show draws a Node, not a {type(root).__name__}.")
    parts: list[str] = []
    lines: list[str] = []
    row: list[tuple[object, Node, float]] = [("root", root, 0)]  # move, node, its parent's x
    while row:
        y, step = 8 + ROW * len(lines), (WIDTH - MARGIN) / len(row)
        xs = {node: MARGIN + step * (index + 0.5) for index, (_, node, _) in enumerate(row)}
        opened = list(xs)
        if sum(len(node.children) for node in opened) > MAX_IN_ROW:
            opened = [max(opened, key=lambda node: (node in path, node.visits))]
        mover = escape(row[0][1].mover)
        parts.append(f'<text x="26" y="{y + 78}">mean</text>')
        parts.append(f'<text x="26" y="{y + 91}">for {mover}</text>')
        for move, node, above in row:
            if node is not root:
                pen = f'"{draw.INK}" stroke-width="4"' if node in path else '"#64748b"'
                # Straight down from the parent first, to pass below its neighbours' labels.
                edge = f"M{above} {y - 46}V{y - 31}L{xs[node]} {y}"
                parts.append(f'<path d="{edge}" fill="none" stroke={pen}/>')
            shapes = _node(move, node, folded=node not in opened)
            parts.append(f'<g transform="translate({xs[node]} {y})">{shapes}</g>')
        told = (f"{m}: {plural(n.visits, 'visit')}, mean {signed(n.mean)}" for m, n, _ in row)
        lines.append(f"Depth {len(lines)}, means for {mover}. {'; '.join(told)}.")
        row = [(m, n.children[m], xs[n]) for n in opened for m in sorted(n.children, key=str)]
    document = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{ROW * len(lines) - 16}" '
        f'font-family="Arial,sans-serif" font-size="12" text-anchor="middle" fill="{draw.INK}">'
        f'<rect width="100%" height="100%" rx="8" fill="#f1f5f9"/>{"".join(parts)}</svg>'
    )
    description = "\n".join(["A search tree.", *lines])
    return Shown(draw.image(document, description), description)


def _node(move: object, node: Node, folded: bool) -> str:
    """A board over its numbers. In any other game, the move stands in place of the board."""
    if isinstance(node.state, TTTState):
        last = INDEX.get(move) if isinstance(move, tuple) else None
        board = draw.shapes(draw.Picture(node.state.board, last=last))
        shapes = f'<g transform="translate(-26) scale(.42)">{board}</g>'
    else:
        shapes = '<rect x="-26" width="52" height="52" rx="6" fill="#fff" stroke="#64748b"/>'
        shapes += f'<text y="31" font-size="16">{escape(str(move))}</text>'
    shapes += f'<text y="66">{plural(node.visits, "visit")}</text>'
    shapes += f'<text y="81" font-weight="bold">{signed(node.mean)}</text>'
    if folded and node.children:
        shapes += f'<text y="95" font-size="10">{len(nodes(node)) - 1:,} hidden</text>'
    return shapes
