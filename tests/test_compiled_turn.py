"""The generated code, at every vector width and for other processors."""

import ctypes
import re
from functools import partial

import numpy as np
import pytest
from llvmlite import binding as llvm

from yacht_solver import Rules
from yacht_solver.engine import plan
from yacht_solver.engine.kernels.emit import Vector, emit
from yacht_solver.engine.kernels.machine import HOST, Processor
from yacht_solver.engine.kernels.turn import work_buffer
from yacht_solver.engine.turn_values import TurnValues

pytestmark = pytest.mark.kernels


def passes_of(model):
    return {
        "best_boxes": partial(plan.best_boxes, model, from_exits=False),
        "best_alike": partial(plan.best_alike, model),
        "average_keeps": partial(plan.average_keeps, model.lattice),
        "best_keeps": partial(plan.best_keeps, model.lattice),
        "first_roll": partial(plan.first_roll, model, from_exits=False),
    }


def turn_values(model, vector, entry_values):
    """LLVM splits or joins the processor's own vectors to make this one."""
    text = "".join(emit(name, each(), vector) for name, each in passes_of(model).items())
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(text), HOST.target_machine())
    engine.finalize_object()
    rows = plan.Rows.of(model)
    work = work_buffer(4 * rows.end).view(f"f{vector.element_bits // 8}").reshape(-1, vector.lanes)
    work[rows.first_entry : rows.first_exit] = entry_values[:, : vector.lanes]
    rerolls = ["average_keeps", "best_keeps"] * (model.rolls - 1)
    for name in ["best_boxes", "best_alike", *rerolls, "first_roll"]:
        ctypes.CFUNCTYPE(None, ctypes.c_void_p)(engine.get_function_address(name))(work.ctypes.data)
    return work[0].copy()


@pytest.mark.parametrize("element_bits", [32, 64])
@pytest.mark.parametrize("rules", ["generala", "crag"])
def test_every_width_gives_the_same_bits_and_the_numpy_value(rules, element_bits):
    model = Rules.load(rules).model
    values = np.random.default_rng(1).random((len(model.boxes), 16))[model.entries.box] * 50
    values += model.entries.points[0, :, None]
    narrow, middling, wide = (
        turn_values(model, Vector(bits, element_bits, registers), values)
        for bits, registers in ((128, 3), (256, 13), (512, 28))
    )
    assert narrow.tobytes() == middling[: len(narrow)].tobytes()
    assert middling.tobytes() == wide[: len(middling)].tobytes()
    assert wide[0] == TurnValues(model, values[:, :2].astype(wide.dtype), 0).before_rolling()[0]


@pytest.mark.parametrize(
    ("processor", "instruction"),
    [
        (Processor("aarch64-unknown-linux-gnu", "generic", "+neon"), r"fadd\sv\d+\.2d"),
        (Processor("x86_64-unknown-linux-gnu", "x86-64", "+avx512f"), r"vmaxpd.*zmm"),
    ],
)
def test_it_compiles_for_other_processors(processor, instruction):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    try:
        machine = processor.target_machine()
    except RuntimeError:
        pytest.skip(f"This llvmlite has no {processor.triple}.")
    passes = passes_of(Rules.load("yahtzee").model)
    assert processor.compile(passes, 32).startswith(b"\x7fELF")
    text = "".join(emit(name, each(), processor.vector(64)) for name, each in passes.items())
    assert re.search(instruction, machine.emit_assembly(llvm.parse_assembly(text)))


def test_bench_has_one_signature_on_any_threads(yacht):
    one, two = (yacht(f"bench --rules crag --json --threads {n}").json for n in (1, 2))
    assert one["signature"] == two["signature"]
    assert one["vectors"] == HOST.vectors[0]
    assert one["signature"] != yacht("bench --rules generala --json").json["signature"]
