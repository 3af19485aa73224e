"""Bring every catalogue up to date with the source, check it, and compile it.

uv run python tools/catalogues.py        # After changing a message or a translation.
uv run python tools/catalogues.py it     # To begin a new language.
"""

import ast
import io
import json
import sys
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path
from string import Formatter

from babel.messages import extract, mofile, pofile
from babel.messages.catalog import Catalog, Message

from yacht_solver import Rules

ROOT = Path(__file__).parent.parent
FOLDER = ROOT / "solver/yacht_solver/languages"

_READERS = {".js": "javascript", ".html": "jinja2", ".md": "jinja2"}
# Errors in a rule file's text, and those that only a program or the terminal can meet.
_ENGLISH_ONLY = [
    *(f"*/rules/{name}.py" for name in ("asked_for", "rule_files")),
    *(f"*/analysis/{name}.py" for name in ("bots", "grade", "policies")),
    *(f"*/analysis/{name}.py" for name in ("answers", "batch", "bulk_values")),
    *(f"*/{name}.py" for name in ("api", "api_types", "cluster", "evaluator", "export")),
    *(f"*/{name}.py" for name in ("questions", "runtime", "server", "solution", "solver")),
    *("*/kernels/*", "*/bulk_play/*", "*/simulation/*", "*/gym/*", "*/workers.py", "*/training.py"),
]
# Which argument of each call is a message.
_CALLS = dict.fromkeys(["said", "to_say", "Message", "InputError", "NoNumbaError"], 0)
_CALLS |= dict.fromkeys(["RefusedError", "TooBigError", "warning", "notice"], 0)
_CALLS |= {"StatusError": 1, "whole_number": 1}
_IN_PAGES = {"_": None, "said": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}

Found = Iterator[tuple[str | None, str | tuple[str, ...]]]  # Each context and English.


def messages() -> Catalog:
    """Every message, with no translation."""
    found = Catalog()
    for context, english in [*_in_presets(), *_in_source()]:
        found.add(english, context=context)
    return found


def _in_presets() -> Iterator[tuple[str, str]]:
    for rules in map(Rules.load, Rules.presets()):
        yield from ((f"box {box.name}", box.label) for box in rules.boxes)
        yield from (
            (f"column {each.name}", each.label) for each in rules.columns if rules.columns[1:]
        )
        yield from (("game", text) for text in (rules.title, rules.description))


def _in_source() -> Found:
    for path in sorted([*ROOT.glob("solver/**/*.py"), *ROOT.glob("web/**/*")]):
        if path.suffix == ".py" and not any(fnmatch(path.as_posix(), p) for p in _ENGLISH_ONLY):
            yield from _in_python(path)
        elif reader := _READERS.get(path.suffix):
            found = extract.extract_from_file(reader, path, _IN_PAGES, options={"silent": "false"})
            for _, english, _, context in found:
                yield "script" if path.suffix == ".js" else context, english


def _in_python(path: Path) -> Found:
    """An f-string is no message, and stays English. Babel would take pieces of one."""
    for call in ast.walk(ast.parse(path.read_bytes())):
        if not isinstance(call, ast.Call):
            continue
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        texts = [each.value if isinstance(each, ast.Constant) else None for each in call.args]
        match name, texts:
            case "plural", [str(one), str(several), *_]:
                yield None, (one, several)
            case "pgettext", [str(context), str(english), *_]:
                yield context, english
            case _ if name in _CALLS and isinstance(text := [*texts, None][_CALLS[name]], str):
                yield None, text


def read(code: str) -> Catalog:
    with (FOLDER / f"{code}.po").open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def compiled(catalogue: Catalog) -> bytes:
    mofile.write_mo(file := io.BytesIO(), catalogue, use_fuzzy=False)
    return file.getvalue()


def names(catalogues: Iterable[Catalog]) -> str:
    """What each language calls the boxes and columns."""
    found: dict[str, dict[str, list[str]]] = {}
    for message in (each for catalogue in catalogues for each in catalogue):
        if message.context and message.context.startswith(("box ", "column ")):
            labels = found.setdefault(message.context, {}).setdefault(str(message.id), [])
            labels.append(str(message.string))
    lines = (
        f"{json.dumps(key)}: {json.dumps(each, ensure_ascii=False)}" for key, each in found.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def faults_in(catalogue: Catalog, wanted: Catalog) -> Iterator[str]:
    for message in [*catalogue, *catalogue.obsolete.values()]:
        if message.id and wanted.get(message.id, message.context) is None:
            yield f"stale: {message.id!r}"
    for message in wanted:
        own = catalogue.get(message.id, message.context)
        if message.id and (own is None or own.fuzzy or not all(_forms(own.string))):
            yield f"missing: {message.id!r}"
        elif own and not _is_well_formed(own, message, catalogue.num_plurals):
            yield f"malformed: {message.id!r}"


def _is_well_formed(own: Message, english: Message, plurals: int) -> bool:
    """It has the places of its English, and a form for each of the language's plurals."""
    forms = _forms(own.string)
    if own.id != english.id or len(forms) != (plurals if english.pluralizable else 1):
        return False
    try:
        return all(_places(form) == _places(_forms(english.id)[-1]) for form in forms)
    except ValueError:
        return False


def _forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return list(text) if isinstance(text, tuple | list) else [text or ""]


def _places(text: str) -> set[tuple[str | None, ...]]:
    return {tuple(place) for _, *place in Formatter().parse(text) if place[0] is not None}


def main(new: list[str]) -> int:
    wanted, count = messages(), 0
    for code in (codes := sorted({*new, *(path.stem for path in FOLDER.glob("*.po"))})):
        path = FOLDER / f"{code}.po"
        catalogue = read(code) if path.exists() else Catalog(code, fuzzy=False, charset="utf-8")
        catalogue.update(wanted, no_fuzzy_matching=True, update_creation_date=False)
        for message in catalogue:
            message.flags &= {"fuzzy"}
        with path.open("wb") as file:
            pofile.write_po(file, catalogue, width=0, no_location=True, ignore_obsolete=True)
        path.with_suffix(".mo").write_bytes(compiled(catalogue := read(code)))
        for fault in faults_in(catalogue, wanted):
            count += 1
            print(f"{path.name}: {fault}")
    (FOLDER / "names.json").write_text(names(map(read, codes)), encoding="utf-8")
    return 1 if count else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
