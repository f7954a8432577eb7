from game.selectors import find_table as find_table
from game.selectors import require_can_join as require_can_join
