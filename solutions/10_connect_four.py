# ---
# jupyter:
#   ttt:
#     version: 1
# ---

# %% [markdown]
# # 10 · Connect Four: a game too big to search
#
# In tic-tac-toe you could always search to the end. In Connect Four you cannot, so your agent must **stop early and guess**. You build the parts of a classic game program, one at a time. Then you build `Champion`, in any way that you like. That task has no finished answer.
#
# It takes about five hours, and builds on `07_alpha_beta`. The parts take about three of them, and `Champion` the rest. `09_mcts` is not needed.
#
# | Part | Marked by | Points |
# |---|---|---|
# | A depth limit: `search` and `best_move` | checks | 3 + 2 |
# | An evaluation function: `score_lines` and `evaluate` | checks | 2 + 1 |
# | `ordered_moves`, `deepen` and `after_forced_moves` | checks | 2 each |
# | `Champion`, on 1,000 solved positions | a check | 6 |
# | Three written questions | a person | 2 + 2 + 4 |
# | Clear, commented code | a person | 2 |
#
# Write your code in the cells headed `# Answer`, in place of `raise NotImplementedError()`. The `# Check` cells give the same marks as the grader, so run them as often as you like.

# %% kind="given" name="setup"
import os
import time
from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from typing import Any

import ttt
from ttt.connect4 import (
    BIT_COLUMNS,
    BIT_LINES,
    BIT_ROWS,
    C4Agent,
    C4State,
    OutOfBudget,
    budget,
    playable,
    practice_positions,
    threats,
    winning_columns,
)

# %% [markdown]
# ## The game
#
# The board stands upright, with 6 rows and 7 columns. X moves first. A move is a **column, from 0 to 6**, and the mark falls to the lowest empty square. Four in a line wins: across, up or diagonally.
#
# Play a game or two. Besides Random, the menu has three opponents, from the weakest up: **Greedy**, **Careful** and **Sampler**.

# %% kind="try"
ttt.play(start=C4State())

# %% [markdown]
# A `C4State` has `turn`, `moves`, `play(move)`, `is_over` and `winner`, just as a `TTTState` has. `C4State("3322")` is the position after the columns 3, 3, 2 and 2. It prints itself as its rows, from the top down. As before, a square is `(row, col)`, and row 0 is the top. X is to move here, and can force a win. Can you see how?

# %% kind="try"
example = C4State("3322")
example

# %% [markdown]
# ## Full search fails
#
# Minimax visits every node of the game tree. Let us take one drawn game, and measure that tree at earlier and earlier moments.
#
# We count work in **positions visited**: one for each call of `state.play`. That number is the same on a slow laptop and on a fast one. Inside `with budget(n)`, only `n` calls are allowed, and the next one raises the exception `OutOfBudget`.


# %% kind="try"
def tree_size(state: C4State) -> int:
    return 1 + sum(tree_size(state.play(move)) for move in state.moves)


game = "324140444313223246231321061155556600066505"
for empty in (4, 6, 8, 10, 12, 14, 16):
    position = C4State(game[: 42 - empty])
    try:
        with budget(200_000):
            print(f"{empty:2} empty squares: {tree_size(position):7,} positions")
    except OutOfBudget:
        print(f"{empty:2} empty squares: gave up after 200,000")
        break

# %% [markdown]
# The tree grows several times larger with every two empty squares, and a game starts with 42. Pruning helps, but not nearly enough, as you will soon see.
#
# From now on, **your agent has a budget of 10,000 positions for each move**. The whole lesson is about spending them well.
#
# ## Stop early: a depth limit
#
# A **depth-limited search** looks only a fixed number of moves ahead. Depth counts the moves of both players: at depth 2, you move and your opponent replies. Where it stops, the game is usually not over. So it calls an **evaluation function**, which guesses how good the position is.
#
# **Every value in this lesson is from X's side**: X wants it high, and O wants it low. A real win must count for more than any guess, so it is worth at least `WIN`. Each empty square adds 1, so that an agent wins as soon as it can, and loses as late as it can.

# %% kind="given" name="utility"
WIN = 10_000  # every evaluation of an unfinished game stays far below this

Evaluate = Callable[[C4State], float]
Order = Callable[[C4State], Sequence[int]]


def empty_squares(state: C4State) -> int:
    return 42 - (state.discs("X") | state.discs("O")).bit_count()


