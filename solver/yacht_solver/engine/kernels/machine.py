"""The processor that Numba compiles for, and turning passes into its machine code."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import llvmlite
from llvmlite import binding as llvm
from numba.core.registry import cpu_target

from yacht_solver.engine.kernels.code_cache import code_cache
from yacht_solver.engine.kernels.emit import Vector, emit
from yacht_solver.engine.plan import Pass

Passes = dict[str, Callable[[], Pass]]  # Planned only if their code isn't cached.


class Processor(NamedTuple):
    triple: str
    name: str
    features: str

    @property
    def vectors(self) -> tuple[str, int, int]:
        """Give the vectors' name, their bits, and how many registers may hold rows."""
        features = self.features.split(",")
        if "+avx512f" in features:
            return "AVX-512", 512, 28
        if "+avx" in features:
            return "AVX2" if "+avx2" in features else "AVX", 256, 13
        if self.triple.startswith(("aarch64", "arm64")):
            return "NEON", 128, 28
        # Where there are none, LLVM does a row's lanes one by one.
        return "SSE2" if self.triple.startswith("x86_64") else "none", 128, 13

    def vector(self, element_bits: int) -> Vector:
        _, bits, registers = self.vectors
        return Vector(bits, element_bits, registers)

    def target_machine(self) -> llvm.TargetMachine:
        target = llvm.Target.from_triple(self.triple)
        return target.create_target_machine(self.name, self.features, opt=1, jit=True)

    def compile(self, passes: Passes, element_bits: int) -> bytes:
        vector = self.vector(element_bits)
        text = "".join(emit(name, plan(), vector) for name, plan in passes.items())
        module = llvm.parse_assembly(text, llvm.create_context())
        module.triple = self.triple
        return bytes(self.target_machine().emit_object(module))


HOST = Processor(*cpu_target.target_context.codegen().magic_tuple())


class MachineCode:
    """Passes, loaded. Their `addresses` are good for as long as this object lives."""

    def __init__(self, key: str, passes: Passes, element_bits: int) -> None:
        """`key` must tell apart all the plans that these names can stand for."""
        cache = code_cache("turn")
        full_key = repr((key, list(passes), element_bits, HOST, llvmlite.__version__))
        code = cache and cache.load(full_key)
        if not code:
            code = HOST.compile(passes, element_bits)
            if cache:
                cache.save(full_key, code)
        self._engine = _loaded(code)
        self.addresses = {name: int(self._engine.get_function_address(name)) for name in passes}


@lru_cache(8)
def _loaded(code: bytes) -> llvm.ExecutionEngine:
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), HOST.target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine
