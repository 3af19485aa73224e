"""`Lanes`: 128 bytes of floats as one value, which LLVM lowers to AVX-512, AVX2 or NEON.

Numba's auto-vectoriser does poorly on the turn's short gathers, so the kernels say it outright.
Lanes take their element type from the array that they come from, and support +, * and /.
No operation is fused or reordered, so every processor gives the same bits.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Lanes = Any  # It exists only inside kernels.

_BITS = 1024


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        self.element = element
        self.count = _BITS // element.bitwidth
        super().__init__(f"Lanes({element})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        element = manager.lookup(lanes.element).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def _address(context: Any, builder: Any, signature: Any, arguments: Any, unit: Any = None) -> Any:
    """Where the lanes lie: at an offset into an array, in elements or in `unit`s."""
    array_type, offset_type = signature.args[:2]
    lanes = _LanesType(array_type.dtype)
    array = context.make_array(array_type)(context, builder, arguments[0])
    offset = context.cast(builder, arguments[1], offset_type, types.intp)
    if unit is not None:
        offset = builder.mul(offset, offset.type(unit.bitwidth // lanes.element.bitwidth))
    if config.BOUNDSCHECK:
        for end in (0, lanes.count - 1):
            index = builder.add(offset, offset.type(end))
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    pointer = context.get_value_type(lanes).as_pointer()
    return builder.bitcast(builder.gep(array.data, [offset]), pointer)


def _loader(unit: Any) -> Any:
    def load(_: Any, array: Any, offset: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.load(_address(context, builder, signature, arguments, unit), align=4)

        return _LanesType(array.dtype)(array, offset), emit

    return intrinsic(load)


def _storer(unit: Any) -> Any:
    def store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            address = _address(context, builder, signature, arguments, unit)
            builder.store(arguments[2], address, align=4)

        return types.void(array, offset, _LanesType(array.dtype)), emit

    return intrinsic(store)


def _splat(_: Any, array: Any, number: Any) -> Any:
    lanes = _LanesType(array.dtype)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        empty = context.get_value_type(lanes)(ir.Undefined)
        element = context.cast(builder, arguments[1], number, lanes.element)
        first = builder.insert_element(empty, element, ir.IntType(32)(0))
        return builder.shuffle_vector(
            first, empty, ir.VectorType(ir.IntType(32), lanes.count)(None)
        )

    return lanes(array, number), emit


def _maximum(_: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments), *arguments)

    return first(first, first), emit


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    def result(first: Any, second: Any) -> Any:
        return first if isinstance(first, _LanesType) and first == second else None

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments)

    type_callable(operation)(lambda _: result)
    lower_builtin(operation, _LanesType, _LanesType)(emit)


_define(operator.add, "fadd")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")

# `load` and `store` take a plan's offsets, in 8-byte units; the `_at` forms take an index.
load: Callable[[Any, Any], Lanes] = _loader(types.float64)
store: Callable[[Any, Any, Lanes], None] = _storer(types.float64)
load_at: Callable[[Any, Any], Lanes] = _loader(None)
store_at: Callable[[Any, Any, Lanes], None] = _storer(None)
splat: Callable[[Any, Any], Lanes] = intrinsic(_splat)
maximum: Callable[[Lanes, Lanes], Lanes] = intrinsic(_maximum)
