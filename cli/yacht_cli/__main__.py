"""The `yacht` process. Starting and ending Python as usual would be a fifth of a query's time."""

import gc
import io
import os
import sys
from contextlib import suppress


def run() -> None:
    gc.set_threshold(500_000)  # Imports make many objects, and no garbage.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.pop("NUMBA_DISABLE_JIT", None)  # Meant for other programs; ours must compile.
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace", newline=None)

    from yacht_cli.main import main

    code = main()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):  # It may be closed, or missing.
            stream.flush()
    os._exit(code)  # Every file is closed by now. After Ctrl-C, a thread may still be compiling.


if __name__ == "__main__":
    run()