def utility(state: C4State) -> int:
    """What a finished game is worth to X."""
    if state.winner is None:
        return 0
    return (WIN + empty_squares(state)) * (1 if state.winner == "X" else -1)


def no_evaluation(state: C4State) -> int:
    """The simplest guess: every unfinished game is level."""
    return 0


def left_to_right(state: C4State) -> Sequence[int]:
    """The simplest order in which to try the moves."""
    return tuple(state.moves)


# %% [markdown]
# Here is what such a search finds in `example`, with `no_evaluation`.
#
# | Depth | It sees | Value |
# |---|---|---|
# | 0 | only `example` itself | 0 |
# | 1 | X's move. None of them wins. | 0 |
# | 2 | O's reply too. The game is still not over. | 0 |
# | 3 | X plays 1 or 4. O blocks one end of the three, and X wins at the other, with 35 squares empty. | 10,035 |
#
# Write `search`. Start from your `search` of lesson 07: α, β and the cutoff at α ≥ β are the same, and so is the bound that it may return for a value outside the window. These things are new:
#
# - If the game is over, return `utility(state)`, **whatever the depth**.
# - Otherwise, if `depth` is 0, return `evaluate(state)`.
# - Otherwise search the children with `depth - 1`, in the order of `order(state)`. Pass on the `evaluate` and the `order` that you were given: the check uses its own.
# - Every call of `state.play` costs budget, so play a move only when you are about to search it. Do not catch `OutOfBudget` here, and keep no cache.
#
# Fail-soft and fail-hard are both right. If you like negamax, write it as a helper: `search` itself takes its window, and returns its value, from X's side.


# %% kind="answer" name="search"
def search(
    state: C4State, depth: int, alpha: float, beta: float, evaluate: Evaluate, order: Order
) -> float:
    """The value for X, looking `depth` moves ahead. Outside the window it is only a bound."""
    ### BEGIN SOLUTION
    if state.is_over:
        return utility(state)
    if depth == 0:
        return evaluate(state)
    x_moves = state.turn == "X"
    for move in order(state):
        value = search(state.play(move), depth - 1, alpha, beta, evaluate, order)
        if x_moves:
            alpha = max(alpha, value)
        else:
            beta = min(beta, value)
        if alpha >= beta:
            break
    return alpha if x_moves else beta
    ### END SOLUTION


# %% kind="check"
ttt.check("c4_search", search, points=3)

# %% [markdown]
# Compare your values with the table. Then see what the same search costs from the empty board, where a full search would need depth 42.

# %% kind="try"
print([search(example, depth, -inf, inf, no_evaluation, left_to_right) for depth in range(4)])

for depth in (2, 4, 6, 8, 10):
    with budget(500_000) as spent:
        value = search(C4State(), depth, -inf, inf, no_evaluation, left_to_right)
    print(f"Depth {depth:2}: value {value}, after {spent.used:7,} positions")

# %% [markdown]
# Far past the budget, it still has nothing to say about the first move. We will give it an opinion in a moment. First, an agent needs a move.
#
# Write `best_move`. It returns a pair: **the best move for the player whose turn it is, and that move's value** for X. The game is not over, and `depth` is at least 1.
#
# - The move itself uses one level of the depth. So with `depth=1`, each child is evaluated at once.
# - Use your `search`, and try the moves in the order of `order(state)`. If moves tie, any of them is right.
# - Narrowing the window from child to child saves budget. If you do, remember the trap from lesson 07: change your choice only for a **strictly** better value.
# - Return a move even when every move loses.


# %% kind="answer" name="best_move"
def best_move(state: C4State, depth: int, evaluate: Evaluate, order: Order) -> tuple[int, float]:
    """The best column for the player to move, looking `depth` moves ahead, and its value for X."""
    ### BEGIN SOLUTION
    low, high = -inf, inf
    for column in order(state):
        found = search(state.play(column), depth - 1, low, high, evaluate, order)
        # Strictly better only: a value that ties may be a bound on a worse one.
        if state.turn == "X" and found > low:
            low, best = found, (column, found)
        elif state.turn == "O" and found < high:
            high, best = found, (column, found)
    return best
    ### END SOLUTION


# %% kind="check"
ttt.check("c4_best_move", best_move, points=2)

