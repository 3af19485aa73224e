"""The formats of `yacht export moves`. Each holds one piece of the table at a time."""

import shutil
import zipfile
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, BinaryIO

import click
import msgspec
import numpy as np
from numpy.typing import NDArray

from yacht_solver import Rules

Piece = dict[str, NDArray[Any]]


def moves_jsonl(pieces: Iterable[Piece], out: BinaryIO, rules: Rules) -> int:
    """An illegal option's value is null."""
    count, encoder = 0, msgspec.json.Encoder()
    for piece in pieces:
        rows = zip(*(column.tolist() for column in piece.values()), strict=True)
        out.write(encoder.encode_lines(dict(zip(piece, row, strict=True)) for row in rows))
        count += len(piece["game"])
    return count


def moves_npz(pieces: Iterable[Piece], out: BinaryIO, rules: Rules) -> int:
    """An array's length comes before its data, so the columns wait in files beside the output."""
    with ExitStack() as stack:
        count, waiting = 0, dict[str, IO[bytes]]()
        for piece in pieces:
            for name, column in piece.items():
                if name not in waiting:
                    waiting[name] = stack.enter_context(TemporaryFile(dir=Path(out.name).parent))
                waiting[name].write(column.tobytes())
            count += len(piece["game"])
        archive = stack.enter_context(zipfile.ZipFile(out, "w"))
        archive.comment = msgspec.json.encode({"rules": rules.name, "actions": _actions(rules)})
        for name, column in piece.items():
            shape = (count, *column.shape[1:])
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                header = {"descr": column.dtype.str, "fortran_order": False, "shape": shape}
                np.lib.format.write_array_header_1_0(member, header)
                waiting[name].seek(0)
                shutil.copyfileobj(waiting[name], member)
    return count


def moves_parquet(pieces: Iterable[Piece], out: BinaryIO, rules: Rules) -> int:
    try:
        import pyarrow as arrow
        from pyarrow import parquet
    except ImportError:
        raise click.ClickException(
            'Parquet needs pyarrow. In a clone of the project, run: pip install ".[rl]"'
        ) from None

    def as_arrow(column: NDArray[Any]) -> Any:
        if column.ndim == 1:
            return column
        return arrow.FixedSizeListArray.from_arrays(column.ravel(), column.shape[1])

    tables = (arrow.table({name: as_arrow(each) for name, each in p.items()}) for p in pieces)
    first, count = next(tables), 0
    with parquet.ParquetWriter(out, first.schema.with_metadata(_about(rules))) as writer:
        for table in chain([first], tables):
            writer.write_table(table)
            count += len(table)
    return count


def _about(rules: Rules) -> dict[str, str]:
    actions = msgspec.json.encode(_actions(rules)).decode()
    return {"rules": rules.name, "rules_toml": rules.to_toml(), "actions": actions}


def _actions(rules: Rules) -> list[str]:
    """A keep is named by the places of its dice, from 1."""
    places = range(rules.dice)
    keeps = ["".join(str(n + 1) for n in places if bits >> n & 1) for bits in range(2**rules.dice)]
    names = [f"keep dice {keep}" if keep else "keep none" for keep in keeps]
    return [*names, *(box.name for box in rules.boxes)]
