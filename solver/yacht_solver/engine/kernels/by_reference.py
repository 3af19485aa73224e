"""Handing a named tuple of arrays to a kernel by reference.

Numba would pass each of its hundreds of numbers to every helper, and then spend most of a compile
in taking that code out again.
"""

from typing import Any, TypeVar

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

Kind = TypeVar("Kind", bound=type[tuple[Any, ...]])


class _Reference(types.Type):  # type: ignore[misc]
    def __init__(self, fields: Any) -> None:
        self.fields = fields
        super().__init__(f"&{fields}")

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        """The name of a function has those of its arguments' types, so this one is short."""
        return f"{self.fields.instance_class.__name__}{self._code}", ()


@register_model(_Reference)
class _ReferenceModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Reference) -> None:
        super().__init__(manager, kind, manager.lookup(kind.fields).get_value_type().as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _Reference

    def generic_resolve(self, kind: _Reference, name: str) -> Any:
        return dict(zip(kind.fields.fields, kind.fields, strict=True)).get(name)


def _field(context: Any, builder: Any, kind: _Reference, address: Any, name: str) -> Any:
    """A field never changes, and saying so lets LLVM take its load out of loops."""
    value = builder.load(cgutils.gep_inbounds(builder, address, 0, kind.fields.fields.index(name)))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def _unboxed(kind: _Reference, given: Any, boxer: Any) -> Any:
    own = boxer.unbox(kind.fields, given)
    return NativeValue(
        cgutils.alloca_once_value(boxer.builder, own.value), own.is_error, own.cleanup
    )


lower_getattr_generic(_Reference)(_field)
unbox(_Reference)(_unboxed)


def by_reference(kind: Kind) -> Kind:
    """Kernels can then read such a tuple's fields by name, but can't unpack it or make one."""
    as_a_tuple = typeof_impl.dispatch(tuple)
    typeof_impl.register(kind, lambda value, context: _Reference(as_a_tuple(value, context)))
    return kind