# %% [markdown]
# ## Guess well: an evaluation function
#
# There are 69 lines of four on the board. A line is **open** for you if your opponent has no mark on it. The more marks you have on an open line, the nearer you are to winning there.
#
# | Your marks on an open line | 0 | 1 | 2 | 3 |
# |---|---|---|---|---|
# | Weight | 0 | 1 | 5 | 25 |
#
# The evaluation runs thousands of times for each move, so it must be fast. Game programs use **bitboards**: a set of squares is one `int`, with one bit for each square.
#
# | To get | Write |
# |---|---|
# | the squares that X holds | `state.discs("X")` |
# | the 69 lines, each as a bitboard | `BIT_LINES` |
# | the squares in both `a` and `b` | `a & b`, which is 0 if there are none |
# | the squares in either | `a \| b` |
# | how many squares `a` has | `a.bit_count()` |
#
# Here are three of the lines. Which of them are open for X, and what does each weigh?


# %% kind="given" name="show_squares"
def show_squares(state: C4State, *bitboards: int) -> Any:
    """One picture for each bitboard, with a # on each of its squares."""
    from IPython.display import HTML

    from ttt.draw import Picture, html

    bits = [row & column for row in BIT_ROWS for column in BIT_COLUMNS]
    labels = [tuple("#" if bit & squares else "" for bit in bits) for squares in bitboards]
    marked = [tuple(i for i, label in enumerate(each) if label) for each in labels]
    pictures = [
        Picture(state.board, right=m, labels=t) for m, t in zip(marked, labels, strict=True)
    ]
    return HTML(html(pictures, 96))


# %% kind="try"
small = C4State("332")
show_squares(small, *(BIT_LINES[i] for i in (21, 53, 41)))

# %% [markdown]
# The first is open for X, with two marks: weight 5. The second is open with one mark: weight 1. The third holds an O, so it is worth nothing to X. Over all 69 lines:
#
# | Player | Open lines with 1 mark | With 2 | With 3 | Score |
# |---|---|---|---|---|
# | X | 4 | 3 | 0 | 4 × 1 + 3 × 5 = **19** |
# | O | 8 | 0 | 0 | 8 × 1 = **8** |
#
# Write `score_lines`. `mine` and `theirs` are the bitboards of the two players. It adds up the weights of the lines that are open for the owner of `mine`. Nobody has four in a line yet.

# %% kind="given" name="weights"
WEIGHTS = (0, 1, 5, 25)  # of an open line with 0, 1, 2 or 3 marks


# %% kind="answer" name="score_lines"
def score_lines(mine: int, theirs: int) -> int:
    """The total weight of the lines on which `theirs` has no square."""
    ### BEGIN SOLUTION
    return sum([WEIGHTS[(line & mine).bit_count()] for line in BIT_LINES if not line & theirs])
    ### END SOLUTION


# %% kind="check"
ttt.check("c4_score_lines", score_lines, points=2)

# %% [markdown]
# Write `evaluate`: **X's score minus O's score**, whoever is to move. For the position above it is 19 − 8 = **11**.


# %% kind="answer" name="evaluate"
def evaluate(state: C4State) -> int:
    """A guess at how good an unfinished game is for X."""
    ### BEGIN SOLUTION
    x, o = state.discs("X"), state.discs("O")
    return score_lines(x, o) - score_lines(o, x)
    ### END SOLUTION


# %% kind="check"
ttt.check("c4_evaluate", evaluate, points=1)

# %% [markdown]
# Now the seven openings differ. Nobody told it to like the centre: more lines pass through it.

# %% kind="try"
openings = [C4State().play(move) for move in range(7)]
ttt.show(openings, [f"{evaluate(state):+}" for state in openings], size=42)

# %% [markdown]
# Does it play better? Connect Four has been **solved**, by programs far faster than ours, so we can measure that. In each practice position, a solver has listed the moves that **keep the result**: those that still win a won game, or still draw a drawn one. We count how often an agent picks one of them.

# %% kind="given" name="measure"
QUICK = bool(os.environ.get("TTT_QUICK"))  # set by the course's own tests


def measure(name: str, choose: Callable[[C4State], int], count: int = 200) -> dict[C4State, int]:
    """Print how well `choose` does on some practice positions. Return its wrong moves."""
    practice = practice_positions()  # a dict from each of 2,000 positions to its right moves
    states, start = list(practice)[: 5 if QUICK else count], time.perf_counter()
    wrong, visits = {}, 0
    for state in states:
        with budget() as spent:
            if (move := choose(state)) not in practice[state]:
                wrong[state] = move
        visits += spent.used
    right, seconds = 1 - len(wrong) / len(states), (time.perf_counter() - start) / len(states)
    print(f"{name}: {right:.1%} right, {visits // len(states):,} positions, {seconds:.3f} s a move")
    return wrong


