"""Named arrays on disk: checksummed, written atomically, and built once.

This package serves `yacht_solver` and is not part of its public interface.
"""

from yacht_tables.atomic import PARTIAL, atomic_write, read_sealed, write_sealed
from yacht_tables.locks import locked
from yacht_tables.store import Store, Table, cache_folder, is_in_use
from yacht_tables.table_file import FORMAT, Arrays, DamagedTableError, TableFile

__all__ = [
    "FORMAT",
    "PARTIAL",
    "Arrays",
    "DamagedTableError",
    "Store",
    "Table",
    "TableFile",
    "atomic_write",
    "cache_folder",
    "is_in_use",
    "locked",
    "read_sealed",
    "write_sealed",
]
