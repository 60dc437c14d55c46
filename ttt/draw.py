"""Pure functions from plain data to pictures of boards.

Every picture brings its own background, so it reads the same in light and dark themes.
"""

from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from itertools import pairwise, zip_longest

from ttt.symmetry import lines

X_COLOUR, O_COLOUR, INK = "#0b62c4", "#c2410c", "#1f2937"
PLAIN, LAST, PLAYED, RIGHT = "#ffffff", "#fef3c7", "#fecaca", "#bbf7d0"
STRIKE = f'stroke="{INK}" stroke-width="3" stroke-linecap="round"'
LETTERS = f'font-family="Arial,sans-serif" fill="{INK}"'
GRIDS = {9: (3, 3, 3), 42: (6, 7, 4)}  # by number of squares: height, width and length of a line


@dataclass(frozen=True)
class Picture:
    """A board with notes on it. Squares are numbered from 0 in reading order."""

    board: str
    caption: str = ""
    played: tuple[int, ...] = ()  # red, and labelled "played"
    right: tuple[int, ...] = ()  # green, and labelled "right"
    labels: tuple[str, ...] = ()  # a short text for each square, such as its value
    last: int | None = None  # the latest move

    def note(self, square: int) -> str:
        """The text to write on a square."""
        if self.labels and self.labels[square]:
            return self.labels[square]
        return "played" if square in self.played else "right" if square in self.right else ""


def shapes(picture: Picture) -> str:
    """The SVG elements of a board: 40 units for each square, and 2 around the edge."""
    height, width, length = GRIDS[len(picture.board)]
    parts = [f'<rect width="{4 + 40 * width}" height="{4 + 40 * height}" rx="6" fill="#64748b"/>']
    for square in range(height * width):
        x, y = 22 + 40 * (square % width), 22 + 40 * (square // width)
        parts.append(f'<g transform="translate({x} {y})">{_square(picture, square)}</g>')
    for col in range(width) if width > height else ():  # in Connect Four, a move is a column
        parts.append(f'<text x="{5 + 40 * col}" y="13" font-size="11" {LETTERS}>{col}</text>')
    for line in lines(height, width, length):
        if {picture.board[width * row + col] for row, col in line} in ({"X"}, {"O"}):
            ends = "L".join(f"{22 + 40 * col} {22 + 40 * row}" for row, col in (line[0], line[-1]))
            parts.append(f'<path d="M{ends}" {STRIKE}/>')
    return "".join(parts)


def _square(picture: Picture, square: int) -> str:
    fill = LAST if square == picture.last else PLAIN
    fill = PLAYED if square in picture.played else RIGHT if square in picture.right else fill
    mark, note = picture.board[square], picture.note(square)
    svg = f'<rect x="-19" y="-19" width="38" height="38" rx="4" fill="{fill}"/>'
    pen = 'fill="none" stroke-width="4.5" stroke-linecap="round"'
    if mark == "X":
        svg += f'<path d="M-9 -9L9 9M9 -9L-9 9" stroke="{X_COLOUR}" {pen}/>'
    elif mark == "O":
        svg += f'<circle r="10" stroke="{O_COLOUR}" {pen}/>'
    if square == picture.last:
        svg += f'<circle cx="14" cy="-14" r="2" fill="{INK}"/>'
    if note:
        y, size = (4, 15 if len(note) < 4 else 11) if mark == "_" else (18, 8)
        place = f'y="{y}" text-anchor="middle"'
        svg += f'<text {place} font-size="{size}" {LETTERS}>{escape(note)}</text>'
    return svg


def svg(picture: Picture, size: int = 124) -> str:
    """A picture as an SVG document. A 3×3 board is `size` pixels wide."""
    height, width = (4 + 40 * squares for squares in GRIDS[len(picture.board)][:2])
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size * width // 124}" '
        f'height="{size * height // 124}" viewBox="0 0 {width} {height}">{shapes(picture)}</svg>'
    )


def image(document: str, description: str) -> str:
    """An SVG document as a self-contained HTML image."""
    data = b64encode(document.encode()).decode()
    return f'<img src="data:image/svg+xml;base64,{data}" alt="{escape(description)}">'


def html(pictures: Iterable[Picture], size: int = 124) -> str:
    """Pictures side by side, each over its caption."""
    figures = "".join(
        f'<div style="display:inline-block;vertical-align:top;margin:4px 12px 4px 0;'
        f"width:{size * (4 + 40 * GRIDS[len(picture.board)][1]) // 124}px;"
        f'text-align:center;font-size:12px;line-height:1.3">'
        f"{image(svg(picture, size), text(picture))}<div>{escape(picture.caption)}</div></div>"
        for picture in pictures
    )
    return f"<div>{figures}</div>"


def text(picture: Picture) -> str:
    """A picture as lines of plain text."""
    board, width = picture.board, GRIDS[len(picture.board)][1]
    rows = [" ".join(board[start : start + width]) for start in range(0, len(board), width)]
    notes = [f"{divmod(i, width)}: {picture.note(i)}" for i in range(len(board)) if picture.note(i)]
    beside = zip_longest(rows, [picture.caption, ", ".join(notes)], fillvalue="")
    return "\n".join(f"{row}   {more}".rstrip() for row, more in beside)


def game(boards: Iterable[str]) -> tuple[Picture, ...]:
    """One picture for each move of a game, given its boards in order."""
    pictures = []
    for before, board in pairwise(["", *boards]):
        changed = [i for i, mark in enumerate(board) if mark != (before[i] if before else "_")]
        if len(changed) == 1:
            square = divmod(changed[0], GRIDS[len(board)][1])
            caption = f"{len(board) - board.count('_')}. {board[changed[0]]} {square}"
            pictures.append(Picture(board, caption, last=changed[0]))
        elif changed:
            pictures.append(Picture(board))
    return tuple(pictures)