def fixed_depth(depth: int, evaluate: Evaluate, order: Order) -> Callable[[C4State], int]:
    return lambda state: best_move(state, depth, evaluate, order)[0]


# %% kind="try"
for guess in (no_evaluation, evaluate):
    for depth in (2, 4):
        measure(f"{guess.__name__}, depth {depth}", fixed_depth(depth, guess, left_to_right))

# %% [markdown]
# Compare depth 2 with the evaluation and depth 4 without it. A good guess is worth several moves of depth.
#
# ## Try the best moves first
#
# As in lesson 07, a good **move ordering** brings earlier cutoffs. Now it also makes the agent stronger, since the positions that it saves pay for more depth.
#
# `winning_columns(state, mark)` lists the columns in which that player would win at once, if it were their turn. It costs no budget. Here O is to move.

# %% kind="try"
sharp = C4State("0616063")
print("O wins in", winning_columns(sharp, "O"), "and X in", winning_columns(sharp, "X"))
sharp

# %% [markdown]
# Write `ordered_moves`. It returns a list of all the legal moves, each once:
#
# 1. first those that **win** for the player to move;
# 2. then those that **block** a win of the opponent's;
# 3. then the rest, **from the centre outwards**: 3, then 2 and 4, then 1 and 5, then 0 and 6.
#
# The order among wins, among blocks, and between two columns that are equally central is up to you. For `sharp`, one right answer is `[6, 2, 3, 4, 1, 5, 0]`. It must not call `state.play`, which would spend the budget that it is meant to save.


# %% kind="answer" name="ordered_moves"
def ordered_moves(state: C4State) -> list[int]:
    """The legal moves: wins, then blocks, then the rest from the centre outwards."""
    ### BEGIN SOLUTION
    wins = winning_columns(state, state.turn)
    blocks = winning_columns(state, "O" if state.turn == "X" else "X")
    # False sorts before True.
    return sorted(
        state.moves, key=lambda move: (move not in wins, move not in blocks, abs(move - 3))
    )
    ### END SOLUTION


# %% kind="check"
ttt.check("c4_order", ordered_moves, points=2)

# %% kind="try"
for order in (left_to_right, ordered_moves):
    measure(f"{order.__name__}, depth 4", fixed_depth(4, evaluate, order))

# %% [markdown]
# ## How deep? Iterative deepening
#
# No fixed depth suits every position. Early in a game, depth 7 may overrun the budget. Late in a game, when some columns are full, depth 12 may fit easily.
#
# **Iterative deepening** searches to depth 1, then to depth 2, and so on, until the budget runs out. Then it plays the move from **the last search that finished**. Suppose that the searches give:
#
# | Depth | Move | Value | Then |
# |---|---|---|---|
# | 1 | 3 | +20 | go deeper |
# | 2 | 4 | −6 | go deeper |
# | 3 | 2 | +11 | go deeper |
# | 4 | | `OutOfBudget` | play **2** |
#
# Depth 1 had the highest value, but it saw the least. A deeper search always replaces a shallower one.
#
# Write `deepen`. It is given a function `choose(state, depth)`, which returns a move and its value, as `best_move` does. Call it once for each depth, from 1 up, and return **only a move**. Stop as soon as one of these happens:
#
# - `choose` raises `OutOfBudget`. Catch that with `try` and `except OutOfBudget`. If not even depth 1 has finished, return any legal move.
# - The value is `WIN` or more, or `-WIN` or less. That result is proved, so more depth cannot change it.
# - You have searched to a depth of `empty_squares(state)`. No game can last longer.
#
# `deepen` sets no budget of its own: whoever calls it does. A budget inside another never allows more than the outer one has left.


# %% kind="answer" name="deepen"
def deepen(state: C4State, choose: Callable[[C4State, int], tuple[int, float]]) -> int:
    """The move from the deepest call of `choose` that the budget allows."""
    ### BEGIN SOLUTION
    chosen: int = min(state.moves)  # in case not even depth 1 finishes
    for level in range(1, empty_squares(state) + 1):
        try:
            chosen, worth = choose(state, level)
        except OutOfBudget:
            break
        if abs(worth) >= WIN:
            break
    return chosen
    ### END SOLUTION


