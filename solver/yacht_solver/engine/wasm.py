"""A turn as a WebAssembly module: the passes of `plan.py`, on rows of two float64 lanes.

The plan's rows lie at the start of its memory. It exports `turnN(pair, end, out)`, which values the
turns that begin with N spare rolls, for each pair of cards up to `end`:

    a pair    | where its entries lie | a row for each exit, then -inf | the same, 1 spare left...
    entries   | int32 for each entry: its exit's place in a pair | its points | its Yahtzee bonus

The opcodes are those of the WebAssembly 2.0 specification.
"""

import struct
from functools import cache

from yacht_solver.engine import plan
from yacht_solver.rules import legal
from yacht_solver.rules.model import Model

ROW = 16  # Bytes.

_LOOP, _END, _AGAIN_IF, _CALL, _GET, _SET = (bytes([n]) for n in (3, 11, 13, 16, 32, 33))
_INT_LOAD, _INT, _INT_BELOW, _INT_ADD = b"\x28\x02", b"\x41", b"\x49", b"\x6a"
_ZERO = _INT + b"\0"
_LOAD, _STORE, _CONSTANT = b"\xfd\x00\x04", b"\xfd\x0b\x04", b"\xfd\x0c"
_LOAD_INT_TWICE, _AS_FLOATS = b"\xfd\x09\x02", b"\xfd\xfe\x01"
_COMBINE = {
    "fadd": b"\xfd\xf0\x01",
    "fmul": b"\xfd\xf2\x01",
    "fdiv": b"\xfd\xf3\x01",
    "max": b"\xfd\xf7\x01",  # The one that takes a single instruction.
}
_AVERAGE_KEEPS, _BEST_KEEPS, _BEST_BOXES, _FIRST_ROLL, _LOAD_ENTRIES = range(5)
_PAIR, _LAST, _OUT = (bytes([n]) for n in range(3))  # A turn's parameters.
_EXITS, _ENTRIES = _PAIR, _LAST  # Those of loading entries.


def module_of(model: Model) -> bytes:
    """Every function takes three addresses, and uses those that it needs."""
    lattice, spares = model.lattice, range(model.params.most_spare + 1)
    bodies = [
        _steps(plan.average_keeps(lattice)),
        _steps(plan.best_keeps(lattice)),
        _steps(plan.best_boxes(model, from_exits=False)) + _steps(plan.best_alike(model)),
        _steps(plan.first_roll(model, from_exits=False)),
        _load_entries(model),
        *(_turns(model, spare) for spare in spares),
    ]
    exports = [_sized(f"turn{n}".encode()) + b"\0" + _number(_LOAD_ENTRIES + 1 + n) for n in spares]
    sections = {
        1: [b"\x60\x03\x7f\x7f\x7f\x00"],  # Types.
        3: [b"\0"] * len(bodies),  # Functions.
        5: [b"\0\1"],  # One page of memory, which can grow.
        7: [*exports, _sized(b"memory") + b"\2\0"],
        10: [_sized(b"\0" + body + _END) for body in bodies],
    }
    parts = (
        bytes([n]) + _sized(_number(len(each)) + b"".join(each)) for n, each in sections.items()
    )
    return b"\0asm\1\0\0\0" + b"".join(parts)


def lefts_of(model: Model, spare: int) -> int:
    """Count the numbers of spare rolls that a turn can leave."""
    return legal.most_spare_after(model.params, spare, 1) + 1


def _turns(model: Model, spare: int) -> bytes:
    """Write the loop of `solve_spare_states`. Saved rolls give a row for each number held."""
    params, exits, code = model.params, ROW * (len(model.space.exits) + 1), [_LOOP, b"\x40"]
    for rerolls in range(params.rolls + spare):
        if rerolls:
            code.append(_call(_AVERAGE_KEEPS))
        if legal.spare_after(params, spare, rerolls) == rerolls:
            code += [_plus(_PAIR, ROW + rerolls * exits), _GET, _PAIR, _INT_LOAD, b"\0", _ZERO]
            code += [_CALL, _number(_LOAD_ENTRIES), _call(_BEST_BOXES)]
        if rerolls:
            code.append(_call(_BEST_KEEPS))
        held = rerolls + 1 - params.rolls
        if held == spare or (params.saves and held >= 0):
            code += [_call(_FIRST_ROLL), _GET, _OUT, _row(0), _STORE, b"\0"]
            code += [_plus(_OUT, ROW), _SET, _OUT]
    code += [_plus(_PAIR, ROW + lefts_of(model, spare) * exits), _SET, _PAIR]
    return b"".join([*code, _GET, _PAIR, _GET, _LAST, _INT_BELOW, _AGAIN_IF, b"\0", _END])


def _load_entries(model: Model) -> bytes:
    count, first_entry, code = len(model.entries), plan.Rows.of(model).first_entry, []
    for entry in range(count):
        code += [_ZERO, _GET, _EXITS, _GET, _ENTRIES, _INT_LOAD, _number(4 * entry), _INT_ADD]
        code += [_LOAD, b"\0"]
        for gain in (1,) if entry < model.entries.usual_entries else (1, 2):
            code += [_GET, _ENTRIES, _LOAD_INT_TWICE, _number(4 * (gain * count + entry))]
            code += [_AS_FLOATS, _COMBINE["fadd"]]
        code += [_STORE, _number(ROW * (first_entry + entry))]
    return b"".join(code)


def _steps(each: plan.Pass) -> bytes:
    code = []
    for row, combine, (first, *others), then in each.steps:
        code += [_ZERO, _row(first), *(_row(source) + _COMBINE[combine] for source in others)]
        if then:
            code += [_CONSTANT, struct.pack("<2d", then[1], then[1]), _COMBINE[then[0]]]
        code += [_STORE, _number(ROW * row)]
    return b"".join(code)


@cache
def _row(row: int) -> bytes:
    return _ZERO + _LOAD + _number(ROW * row)


def _call(function: int) -> bytes:
    return 3 * _ZERO + _CALL + _number(function)


def _plus(parameter: bytes, offset: int) -> bytes:
    return _GET + parameter + _INT + _number(offset) + _INT_ADD


def _sized(content: bytes) -> bytes:
    return _number(len(content)) + content


def _number(number: int) -> bytes:
    """Write LEB128 with room for a sign, so that it serves as signed and as unsigned."""
    return bytes([number]) if number < 64 else bytes([number & 127 | 128]) + _number(number >> 7)
