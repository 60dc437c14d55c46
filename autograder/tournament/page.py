"""The page to show in class, which names nobody, and the instructor's key to it."""

import csv
import io
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from autograder.course.spreadsheet import as_text
from autograder.tournament.nicknames import nicknames
from autograder.tournament.ratings import AVERAGE, Rating, rate
from autograder.tournament.running import Game, Tournament
from ttt._support.storage import write_atomically
from ttt._support.text import printable
from ttt.connect4 import BUDGET, C4State
from ttt.ui.grid import stroke
from ttt.ui.parts import STYLE


@dataclass(frozen=True)
class Row:
    """One agent's line in the table. `entry` is its place in the list of entries."""

    entry: int
    nickname: str
    rating: Rating
    wins: int
    draws: int
    losses: int
    forfeits: tuple[str, ...]  # the details of each


def table(tournament: Tournament) -> list[Row]:
    """A row for each agent, the best first."""
    entries, games = tournament.entries, tournament.games
    names = nicknames([one.nickname for one in entries], tournament.teams.roster.people.values())
    ratings = rate(len(entries), [game.result for game in games])
    scores = [Counter[float]() for _ in entries]
    forfeits: list[list[str]] = [[] for _ in entries]
    for game in games:
        x, o, score = game.result
        scores[x][score] += 1
        scores[o][1 - score] += 1
        if game.outcome.reason:
            forfeits[o if score else x].append(game.outcome.details)
    rows = [
        Row(n, names[n], ratings[n], score[1], score[0.5], score[0], tuple(forfeits[n]))
        for n, score in enumerate(scores)
    ]
    return sorted(rows, key=lambda row: -row.rating.value)


def write_page(path: Path, rows: list[Row], games: list[Game]) -> None:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    html = environment.get_template("page.html").render(
        rows=rows,
        names={row.entry: row.nickname for row in rows},
        games=[_steps(game) for game in games],
        low=min(row.rating.value - row.rating.margin for row in rows),
        high=max(row.rating.value + row.rating.margin for row in rows),
        average=AVERAGE,
        budget=BUDGET,
        board_style=STYLE,
    )
    write_atomically(path, html.encode())


def _steps(game: Game) -> dict[str, Any]:
    """A game as the squares that were marked, so that the page needs no rules."""
    state, squares = C4State(), []
    for column in map(int, game.outcome.columns):
        squares.append(7 * state.square(column)[0] + column)
        state = state.play(column)
    return {
        "round": game.round,
        "X": game.x,
        "O": game.o,
        "opening": len(game.opening),
        "squares": squares,
        "line": {7 * row + col: stroke(state, (row, col)) for row, col in state.winning_line},
        "winner": game.outcome.winner,
        "reason": game.outcome.reason,
    }


def write_key(path: Path, rows: list[Row], tournament: Tournament) -> None:
    """Who is behind each nickname, why an agent forfeited, and who was left out."""
    teams = tournament.teams

    def who(owner: str) -> str:
        return "; ".join(str(teams.roster.people.get(one, one)) for one in teams.members(owner))

    lines: list[list[Any]] = [["rank", "nickname", "students", "rating", "margin", "note"]]
    for rank, row in enumerate(rows, 1):
        note = f"Forfeited {len(row.forfeits)}. First: {row.forfeits[0]}" if row.forfeits else ""
        students = who(tournament.entries[row.entry].owner)
        lines.append([rank, row.nickname, students, *map(round, row.rating), note])
    lines += [["", "", who(one.owner), "", "", one.problem] for one in tournament.left_out]
    text = io.StringIO()
    csv.writer(text).writerows([as_text(printable(str(cell))) for cell in line] for line in lines)
    write_atomically(path, text.getvalue().encode("utf-8-sig"))
