"""Where a state's value lies in a table.

Without spare rolls, its place is its number. With them most numbers can't occur, since rolls take
turns to save, so the table has a row for each lower state, and in it a run for each upper state:

    row_start[lower] + within[level[lower], upper] + spare rolls
"""

from typing import Any, NamedTuple

import numpy as np

from yacht_solver._array_types import Ints


class Places(NamedTuple):
    is_by_number: bool
    row_start: Ints  # [lower state], with one more at the end
    level: Ints  # [lower state]
    within: Ints  # [level, upper state], with one more at the end

    def holds(self, state: int) -> bool:
        if self.is_by_number:
            return True
        row, upper = divmod(state, self.within.shape[1] - 1)
        spare, lower = divmod(row, len(self.level))
        start, end = self.within[self.level[lower], upper : upper + 2]
        return bool(spare < end - start)


BY_NUMBER = Places(True, np.zeros(1, np.int64), np.zeros(0, np.int32), np.zeros((0, 0), np.int64))


def place_of(places: Places, state: Any) -> Any:
    """Takes a state or an array of them, and the kernels compile it."""
    if places.is_by_number:
        return state
    lowers, uppers = np.uint32(len(places.level)), np.uint32(places.within.shape[1] - 1)
    row, upper = np.uint32(state) // uppers, np.uint32(state) % uppers
    spare, lower = np.uint32(row) // lowers, np.uint32(row) % lowers
    return places.row_start[lower] + places.within[places.level[lower], upper] + np.int64(spare)