# %% kind="check"
ttt.check("c4_deepen", deepen, points=2)

# %% [markdown]
# Watch it think about one position, with each order. Outside a budget it would not stop, so always call it inside one.


# %% kind="try"
def aloud(state: C4State, depth: int, order: Order) -> tuple[int, float]:
    with budget() as spent:
        move, value = best_move(state, depth, evaluate, order)
    print(f"  depth {depth}: column {move}, value {value:+}, {spent.used:,} positions")
    return move, value


early = C4State("3342")
for order in (left_to_right, ordered_moves):
    print(order.__name__)
    with budget(10_000):
        print("  It plays", deepen(early, partial(aloud, order=order)))

# %% [markdown] kind="question" name="deepening" points=2
# **Question 1.** How deep did it get with each order, and why do they differ? A classmate says that iterative deepening is wasteful, since it throws away every search but one. With `ordered_moves`, how many positions went on the shallower searches, on the search that was used, and on the one that never finished? Where is the real waste?
#
# === BEGIN MARK SCHEME ===
# - 0.5 points: the two depths, from the student's own run, with `ordered_moves` the deeper.
# - 0.5 points: good moves first give earlier cutoffs, so each depth costs less and the same budget goes further.
# - 0.5 points: the three counts, which add up to 10,000.
# - 0.5 points: the cost grows by a factor with each depth, so the shallower searches together are cheap. The unfinished search wastes more.
#
# The counts depend on how ties are ordered, and on whether `best_move` narrows its window. Accept a conclusion that fits the student's own counts.
# === END MARK SCHEME ===
#
# === BEGIN SOLUTION ===
# From left to right it finished depth 4, and with `ordered_moves` depth 6. Central moves are usually the best, so trying them first gives earlier cutoffs, and each depth costs less. Depths 1 to 5 cost 1,576 positions together, depth 6 cost 2,523, and the other 5,901 went on depth 7, which never finished. Each depth costs two to four times the one before, so all the shallower searches cost less than the one that was used. The real waste is the unfinished search.
# === END SOLUTION ===

# %% [markdown]
# **This is a good place for a break.**
#
# ## The horizon effect
#
# A search sees nothing beyond its depth limit, which is called its **horizon**. That can make it fool itself. Here X is to move. The cell shows the value of each move at two depths. Remember that −10,000 or less is a proved loss.

# %% kind="try"
horizon = C4State("52542240331326")


def print_values(state: C4State, depth: int, evaluate: Evaluate) -> None:
    children = {move: state.play(move) for move in state.moves}
    values = {
        m: search(s, depth - 1, -inf, inf, evaluate, ordered_moves) for m, s in children.items()
    }
    print(f"Depth {depth}:", values)


print_values(horizon, 4, evaluate)
print_values(horizon, 6, evaluate)
horizon

# %% [markdown]
# At depth 4, every move loses but one. At depth 6, that one loses too. Here is how the game goes on: X plays that move, column 5, and then come the columns 5, 4, 3, 3 and 1. The search at depth 4 stops at the fourth board.

# %% kind="try"
line = [C4State("52542240331326554331"[:length]) for length in range(15, 21)]
captions = [f"{n}. Evaluated at {evaluate(s):+}" for n, s in enumerate(line[:5], 1)] + ["6. O wins"]
ttt.show(line, captions, size=84)

# %% [markdown]
# X's move is a threat, which O must block. It solves nothing, but it uses up two moves, and so pushes the loss over the horizon. This is the **horizon effect**.
#
# `evaluate` is least reliable when somebody is about to win. A **quiescence search** goes on past the horizon, with forced moves only, until the position is **quiet**. That is cheap, since there is just one move to try each time.
#
# Write `after_forced_moves`. It returns a **state**. It repeats these rules until the game is over or the position is quiet:
#
# 1. If the player to move can win at once, they do.
# 2. Otherwise, if the opponent could win at once, the player blocks. If there are two such columns, block either.
# 3. Otherwise the position is quiet.
#
# From the fourth board above, X blocks and O wins, so it returns a finished game. A quiet position, or a finished game, is returned as it is. `winning_columns` gives an empty list once the game is over.


