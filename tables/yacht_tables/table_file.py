"""One table as a safetensors file, with checksums in its metadata.

    header length (8 bytes) | JSON header | the arrays, back to back

The header's `block_crc32` has a CRC-32 for each block of the arrays' bytes, so a query of a large
table checks only what it reads. `header_crc32` covers the header, with zeros in its own place.
"""

import mmap
import os
import sys
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from yacht_tables.atomic import atomic_write

FORMAT = 1
BLOCK = 2**16

Arrays = Mapping[str, np.ndarray]

_DTYPES = {
    "F64": "<f8",
    "F32": "<f4",
    "F16": "<f2",
    "I64": "<i8",
    "I32": "<i4",
    "U16": "<u2",
    "U8": "u1",
}
_MAX_HEADER = 2**24
_SMALL = 2**23  # Up to this size, reading and checking a whole table takes a few milliseconds.
_REMOVED = ".removed-table"
_SEAL = b'"header_crc32":"%08x"'


class DamagedTableError(Exception):
    """The file is not what was written."""


def write_table(path: Path, arrays: Arrays, metadata: Mapping[str, str]) -> None:
    names = {np.dtype(code): name for name, code in _DTYPES.items()}
    entries: dict[str, Any] = {}
    blocks: list[list[memoryview]] = []
    size = 0
    # The widest type goes first, which aligns them all.
    for name, array in sorted(arrays.items(), key=lambda item: -item[1].itemsize):
        offsets = [size, size + array.nbytes]
        entries[name] = {"dtype": names[array.dtype], "shape": array.shape, "data_offsets": offsets}
        rest = array.reshape(-1).view(np.uint8).data
        while rest:
            if size % BLOCK == 0:
                blocks.append([])
            piece, rest = rest[: BLOCK - size % BLOCK], rest[BLOCK - size % BLOCK :]
            blocks[-1].append(piece)
            size += len(piece)

    sums = "".join(f"{zlib.crc32(b''.join(block)):08x}" for block in blocks)
    about = {"header_crc32": "0" * 8, "format": str(FORMAT), **metadata, "block_crc32": sums}
    header = msgspec.json.encode({"__metadata__": about} | entries)
    header += b" " * (-(len(header) + 8) % 64)
    header = header.replace(_SEAL % 0, _SEAL % zlib.crc32(header), 1)
    with atomic_write(path) as file:
        file.write(len(header).to_bytes(8, "little") + header)
        for block in blocks:
            file.writelines(block)
        if sys.platform == "win32":  # It can't replace a table that is open.
            remove_table(path)


def remove_table(path: Path) -> None:
    """Windows can't remove a file that is mapped, but can rename it. A later call tidies up."""
    with suppress(FileNotFoundError):
        path.rename(path.with_name(f"{os.urandom(8).hex()}{_REMOVED}"))
        for each in path.parent.glob(f"*{_REMOVED}"):
            with suppress(OSError):
                each.unlink()


def _open_unguarded(name: str, flags: int) -> int:
    """As other systems do, let a file be renamed or removed while it is open."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        to_read_write_and_delete = 7
        handle = _winapi.CreateFile(
            name, _winapi.GENERIC_READ, to_read_write_and_delete, 0, _winapi.OPEN_EXISTING, 0, 0
        )
        return msvcrt.open_osfhandle(handle, os.O_RDONLY)
    return os.open(name, flags)


class TableFile:
    """A table opened for reading. Use `arrays` only where it has been checked."""

    def __init__(self, path: Path) -> None:
        with open(path, "rb", opener=_open_unguarded) as file:
            size = os.fstat(file.fileno()).st_size
            length = int.from_bytes(file.read(8), "little")
            if not 0 < length <= min(size - 8, _MAX_HEADER):
                raise DamagedTableError("its header is cut short")
            self.metadata, entries = _unsealed(file.read(length))
            if size - 8 - length != max(entry["data_offsets"][1] for entry in entries.values()):
                raise DamagedTableError("it has the wrong length")
            if size <= _SMALL:
                self._data = memoryview(file.read(size))
            else:
                mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                self._data = memoryview(mapped)[8 + length :]

        self._starts = {name: entry["data_offsets"][0] for name, entry in entries.items()}
        self.arrays: Arrays = {
            name: np.frombuffer(
                self._data[slice(*entry["data_offsets"])], _DTYPES[entry["dtype"]]
            ).reshape(entry["shape"])
            for name, entry in entries.items()
        }
        self.unchecked = set(range(-(-len(self._data) // BLOCK)))
        if size <= _SMALL:
            self._check(list(self.unchecked))

    def check_all(self) -> None:
        """Check everything in one long call, which frees the GIL for another thread."""
        sums = np.frombuffer(bytes.fromhex(self.metadata["block_crc32"]), ">u4")
        full_blocks = len(self._data) // BLOCK
        if zlib.crc32(self._data[: full_blocks * BLOCK]) == _joined(sums[:full_blocks]):
            self.unchecked.difference_update(range(full_blocks))
        self._check(list(self.unchecked))

    def check(self, name: str, rows: np.ndarray | slice) -> None:
        array, start = self.arrays[name], self._starts[name]
        width = array.strides[0]
        if isinstance(rows, slice):
            low, high, _ = rows.indices(len(array))
            self._check(range((start + low * width) // BLOCK, -(-(start + high * width) // BLOCK)))
        else:
            firsts = start + rows.ravel().astype(np.int64) % len(array) * width
            blocks = np.concatenate([firsts, firsts + width - 1]) // BLOCK
            self._check(np.flatnonzero(np.bincount(blocks)).tolist())

    def _check(self, blocks: Iterable[int]) -> None:
        sums = self.metadata["block_crc32"]
        for block in blocks:
            if block in self.unchecked:
                found = zlib.crc32(self._data[block * BLOCK : (block + 1) * BLOCK])
                if f"{found:08x}" != sums[block * 8 : block * 8 + 8]:
                    raise DamagedTableError(f"block {block} fails its checksum")
                self.unchecked.discard(block)


def _joined(sums: np.ndarray) -> int:
    """Find the CRC of full blocks end to end from their own. A CRC is linear in its bits."""
    zeros, bits = bytes(BLOCK), np.arange(32)
    # What each bit of a CRC turns into over the next piece. Pieces double in size each round.
    effects = np.array([zlib.crc32(zeros, 1 << bit) for bit in range(32)]) ^ zlib.crc32(zeros)

    def carried_over(crcs: np.ndarray) -> np.ndarray:
        return np.asarray(np.bitwise_xor.reduce((crcs[:, None] >> bits & 1) * effects, axis=1))

    while len(sums) > 1:
        firsts, seconds = np.insert(sums, 0, [0] * (len(sums) % 2)).reshape(-1, 2).T
        sums, effects = carried_over(firsts) ^ seconds, carried_over(effects)
    return int(sums.sum())


def _unsealed(header: bytes) -> tuple[dict[str, str], dict[str, Any]]:
    try:
        entries = msgspec.json.decode(header)
        metadata = entries.pop("__metadata__")
        seal = int(metadata["header_crc32"], 16)
    except (ValueError, msgspec.DecodeError, LookupError, TypeError, AttributeError):
        raise DamagedTableError("its header can't be read") from None
    if zlib.crc32(header.replace(_SEAL % seal, _SEAL % 0, 1)) != seal:
        raise DamagedTableError("its header fails its checksum")
    if metadata["format"] != str(FORMAT):
        raise DamagedTableError(f"it is in format {metadata['format']}, not {FORMAT}")
    return metadata, entries
