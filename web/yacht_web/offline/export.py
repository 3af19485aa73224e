"""Writing the offline app to a folder."""

import asyncio
import hashlib
import importlib.metadata
import json
import os
import re
import shutil
import sysconfig
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from yacht_solver import InputError, Job, Language, Reporter, Rules, Solver, StoredTable, solve
from yacht_solver.analysis.opponents import opponents
from yacht_solver.analysis.players import player_for
from yacht_solver.game.strategy import Strategy
from yacht_web import assets
from yacht_web.offline.phone import MAX_SIZE, Phone
from yacht_web.offline.runtime import PYODIDE, fetch_runtime, program, run
from yacht_web.pages.rendering import rendered
from yacht_web.site import rules_text

_HERE = Path(__file__).parent
_LIST = "yacht-files.json"  # What the export wrote, which also marks a folder as one.
_RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
_NOT_FOR_PHONES = ("__pycache__", "kernels", "scripts", "bundle.*", "wheels.txt", "*.po")
_TOO_BIG_FOR_TABLES = "maxi-yatzy", "triple-yahtzee", "yamb"  # Every export can play these.
_UNSTORED = "The table can't be stored. Set YACHT_CACHE_DIR to a folder that can be."
_HEAD = """\
  <meta http-equiv="content-security-policy" content="default-src 'self'; base-uri 'none'">
  <link rel="manifest" href="./manifest.json">
  <link rel="apple-touch-icon" href="./static/icon-192.png">
</head>"""


def export_app(folder: Path, rules: Rules, force: bool, reporter: Reporter) -> int:
    """Replace any earlier export in the folder, and return the bytes written."""
    earlier = _earlier_files(folder, force)
    node = program("node")
    tables = _tables_of(rules, reporter)
    pyodide, wheels = fetch_runtime(reporter)
    with TemporaryDirectory() as name:
        scratch, site = Path(name), Path(name, "site")
        _gather(scratch, pyodide, wheels, rules, tables)
        shutil.copytree(assets.FOLDER, site / "static")
        shutil.copytree(_HERE / "scripts", site / "static", dirs_exist_ok=True)
        (site / "runtime").mkdir()
        for each in _RUNTIME:
            shutil.copy(scratch / "package" / each, site / "runtime")
        run([node, str(_HERE / "bundle.mjs")], scratch, "Check that Node.js is 20 or later")
        _write_first_screens(site, rules)
        (site / "manifest.json").write_text(json.dumps(_manifest()))
        (site / "licences.txt").write_text(_licences(wheels), encoding="utf-8")
        names = _seal(site)
        _replace(folder, site, earlier, names)
    return sum((folder / each).stat().st_size for each in names)


def _earlier_files(folder: Path, force: bool) -> list[str]:
    if os.path.lexists(folder) and not folder.is_dir():
        raise InputError(f"{str(folder)!r} is a file. Name a folder.")
    try:
        listed = json.loads((folder / _LIST).read_text())
        return [str(name) for name in listed["files"]]
    except (OSError, ValueError, LookupError, TypeError):
        if any(folder.glob("*")) and not force:
            raise InputError(
                f"{str(folder)!r} holds other files. Choose an empty folder, or add --force to "
                "write the app among them."
            ) from None
        return []


def _tables_of(rules: Rules, reporter: Reporter) -> list[Path]:
    """List what is learned; and if they fit, the values, the bonus, the guide and tuned robots."""

    class Measurer(Reporter):
        def plan(self, job: Job) -> None:
            if job.size > MAX_SIZE:
                raise InputError("The table is too big for a phone.")

    solver = Solver.load(rules, reporter=reporter, lazy=True)
    learned = solver.solution.learning.with_distribution()[0].about
    if learned.path is None:
        raise InputError(_UNSTORED)
    paths = [] if learned.is_shipped else [learned.path]
    try:
        solve(rules, reporter=Measurer())
    except InputError:
        return paths
    if (solver := Solver.load(rules, reporter=reporter, verify=True)).path is None:
        raise InputError(_UNSTORED)
    solver.advise([1] * rules.dice, explain=1)
    for opponent in opponents(solver.cache):
        with suppress(InputError):  # The app says so, if that robot is chosen.
            player_for(Strategy.parse(opponent.strategy), solver.cache)
    own = [each for each in StoredTable.all() if each.fingerprint == rules.fingerprint]
    left_out = "targets", "duel", "learned"
    return paths + [each.path for each in own if not each.kind.startswith(left_out)]


def _gather(
    scratch: Path, pyodide: Path, wheels: list[Path], rules: Rules, tables: list[Path]
) -> None:
    """`app` is what the phone's Python finds at /app."""
    with tarfile.open(pyodide) as archive:
        # Its hash is pinned. Python has had filters only since 3.11.4, and later warns without one.
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(scratch)
    app = scratch / "app"
    for wheel in wheels:
        shutil.unpack_archive(wheel, app, "zip")
    for package in ("yacht_solver", "yacht_tables", "yacht_web"):
        shutil.copytree(
            str(files(package)), app / package, ignore=shutil.ignore_patterns(*_NOT_FOR_PHONES)
        )
    carried = {Rules.load(each).fingerprint for each in (rules, *_TOO_BIG_FOR_TABLES)}
    for shipped in StoredTable.all(app / "yacht_solver/values/learned/shipped"):
        if shipped.fingerprint not in carried:
            shipped.path.unlink()
    (app / "tables").mkdir()
    for table in tables:
        shutil.copy(table, app / "tables")
    (app / "rules.txt").write_text(rules_text(rules), encoding="utf-8")
    shutil.copy(_HERE / "bundle.py", scratch)


def _write_first_screens(site: Path, rules: Rules) -> None:
    screens = {each.code: _first_screen(rules, each.code) for each in Language.all()}
    (site / "index.html").write_text(screens.pop("en"), encoding="utf-8")
    brief = {
        code: re.sub(r"(?s)<link [^>]*>|(?<=\n)\s+", "", page) for code, page in screens.items()
    }
    script = f"export const firstScreens = {json.dumps(brief, ensure_ascii=False)};\n"
    (site / "static" / "first_screens.js").write_text(script, encoding="utf-8")


def _first_screen(rules: Rules, language: str) -> str:
    """Draw the adviser now, so that it is there before Python is."""
    asking = Phone(rules, "./").answer("GET", "/", b"", language=language)
    with ThreadPoolExecutor(1) as apart:  # The caller may be inside an event loop.
        drawn = apart.submit(asyncio.run, asking).result()
    page = drawn.body.decode().replace(f".{assets.ADDRESS}/", "./static/")
    return page.replace('app.js" blocking="render"', 'start.js"').replace("</head>", _HEAD)


def _if_cleared(language: Language) -> tuple[str, str]:
    with language.spoken():
        return language.code, rendered("cleared.html")


def _manifest() -> dict[str, object]:
    icons = [
        {"src": f"static/icon-{n}.png", "sizes": f"{n}x{n}", "purpose": "any maskable"}
        for n in (192, 512)
    ]
    colours = {"theme_color": "#0f4635", "background_color": "#f3efe6"}
    return {"name": "Yacht", "start_url": "./", "display": "standalone", "icons": icons, **colours}


def _licences(wheels: list[Path]) -> str:
    parts = [
        f"Pyodide {PYODIDE} is under the Mozilla Public License, https://mozilla.org/MPL/2.0/.\n"
        f"Its source is at https://github.com/pyodide/pyodide/tree/{PYODIDE}.\n"
        "It holds Python, whose licence is at https://docs.python.org/3.14/license.html."
    ]
    own = [
        each for each in importlib.metadata.files("yacht-solver") or () if each.name == "LICENSE"
    ]
    parts += [f"yacht-solver\n\n{each.read_text()}" for each in own]
    if (python := Path(sysconfig.get_path("stdlib"), "LICENSE.txt")).is_file():
        parts.append(f"Python\n\n{python.read_text(encoding='utf-8')}")
    for wheel in wheels:
        with zipfile.ZipFile(wheel) as archive:
            names = filter(
                re.compile(r"dist-info/(licenses/.*[^/]$|LICEN)").search, archive.namelist()
            )
            parts += [f"{name}\n\n{archive.read(name).decode(errors='replace')}" for name in names]
    return f"\n\n{'=' * 79}\n".join(parts)


def _seal(site: Path) -> list[str]:
    """Give the service worker every file's hash, so that it changes whenever any of them does."""
    worker = site / "static" / "service_worker.js"
    script = worker.read_text(encoding="utf-8")
    worker.unlink()
    # Some hosts add to any HTML that they serve, so the first screen comes within the worker.
    first_screen = (site / "index.html").read_text(encoding="utf-8")
    paths = sorted(path for path in site.rglob("*") if path.is_file() and path.name != "index.html")
    facts = {
        path.relative_to(site).as_posix(): [
            hashlib.sha256(path.read_bytes()).hexdigest(),
            path.stat().st_size,
        ]
        for path in paths
    }
    version = hashlib.sha256(f"{facts}{script}{first_screen}".encode()).hexdigest()[:16]
    screens = {"firstScreen": first_screen, "cleared": dict(map(_if_cleared, Language.all()))}
    edition = json.dumps({"version": version, "files": facts, **screens})
    # Installed apps look for their updates under this name, so it must never change.
    (site / "keeper.js").write_text(f"self.edition = {edition};\n\n{script}", encoding="utf-8")
    names = [*facts, "index.html", "keeper.js", _LIST]
    (site / _LIST).write_text(json.dumps({"format": 1, "files": names}, indent=1))
    return names


def _replace(folder: Path, site: Path, earlier: list[str], names: list[str]) -> None:
    """Only an export's own files are ever removed."""
    shutil.copytree(site, folder, dirs_exist_ok=True)
    for name in set(earlier) - set(names):
        if (path := (folder / name).resolve()).is_relative_to(folder.resolve()) and path.is_file():
            path.unlink()
