"""Packing the offline app's Python as bytecode, which starts several times sooner than source.

`bundle.mjs` runs this under Pyodide, with the export's scratch folder at /scratch.
"""

import gzip
import json
import marshal
import re
import shutil
import sys
import zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import Path

_APP, _SCRATCH = Path("/app"), Path("/scratch")

# What the app never imports.
_UNUSED_IN_APP = re.compile(
    r"dist-info/|/tests/|^numpy/(f2py|fft|testing|polynomial|_pyinstaller|random/(_examples|lib))/"
    r"|^numpy/_core/(include|lib)/|^numpy/.*\.(pyi|pxd)$|(?<!multiarray)_tests\.|linux-gnu\.so$|\.c$"
    r"|^chardet/.*\.yaml$"
)
_UNUSED_IN_PYTHON = re.compile(
    r"(xml|xmlrpc|multiprocessing|unittest|_pyrepl|pydoc|pdb|doctest|pickletools|sqlite3|wsgiref|dbm"
    r"|mailbox|imaplib|smtplib|ftplib|optparse)\b"
)


def _bytecode(source: bytes, name: str) -> bytes:
    """Nothing reads docstrings here but the description of the API."""
    code = compile(source, name, "exec", optimize=0 if "yacht_" in name else 2, dont_inherit=True)
    is_unchecked = (1).to_bytes(4, "little")
    return MAGIC_NUMBER + is_unchecked + bytes(8) + marshal.dumps(code)


def _pack_python() -> None:
    with (
        zipfile.ZipFile(_SCRATCH / "package/python_stdlib.zip") as sources,
        zipfile.ZipFile(_SCRATCH / "site/runtime/python_stdlib.zip", "w") as packed,
    ):
        for name in sources.namelist():
            if name.endswith(".py") and not _UNUSED_IN_PYTHON.match(name):
                code = _bytecode(sources.read(name), name)
                packed.writestr(zipfile.ZipInfo(f"{name}c"), code, zipfile.ZIP_DEFLATED)


def _pack_app() -> None:
    """Write one gzip stream, which a browser unpacks: a line of names and sizes, then files."""
    files = {}
    for path in sorted(filter(Path.is_file, _APP.rglob("*"))):
        name = path.relative_to(_APP).as_posix()
        if _UNUSED_IN_APP.search(name):
            continue
        if path.suffix != ".py":
            files[name] = path.read_bytes()
        elif name.startswith("anyio/"):  # It reads its own source.
            cached = path.parent / "__pycache__" / f"{path.stem}.{sys.implementation.cache_tag}.pyc"
            files[name] = path.read_bytes()
            files[cached.relative_to(_APP).as_posix()] = _bytecode(files[name], str(path))
        else:
            files[f"{name}c"] = _bytecode(path.read_bytes(), str(path))
    sizes = json.dumps({name: len(content) for name, content in files.items()}).encode()
    packed = gzip.compress(b"".join([sizes, b"\n", *files.values()]), 6, mtime=0)
    (_SCRATCH / "site/runtime/app.bin").write_bytes(packed)


if __name__ == "__main__":
    shutil.copytree(_SCRATCH / "app", _APP)
    sys.path.insert(0, str(_APP))
    sys.dont_write_bytecode = True
    from yacht_web.pages.rendering import keep_templates_compiled

    keep_templates_compiled(_APP / "templates", compile_now=True)
    _pack_python()
    _pack_app()
