"""What kernels need beyond Numba: `Lanes`, one of the processor's vectors, and running a pass.

Lanes take their element type from the array that they come from. *Wide* ones have `WIDE` elements
on any processor, and so take several of its vectors.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from yacht_solver.engine.kernels.machine import HOST

Lanes = Any  # It exists only inside kernels.

ROW_BYTES = HOST.vector(64).bits // 8
LANES, CURVE_LANES = ROW_BYTES // 8, ROW_BYTES // 4
WIDE = 32


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, count: int = 0) -> None:
        self.element = element
        self.count = count or 8 * ROW_BYTES // element.bitwidth
        super().__init__(f"Lanes({self.count} x {element})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        element = manager.lookup(lanes.element).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Work out where the lanes lie, from an array and an index."""
    array_type, offset_type = signature.args[:2]
    lanes = signature.args[2] if signature.args[2:] else signature.return_type
    array = context.make_array(array_type)(context, builder, arguments[0])
    offset = context.cast(builder, arguments[1], offset_type, types.intp)
    if config.BOUNDSCHECK:
        for end in (0, lanes.count - 1):
            index = builder.add(offset, offset.type(end))
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    pointer = context.get_value_type(lanes).as_pointer()
    return builder.bitcast(builder.gep(array.data, [offset]), pointer)


def _emit_load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(_address(context, builder, signature, arguments), align=4)


def _load(_: Any, array: Any, index: Any) -> Any:
    return _LanesType(array.dtype)(array, index), _emit_load


def _load_wide(_: Any, array: Any, index: Any) -> Any:
    return _LanesType(array.dtype, WIDE)(array, index), _emit_load


def _store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return types.void(array, index, _LanesType(array.dtype, lanes.count)), emit


def _store_from(_: Any, array: Any, index: Any, lanes: Any, first_lane: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address, kind = _address(context, builder, signature, arguments), arguments[2].type
        numbers = ir.VectorType(ir.IntType(64), kind.count)
        first = _filled(builder, numbers, arguments[3])
        is_stored = builder.icmp_signed(">=", numbers(list(range(kind.count))), first)
        old = builder.load(address, align=4)
        builder.store(builder.select(is_stored, arguments[2], old), address, align=4)

    return types.void(array, index, _LanesType(array.dtype), types.int64), emit


def _filled(builder: Any, kind: Any, element: Any) -> Any:
    first = builder.insert_element(kind(ir.Undefined), element, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), kind.count)(None))


def _emit_splat(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    lanes = signature.return_type
    element = context.cast(builder, arguments[1], signature.args[1], lanes.element)
    return _filled(builder, context.get_value_type(lanes), element)


def _splat(_: Any, array: Any, number: Any) -> Any:
    return _LanesType(array.dtype)(array, number), _emit_splat


def _splat_wide(_: Any, array: Any, number: Any) -> Any:
    return _LanesType(array.dtype, WIDE)(array, number), _emit_splat


def _call(builder: Any, name: str, lanes: Any, result: Any, arguments: Any, **flags: Any) -> Any:
    """Call one of LLVM's own functions on such lanes."""
    kind = ir.FunctionType(result, [each.type for each in arguments])
    name = f"llvm.{name}.v{lanes.count}f{lanes.element.bitwidth}"
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, name), arguments, **flags
    )


def _multiply_add(_: Any, first: Any, second: Any, third: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, "fmuladd", first, arguments[0].type, arguments)

    return first(first, first, first), emit


def _over_root(_: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fdiv(
            arguments[0], _call(builder, "sqrt", first, arguments[0].type, arguments[1:])
        )

    return first(first, first), emit


def _total(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        element = arguments[0].type.element
        terms = [element(0), arguments[0]]
        return _call(builder, "vector.reduce.fadd", lanes, element, terms, fastmath=("reassoc",))

    return lanes.element(lanes), emit


def _positive_bits(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        is_positive = builder.fcmp_ordered(">", arguments[0], arguments[0].type(None))
        return builder.zext(builder.bitcast(is_positive, ir.IntType(lanes.count)), ir.IntType(64))

    return types.int64(lanes), emit


def _where_bits(_: Any, bits: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        own = builder.trunc(arguments[0], ir.IntType(lanes.count))
        is_set = builder.bitcast(own, ir.VectorType(ir.IntType(1), lanes.count))
        return builder.select(is_set, arguments[1], arguments[1].type(None))

    return lanes(types.int64, lanes), emit


def _maximum(_: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments), *arguments)

    return first(first, first), emit


def _add(_: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fadd(*arguments)

    return first(first, first), emit


def _multiply(_: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fmul(*arguments)

    return first(first, first), emit


def _if_at_least(_: Any, value: Any, least: Any, then: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">=", *arguments[:2]), *arguments[2:])

    return value(value, value, value, value), emit


def _is_any(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        is_set = builder.fcmp_ordered("!=", arguments[0], arguments[0].type(None))
        bits = builder.bitcast(is_set, ir.IntType(lanes.count))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(lanes), emit


def _run(_: Any, address: Any, work: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        rows = context.make_array(work)(context, builder, arguments[1]).data
        kind = ir.FunctionType(ir.VoidType(), [rows.type])
        builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), [rows])

    return types.void(address, work), emit


load: Callable[[Any, Any], Lanes] = intrinsic(_load)
store: Callable[[Any, Any, Lanes], None] = intrinsic(_store)
store_from: Callable[[Any, Any, Lanes, int], None] = intrinsic(_store_from)
splat: Callable[[Any, Any], Lanes] = intrinsic(_splat)
maximum: Callable[[Lanes, Lanes], Lanes] = intrinsic(_maximum)
add: Callable[[Lanes, Lanes], Lanes] = intrinsic(_add)
multiply: Callable[[Lanes, Lanes], Lanes] = intrinsic(_multiply)
if_at_least: Callable[[Lanes, Lanes, Lanes, Lanes], Lanes] = intrinsic(_if_at_least)
is_any: Callable[[Lanes], bool] = intrinsic(_is_any)
run: Callable[[int, Any], None] = intrinsic(_run)
load_wide: Callable[[Any, Any], Lanes] = intrinsic(_load_wide)
splat_wide: Callable[[Any, Any], Lanes] = intrinsic(_splat_wide)
multiply_add: Callable[[Lanes, Lanes, Lanes], Lanes] = intrinsic(_multiply_add)
over_root: Callable[[Lanes, Lanes], Lanes] = intrinsic(_over_root)
total: Callable[[Lanes], float] = intrinsic(_total)
positive_bits: Callable[[Lanes], int] = intrinsic(_positive_bits)
where_bits: Callable[[int, Lanes], Lanes] = intrinsic(_where_bits)