# %% kind="answer" name="after_forced_moves"
def after_forced_moves(state: C4State) -> C4State:
    """The state once every win and every forced block has been played."""
    ### BEGIN SOLUTION
    opponent = "O" if state.turn == "X" else "X"
    forced = winning_columns(state, state.turn) or winning_columns(state, opponent)
    return after_forced_moves(state.play(min(forced))) if forced else state
    ### END SOLUTION


# %% kind="check"
ttt.check("c4_forced_moves", after_forced_moves, points=2)

# %% [markdown]
# That gives a better evaluation function, with no change to `search`. If the forced moves end the game, we know the result. If not, we evaluate the position at the horizon after all. (You saw the value swing between odd and even depths, since the last player to move has an extra mark. So it is fairest to compare positions at the same depth.)


# %% kind="given" name="quiet_evaluate"
def quiet_evaluate(state: C4State) -> int:
    """The real result if forced moves decide the game, and otherwise the usual guess."""
    later = after_forced_moves(state)
    return utility(later) if later.is_over else evaluate(state)


# %% kind="try"
print_values(horizon, 4, quiet_evaluate)
for guess in (evaluate, quiet_evaluate):
    measure(f"{guess.__name__}, depth 2", fixed_depth(2, guess, ordered_moves), count=1000)

# %% [markdown] kind="question" name="horizon" points=2
# **Question 2.** Which move does depth 4 choose in `horizon` with `evaluate`, and why does that move look better than the others? Why does `quiet_evaluate` see the truth at the same depth? Would a deeper search with `evaluate` be rid of the horizon effect? Say why.
#
# === BEGIN MARK SCHEME ===
# - 0.5 points: column 5, which makes a threat that O must block.
# - 0.5 points: the threat and the block use up two levels, so O's win falls beyond the depth limit, where `evaluate` takes a lost position for an ordinary one.
# - 0.5 points: `quiet_evaluate` plays on through the forced block and O's win, and so returns the utility of a loss.
# - 0.5 points: no. A deeper search fixes this position, but it has a horizon too, unless it reaches the end of the game.
# === END MARK SCHEME ===
#
# === BEGIN SOLUTION ===
# It chooses column 5. After any other move, O wins within four moves, and the search sees that. Column 5 makes a threat, so O has to block first, and the same win comes two moves later. The search stops just before it, and `evaluate` only counts lines, so the position looks playable. `quiet_evaluate` goes on from there with X's forced block and O's win, and returns a loss. Depth 6 also sees this loss, but it only moves the horizon: the same thing happens in positions where the loss is two moves further away.
# === END SOLUTION ===

# %% [markdown]
# ## If you did lesson 09
#
# Your `MCTS` needs only the rules, so it plays Connect Four unchanged, with no evaluation function. Each simulation plays a game to its end, and in these positions 300 of them always fit the budget. How does it compare? (If you skipped that lesson, skip this cell. It earns no points.)

# %% kind="try"
try:
    MCTS = ttt.load("09_mcts.ipynb").MCTS
    measure("MCTS", lambda state: MCTS(state.turn, rng=1, simulations=300).getMove(state))
except Exception as error:
    print(f"This needs a finished 09_mcts.ipynb beside this notebook. {error!r}")

# %% [markdown]
# ## Your `Champion`
#
# Now build the strongest player that you can. Start by putting your parts together. `partial(best_move, evaluate=evaluate, order=ordered_moves)` is a `choose` for `deepen`. Then improve it, in any way that you like.
#
# **The rules**
#
# - `Champion(mark)` plays either side, and `getMove` returns a column.
# - Each move has a budget of 10,000 positions. **Do your thinking inside `with budget():`**, which allows just that many. The check enforces the limit, but the board and `ttt.match` do not, and there `deepen` would never stop.
# - Get every new position from `state.play`: a private copy of the rules would dodge the budget. Bitboard tests, such as those below, are fine.
# - Do not store solved positions or call a solver. Use Python's standard library, NumPy and `ttt`, and use `self.rng` for any random choice.
# - Keep your earlier answers as they are, since they are still checked. Put new functions, under new names, in the `Champion` cell.
#
# **The marks.** The check makes a new `Champion` for each of 1,000 solved positions, which are not the practice ones. An exception or an illegal move counts as a wrong move.
#
# | It keeps the result in | Points |
# |---|---|
# | 81% or less, like a search with the whole budget and no evaluation | 0 |
# | between the two | in proportion |
# | 92% or more | 6 |
#
# Your parts, put together, should earn most of the points. The last ones need ideas. With the whole budget the check takes up to a minute, and so does `ttt.progress` at the end. Both take longer on a course's web site. It is stopped, with no points, after ten minutes of processor time, so keep well below 0.6 s a move.
#
# **Ideas.** A **threat** is an empty square that would complete a player's line, even if nobody can play there yet. `threats(state, mark)` gives them as a bitboard, and `playable(state)` gives the squares that can be played now. Here are X's threats, O's threats, and the playable squares.

