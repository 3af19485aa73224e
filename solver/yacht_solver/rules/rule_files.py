"""Rule files: finding them, following `extends`, and writing them."""

import os
import re
import tomllib
from pathlib import Path

import msgspec

from yacht_solver.errors import InputError, listed, located, quoted, suggestion
from yacht_solver.files import FilePath, decode, file_path, read_bytes
from yacht_solver.rules.schema import FORMAT, Settings, checked, merged

_PRESETS = Path(__file__).parent / "presets"
_MAX_EXTENDS = 21  # Files in a chain, presets included.


def preset_names() -> list[str]:
    return sorted(path.stem for path in _PRESETS.glob("[!_]*.toml"))


def preset_name(source: FilePath) -> str | None:
    """Find the preset that `source` names, in upper or lower case, if it names one."""
    if not isinstance(source, str):
        return None
    name = re.sub("[ _]", "-", source.strip().lower())
    is_word = len(name) < 80 and name.replace("-", "").isalnum()
    return name if is_word and (_PRESETS / f"{name}.toml").is_file() else None


def find(source: FilePath, folder: Path | None = Path()) -> Path:
    """Find the file of a preset or of a path. With no folder, only a preset will do."""
    if name := preset_name(source):
        return _PRESETS / f"{name}.toml"
    if folder == _PRESETS:  # A preset extends a part that presets share.
        return _PRESETS / source
    if folder is None:
        raise InputError(
            f"{quoted(source)} is not a preset, and no rule file is opened here. "
            f"Write the rules out, or choose {listed(preset_names(), 'or')}."
        )
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"{quoted(source)} is not a rule set. Give a preset's name, or a file's.")
    path = folder / file_path(source)
    if not os.path.lexists(path):
        text = os.fspath(source)
        raise InputError(
            f"{quoted(text)} is neither a preset nor a file.{suggestion(text, preset_names())} "
            f"The presets are {listed(preset_names())}."
        )
    return path


def read(path: Path, extended_by: tuple[str, ...] = ()) -> Settings:
    """Read a file's settings, with all that it extends merged in."""
    is_preset = path.parent == _PRESETS and path.is_file()
    data = path.read_bytes() if is_preset else read_bytes(path)
    with located(str(path)):
        text = data.decode() if is_preset else decode(data)
        return resolve(parse(text), path.parent, (*extended_by, os.path.realpath(path)))


def parse(text: str) -> Settings:
    try:
        return tomllib.loads(text.replace("\xa0", " "))  # As pasted from a web page.
    except (ValueError, RecursionError) as error:
        found = re.search(r"at line (\d+)", str(error))
        line = text.rstrip("\n").split("\n")[int(found[1]) - 1 if found else -1 :][:1] or [""]
        raise InputError(
            f"This is not valid TOML: {error}. Correct {quoted(line[0])}; "
            'text goes in straight quotes, like order = "free".'
        ) from None


def one_setting(line: str) -> Settings:
    """Read KEY=VALUE. A word needs no quotes, since a shell would take them away."""
    key, _, value = map(str.strip, line.partition("="))
    if not key or not value:
        raise InputError("A setting is KEY=VALUE, like upper_bonus.threshold=60. Give both.")
    is_a_word = value[0].isalpha() and value not in ("true", "false")
    return changes(parse(f"{key} = {_value(value) if is_a_word else value}"))


def changes(table: object) -> Settings:
    if "extends" in (settings := checked(table)):
        raise InputError("extends can't be changed. Start from the other rules instead.")
    return settings


def resolve(table: object, folder: Path | None = Path(), chain: tuple[str, ...] = ()) -> Settings:
    settings = checked(table)
    if "extends" not in settings:
        return merged({}, settings)
    with located("extends"):
        base = find(settings["extends"], folder)
        if os.path.realpath(base) in chain or len(chain) >= _MAX_EXTENDS:
            raise InputError(
                f"{quoted(settings['extends'])} makes a cycle, or a chain of over {_MAX_EXTENDS} "
                "files. Let one of the files extend a preset instead."
            )
        inherited = read(base, chain)
    return merged(inherited, settings)


def to_toml(settings: Settings) -> str:
    tables = {key: value for key, value in settings.items() if isinstance(value, dict)}
    top_level = {key: value for key, value in settings.items() if key not in tables}
    lines = _pairs({"format": FORMAT} | top_level)
    for name in sorted(tables, key=lambda name: name == "boxes"):
        lines += ["", f"[{name}]", *_pairs(tables[name])]
    return "\n".join(lines) + "\n"


def _pairs(table: Settings) -> list[str]:
    return [
        f"{key if re.fullmatch('[A-Za-z0-9_-]+', key) else _value(key)} = {_value(value)}"
        for key, value in table.items()
    ]


def _value(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(_pairs(value))} }}"
    if isinstance(value, tuple):
        return f"[{', '.join(map(_value, value))}]"
    return msgspec.json.encode(value).decode()  # JSON spells these as TOML does.
