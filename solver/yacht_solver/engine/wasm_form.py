"""The engine in a browser: NumPy's form, but for values it runs its turns as WebAssembly."""

from functools import cached_property
from typing import Any

import numpy as np
from js import Uint8Array, WebAssembly
from pyodide.ffi import to_js

from yacht_solver.engine.numpy_form import NumpyForm
from yacht_solver.engine.plan import Rows
from yacht_solver.engine.wasm import ROW, lefts_of, module_of
from yacht_solver.rules.layers import Places, place_of
from yacht_solver.rules.states import StateArrays, decode
from yacht_solver.types import Floats, Ints

_PAGE = 2**16  # Bytes.
_EXITS_AT_ONCE = 200_000


class WasmForm(NumpyForm):
    @cached_property
    def _code(self) -> Any:
        module = WebAssembly.Module.new(to_js(module_of(self.model)))
        return WebAssembly.Instance.new(module).exports

    def solve_values(
        self, space: StateArrays, cards: Ints, spares: int, places: Places, values: Floats
    ) -> None:
        most = _EXITS_AT_ONCE // (len(self.model.space.exits) * lefts_of(self.model, spares - 1))
        for start in range(0, len(cards), most + 1):
            self._solve(space, cards[start : start + most + 1], spares, places, values)

    def _solve(
        self, space: StateArrays, cards: Ints, spares: int, places: Places, values: Floats
    ) -> None:
        model, params = self.model, self.model.params
        kind, (is_legal, exits, *gains) = model.links.kinds_of(cards)
        cards, kind = _in_pairs(cards, kind)
        exit_places = ROW * np.where(is_legal, exits, len(model.space.exits))
        entries = np.stack([exit_places, *gains], axis=1).astype(np.int32)
        first_entry = ROW * Rows.of(model).end
        first_pair = first_entry + entries.nbytes + -entries.nbytes % ROW

        # If unused rolls are saved, the longest turn holds all the others.
        for spare in range(spares - 1 if params.saves else 0, spares):
            pairs = self._exits_of(space, cards, lefts_of(model, spare), places, values)
            pairs.view(np.int32)[:, 0, 0] = first_entry + kind * entries[0].nbytes
            held = np.arange(0 if params.saves else spare, spare + 1)
            out, end = np.empty((len(cards), len(held), 2)), first_pair + pairs.nbytes
            self._memory(end, out)  # It grows first, since growing moves it.
            self._memory(first_entry, entries).assign(entries.view(np.uint8).ravel())
            self._memory(first_pair, pairs).assign(pairs.view(np.uint8).ravel())
            getattr(self._code, f"turn{spare}")(first_pair, end, end)
            self._memory(end, out).assign_to(out.view(np.uint8).ravel())
            values[place_of(places, cards)[:, None] + held[:, None]] = out

    def _exits_of(
        self, space: StateArrays, cards: Ints, lefts: int, places: Places, values: Floats
    ) -> Floats:
        """Return [pair, row, lane], with the first row left for where its entries lie."""
        exits = space.exit_step.shape[1]
        pairs = np.full((len(cards), 1 + lefts * (exits + 1), 2), -np.inf)
        for lane, own in enumerate(cards.T):
            *_, key = decode(space, own)
            # An exit that is not legal may lead anywhere, but is never read.
            children = (own[:, None] + space.exit_step[key]).clip(0, space.cards - 1)
            after, bonus = place_of(places, children), space.exit_bonus[key]
            for left in range(lefts):
                rows = pairs[:, 1 + left * (exits + 1) :, lane][:, :exits]
                np.add(values[left:].take(after, mode="clip"), bonus, out=rows)
        return pairs

    def _memory(self, start: int, array: np.ndarray) -> Any:
        memory = self._code.memory
        if (lack := start + array.nbytes - memory.buffer.byteLength) > 0:
            memory.grow(-(-lack // _PAGE))
        return Uint8Array.new(memory.buffer, start, array.nbytes)


def _in_pairs(cards: Ints, kind: Ints) -> tuple[Ints, Ints]:
    """Return [pair, lane] and [pair]: cards and their one kind. An odd card is taken twice."""
    order, counts = np.argsort(kind, kind="stable"), np.bincount(kind)
    lasts = (counts.cumsum() - 1)[counts % 2 == 1]
    order = np.insert(order, lasts, order[lasts]).reshape(-1, 2)
    return cards[order], kind[order[:, 0]]