# %% kind="try"
waiting = C4State("3254433452013344")
show_squares(waiting, threats(waiting, "X"), threats(waiting, "O"), playable(waiting))

# %% [markdown]
# - **Count threats.** Many games are decided by a threat that waits until the other columns are full. It may be far beyond the horizon, so only the evaluation can know of it.
# - **Odd and even rows.** When the board fills up, X tends to get the 1st, 3rd and 5th squares of a column, counted from the bottom, and O the others. Since row 0 is the top, those are rows 5, 3 and 1. So a threat is worth much more to X there, and to O in rows 4, 2 and 0. `BIT_ROWS[row]` and `BIT_COLUMNS[col]` are bitboards.
# - **Never play just below an opponent's threat**, if you have another move. `squares >> 1` moves a bitboard down one row, and `a & ~b` is the squares of `a` that are not in `b`.
# - **Search fewer moves.** An `order` may leave out moves, as long as one is left. If you must block, why search the other six?
# - **Use `quiet_evaluate`**, or try the last depth's best move first.
# - **Remember positions** that you reach again by another order of moves, in a **transposition table**. Take care with bounds, as in Question 2 of lesson 07, and with depths.
# - **Try another method**, such as MCTS with better playouts. Copy its code into the `Champion` cell, since the grader has only this notebook.
#
# Change one thing at a time, and measure it with the cell below the answer. A smaller budget, such as `budget(3_000)`, makes your experiments quicker. Write down your figures for Question 3.
#
# **The tournament.** Your instructor may play the class's `Champion`s against each other, in whole games from given openings. It changes no grade. Each move has the same budget, and 5 seconds of processor time. A crash or an illegal move loses that game only. The results show your `nickname` in place of your name, so choose one of up to 24 characters that is fit to show in class. If you leave it empty, you are given a neutral one.


# %% kind="answer" name="champion"
class Champion(C4Agent):
    """The strongest player that I can build within the budget."""

    nickname = ""

    def getMove(self, state: C4State) -> int:
        ### BEGIN SOLUTION
        with budget(4_000):  # the rest would gain 1 position in 100, and double the time
            return deepen(state, partial(best_move, evaluate=self.judge, order=self.sensible_moves))

    X_ROWS = BIT_ROWS[5] | BIT_ROWS[3] | BIT_ROWS[1]  # X tends to get these as the board fills
    MIDDLE = BIT_COLUMNS[2] | BIT_COLUMNS[3] | BIT_COLUMNS[4]

    def sensible_moves(self, state: C4State) -> list[int]:
        """The wins, or else the blocks, or else the moves that are not just below a threat."""
        now, theirs = playable(state), threats(state, "O" if state.turn == "X" else "X")
        squares = now & threats(state, state.turn) or now & theirs or now & ~(theirs >> 1) or now
        return [move for move in (3, 2, 4, 1, 5, 0, 6) if squares & BIT_COLUMNS[move]]

    def judge(self, state: C4State) -> int:
        """A win that is about to happen, or else the two sides' threats and central marks."""
        now, x, o = playable(state), threats(state, "X"), threats(state, "O")
        mine, theirs, sign = (x, o, 1) if state.turn == "X" else (o, x, -1)
        if now & mine:
            return sign * WIN
        if (blocks := now & theirs).bit_count() > 1 or blocks << 1 & theirs:
            return -sign * WIN  # one block is not enough
        x, o = x & ~now, o & ~now  # a threat that can be blocked at once will not last
        # Nor does one count if it is just above the opponent's.
        for_x = self.score(state.discs("X"), x & ~(o << 1), self.X_ROWS)
        return for_x - self.score(state.discs("O"), o & ~(x << 1), ~self.X_ROWS)

    def score(self, marks: int, waiting: int, good_rows: int) -> int:
        """One side's worth. Two threats, one on top of the other, cannot both be blocked."""
        centre = (marks & self.MIDDLE).bit_count() + (marks & BIT_COLUMNS[3]).bit_count()
        good, stacked = (waiting & good_rows).bit_count(), (waiting & waiting << 1).bit_count()
        return centre + 8 * waiting.bit_count() + 12 * good + 30 * stacked
        ### END SOLUTION


