"""A pass of the plan as straight-line LLVM IR, with the rows that are needed soonest in registers.

Loads and stores are volatile. That stops LLVM from looking for a better order, which would take
it ten times as long and find a worse one. No operation is fused or reordered, so every processor
gives the same bits.
"""

import struct
from collections import defaultdict, deque
from typing import NamedTuple

from yacht_solver.engine.plan import Pass

# AVX-512 reaches this many rows around a pointer with one byte, where others take four. A turn is
# limited by the instruction cache, so a pointer for each such stretch makes it a tenth faster.
_NEAR_ROWS = 256


class Vector(NamedTuple):
    bits: int
    element_bits: int
    registers: int  # How many may hold rows; the rest are for the arithmetic.

    @property
    def lanes(self) -> int:
        return self.bits // self.element_bits

    @property
    def element(self) -> str:
        return "double" if self.element_bits == 64 else "float"

    def __str__(self) -> str:
        return f"<{self.lanes} x {self.element}>"


def emit(name: str, plan: Pass, vector: Vector) -> str:
    """Write a function that takes the address of the buffer."""
    body = _Body(plan, vector)
    for step in plan.steps:
        sources = step.sources
        if step.combine == "max":  # Any order gives the same bits, and a held row needs no load.
            sources = tuple(sorted(sources, key=body.holds, reverse=True))
        value = body.read(sources[0])
        for source in sources[1:]:
            value = body.combine(step.combine, value, body.read(source))
        if step.then:
            value = body.combine(step.then[0], value, _constant(step.then[1], vector))
        body.write(step.row, value)
    attributes = f'nounwind "min-legal-vector-width"="{vector.bits}"'
    head = f"define void @{name}({vector}* %rows) {attributes} {{"
    return "\n".join([head, *body.lines, "ret void", "}", ""])


class _Body:
    def __init__(self, plan: Pass, vector: Vector) -> None:
        self.lines: list[str] = []
        self._vector, self._type, self._results = vector, str(vector), plan.results
        self._bases = {0: "%rows"}  # By row, a pointer to it.
        self._held: dict[int, str] = {}  # The rows that are in registers.
        self._unstored: dict[int, tuple[int, str]] = {}  # Where a row's store would go, and it.
        self._reads = defaultdict[int, deque[int]](deque)  # When each row is still to be read.
        for time, row in enumerate(row for step in plan.steps for row in step.sources):
            self._reads[row].append(time)

    def holds(self, row: int) -> bool:
        return row in self._held

    def read(self, row: int) -> str:
        value = self._held.get(row)
        if value is None:
            if row in self._unstored:
                place, store = self._unstored.pop(row)
                self.lines[place] = store
            value = self._new(f"load volatile {self._type}, {self._address(row)}")
        self._reads[row].popleft()
        self._hold(row, value)
        return value

    def write(self, row: int, value: str) -> None:
        """A row that is no result is stored only if it has to be loaded again."""
        store = f"store volatile {self._type} {value}, {self._address(row)}"
        if row not in self._results:
            self._unstored[row] = len(self.lines), store
        self.lines.append(store if row in self._results else "")
        self._hold(row, value)

    def combine(self, operation: str, first: str, second: str) -> str:
        kind = self._type
        if operation != "max":
            return self._new(f"{operation} {kind} {first}, {second}")
        is_greater = (
            f"<{self._vector.lanes} x i1> {self._new(f'fcmp ogt {kind} {first}, {second}')}"
        )
        return self._new(f"select {is_greater}, {kind} {first}, {kind} {second}")

    def _hold(self, row: int, value: str) -> None:
        """With the registers full, drop the row whose next use is furthest away."""
        self._held[row] = value
        if not self._reads[row]:
            del self._held[row]
        elif len(self._held) > self._vector.registers:
            del self._held[max(self._held, key=lambda row: self._reads[row][0])]

    def _address(self, row: int) -> str:
        base = row - row % _NEAR_ROWS + _NEAR_ROWS // 2 if self._vector.bits == 512 else 0
        if base not in self._bases:
            # The empty assembly hides from LLVM that this is %rows plus a constant.
            hidden = f'call {self._type}* asm "", "=r,0"({self._offset("%rows", base)})'
            self._bases[base] = self._new(hidden)
        return f"{self._offset(self._bases[base], row - base)}, align {self._vector.bits // 8}"

    def _offset(self, pointer: str, rows: int) -> str:
        kind = self._type
        return f"{kind}* {self._new(f'getelementptr {kind}, {kind}* {pointer}, i64 {rows}')}"

    def _new(self, instruction: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {instruction}")
        return name


def _constant(number: float, vector: Vector) -> str:
    """LLVM spells either float type as the bits of a double."""
    if vector.element_bits == 32:
        [number] = struct.unpack("f", struct.pack("f", number))
    element = f"{vector.element} 0x{struct.pack('>d', number).hex()}"
    return f"<{', '.join([element] * vector.lanes)}>"
