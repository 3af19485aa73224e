"""Fetching the pinned Python for browsers, and its wheels, through npm and pip."""

import hashlib
import importlib.util
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from yacht_solver import InputError, Reporter, StoredTable

PYODIDE = "314.0.7"  # The next has lost its guard against a crash of iOS: Pyodide's issue 5670.

_PYODIDE_SHA256 = "66b7949e5a0cba2250b586d7e368bf12fb482800748d182c4618254b685ffaa0"
_WHEELS = Path(__file__).parent / "wheels.txt"
_FOR_BROWSERS = (
    "--no-deps --only-binary :all: --python-version 3.14 "
    "--platform pyemscripten_2026_0_wasm32 --platform manylinux2014_x86_64"
)


def fetch_runtime(reporter: Reporter) -> tuple[Path, list[Path]]:
    """Fetch Pyodide's archive and the wheels, from the cache if they are there and sound."""
    folder = StoredTable.folder() / "runtime"
    wanted = [_PYODIDE_SHA256, *re.findall(r"sha256:(\w+)", _WHEELS.read_text())]
    if not set(wanted) <= _by_hash(folder).keys():
        pack = [program("npm"), "pack", "--loglevel=error", f"pyodide@{PYODIDE}"]
        download = [*_pip(), "download", "--quiet", *_FOR_BROWSERS.split(), "-r", str(_WHEELS)]
        reporter.announce("Fetching Python for browsers. This is done only once.")
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as scratch:
            run(pack, scratch, "Check the network, and npm's registry")
            run(download, scratch, "Check the network, and pip's index")
            for path in Path(scratch).iterdir():
                path.replace(folder / path.name)
    found = _by_hash(folder)
    if not set(wanted) <= found.keys():
        raise InputError(
            "A file that was fetched doesn't have its pinned hash, so it is not used. "
            "Check which registries npm and pip are set to."
        )
    pyodide, *wheels = (found[digest] for digest in wanted)
    return pyodide, wheels


def program(name: str) -> str:
    if (path := shutil.which(name)) is None:
        raise InputError(f"Exporting the app needs {name}. Install Node.js 20 or later, with npm.")
    return path


def run(command: list[str], folder: str | Path, remedy: str) -> None:
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if ran.returncode:
        said = " ".join(ran.stderr.split())[-400:] or f"exit code {ran.returncode}"
        raise InputError(f"{Path(command[0]).name} failed: {said}. {remedy}.")


def _pip() -> list[str]:
    """An environment that uv made has no pip of its own."""
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    if pip := shutil.which("pip") or shutil.which("pip3"):
        return [pip]
    if uv := shutil.which("uv"):
        return [uv, "tool", "run", "pip"]
    raise InputError("Exporting the app needs pip or uv. Install one of them.")


def _by_hash(folder: Path) -> dict[str, Path]:
    files = filter(Path.is_file, folder.glob("*"))
    return {hashlib.sha256(path.read_bytes()).hexdigest(): path for path in files}