# %% [markdown]
# Practise here. With 200 positions, luck alone moves the figure by about 2 percentage points, and most single ideas gain less than that. So raise `count` to 1,000 before you judge one. A deeper search alone gains little here: a better evaluation gains more. The pictures show its first mistakes: what does it fail to see?

# %% kind="try"
missed = measure("Champion", lambda state: Champion(state.turn).getMove(state), count=200)
captions = [f"{s.turn} played {missed[s]}. Right: {practice_positions()[s]}" for s in missed]
ttt.show(list(missed)[:3], captions, size=96)

# %% kind="check"
ttt.check("c4_champion", Champion, points=6)

# %% [markdown]
# Whole games test the opening too. Can it beat Sampler? Can you beat it?

# %% kind="try"
from ttt.connect4.opponents import Sampler

ttt.match(Champion("X"), Sampler("O"), games=1 if QUICK else 6, seed=1)

# %% kind="try"
ttt.play(Champion)

# %% [markdown] kind="question" name="champion_design" points=4
# **Question 3.** In about 150 words, explain your `Champion`. How does it choose a move? Give its figures on the practice positions before and after one change that you tried, and say why that change helped or did not. Then describe one kind of position that it still gets wrong, and why.
#
# === BEGIN MARK SCHEME ===
# - 1 point: a clear account of its search and its evaluation (or other method), which agrees with the code.
# - 1 point: figures from before and after one change, with the number of positions that they were measured on.
# - 1 point: a reason for that result, in terms of the game or of the budget.
# - 1 point: a weakness that remains, with its cause.
#
# Mark the explanation, not the strength: a change that failed earns as much as one that worked. Look at the code for stored solutions, or a private copy of the rules. The check cannot see those, and the lesson forbids them.
#
# Show cells: champion
# === END MARK SCHEME ===
#
# === BEGIN SOLUTION ===
# It deepens my alpha-beta search, and leaves out pointless moves: if it can win or must block, it tries nothing else, and it never plays just below a threat. At the horizon it recognises a win that is one or two moves away. Otherwise it counts each side's waiting threats, with more for a threat in a row that suits its owner, most for two stacked threats, and a little for central marks. With the lesson's `evaluate` and `ordered_moves` it was right in 88.6% of the first 500 practice positions. With threats and fewer moves it was right in 93.4%. A waiting threat often decides the game 15 or more moves later, which no search within the budget can reach, but the evaluation sees it at once. It still goes wrong early in a game, when neither side can make a lasting threat within the horizon. Then it has only the centre to go by.
# === END SOLUTION ===

# %% [markdown] kind="mark" name="clear_code" points=2
# **Clear code.** A person reads your answers. Use names that say what things are, write each idea once, and comment whatever a classmate would stop at.
#
# === BEGIN MARK SCHEME ===
# - 1 point: `Champion` is made of small, named parts, and reuses the earlier functions where they fit.
# - 0.5 points: its weights and bitboard tests have names or comments that say what they mean.
# - 0.5 points: the earlier answers read like their descriptions, and no debugging is left over.
# === END MARK SCHEME ===

# %% [markdown]
# ## What you learned
#
# - When a game is too big to search, stop at a **depth limit** and guess with an **evaluation function**. The agent is then no longer perfect, so you must measure it.
# - **Move ordering** turns saved work into depth, and **iterative deepening** fits the depth to the budget.
# - The **horizon effect** hides bad news just beyond the limit. A **quiescence search** evaluates only quiet positions.
# - Knowledge of the game can see what no affordable search can.
#
# **Read on.**
#
# - Claude Shannon, "Programming a Computer for Playing Chess" (*Philosophical Magazine*, 1950), proposes searching to a limited depth with an evaluation function.
# - Hans Berliner, "Some Necessary Conditions for a Master Chess Program" (IJCAI, 1973), describes the horizon effect.
# - James D. Allen and Victor Allis each solved Connect Four in 1988: the first player wins by starting in the centre. Allis's master's thesis, *A Knowledge-based Approach of Connect-Four*, explains odd and even threats.
# - The positions here were solved with Markus Thill's [BitBully](https://github.com/MarkusThill/BitBully).
