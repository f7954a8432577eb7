"""Lists the moves worth searching. A move is one number: its cell, below its priority."""

from game.bots.engines.gomoku.board import EMPTY, POINT_CELLS, STRIDES, find_threat
from game.bots.engines.gomoku.patterns import ANY_TWO, CLOSED_FOUR, FORBIDDEN, FOUR, UNSTOPPABLE
from game.bots.engines.jit import Struct, jit

CELL_BITS = 10
CELL_MASK = (1 << CELL_BITS) - 1


@jit
def list_moves(board: Struct, moves: Struct, last: int) -> int:
    """List the moves of a position without a four. Against a three, only blocks and fours."""
    colour, count = board.colour, 0
    is_threatened = board.threats[1 - colour, UNSTOPPABLE] > 0
    for at in POINT_CELLS:
        cell = board.cells[at]
        if cell.stone == EMPTY and cell.threat[colour] != FORBIDDEN:
            is_near = (cell.code[0] | cell.code[1]) & ANY_TWO != 0
            if cell.threat[colour] >= FOUR or (is_near and not is_threatened):
                moves[count] = at
                count += 1
    if is_threatened:
        return _list_blocks(board, moves, count, find_threat(board, 1 - colour, UNSTOPPABLE, last))
    return count


@jit
def _list_blocks(board: Struct, moves: Struct, count: int, danger: int) -> int:
    colour, has_danger = board.colour, False
    for direction in range(4):
        if board.cells[danger].code[1 - colour] >> 4 * direction & 15 >= CLOSED_FOUR:
            for step in range(-4, 5):
                at = danger + step * STRIDES[direction]
                cell = board.cells[at]
                if cell.stone != EMPTY or (step == 0 and has_danger):
                    continue
                is_new = cell.threat[colour] < FOUR and cell.threat[colour] != FORBIDDEN
                if is_new and cell.code[1 - colour] >> 4 * direction & 15 >= CLOSED_FOUR:
                    moves[count] = at
                    count += 1
            has_danger = True
    return count


@jit
def select_next_move(moves: Struct, index: int, count: int) -> int:
    """Swap the best remaining move into `index`, and return its cell."""
    best = index
    for other in range(index + 1, count):
        if moves[other] > moves[best]:
            best = other
    moves[index], moves[best] = moves[best], moves[index]
    return int(moves[index] & CELL_MASK)
