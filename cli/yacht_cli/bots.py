"""Loading a strategy that is written in Python. Nothing but a command line can lead here."""

import sys
import traceback
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from inspect import isfunction
from operator import attrgetter
from pathlib import Path
from types import ModuleType

import click

from yacht_cli.terminal import printable
from yacht_solver import InputError, Position
from yacht_solver.analysis.bots import Bot
from yacht_solver.errors import listed, quoted
from yacht_solver.game.move import MoveLike

_folders: list[str] = []  # Those that bots import from, the latest first.


class BotError(click.ClickException):
    """The user's code raised the exception that is this one's cause."""

    exit_code = 2

    def format_message(self) -> str:
        return printable("\n".join([*getattr(self, "__notes__", ()), self.message]))


class NamedBot:
    """A function, by the name that was typed for it."""

    def __init__(self, text: str) -> None:
        self.__name__, self._function = text, _function_named(text)

    def __call__(self, position: Position) -> MoveLike:
        try:
            return self._function(position)
        except (Exception, SystemExit) as error:
            raise BotError(_traceback_of(error)) from error


def _function_named(text: str) -> Bot:
    source, _, name = (text, "", "") if text.lower().endswith(".py") else text.rpartition(":")
    module = _module(source.strip())
    try:
        function: Bot = attrgetter(name.strip())(module)
    except AttributeError:
        own = [
            key
            for key, each in vars(module).items()
            if isfunction(each) and each.__module__ == module.__name__ and key[0] != "_"
        ]
        choices = [f"{source}:{key}" for key in own]
        remedy = f"Choose {listed(choices, 'or')}." if own else "Add one."
        fault = f"has no function {quoted(name)}" if name else "needs a function's name after it"
        raise InputError(f"{quoted(source)} {fault}. {remedy}") from None
    if not callable(function) or isinstance(function, type):
        raise InputError(f"{quoted(text)} is not a function. Name one that takes a position.")
    return function


def _module(source: str) -> ModuleType:
    is_file = source.lower().endswith(".py")
    if is_file and not Path(source).expanduser().is_file():
        raise InputError(f"There is no file {quoted(source)}. Check its name and folder.")
    if not is_file and not all(map(str.isidentifier, source.split("."))):
        raise InputError(f"{quoted(source)} is no module's name. For a file, end it in .py.")
    try:
        if is_file:
            return _file(Path(source).expanduser().resolve())
        _look_in(Path.cwd())
        return import_module(source)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{source}.".startswith(f"{error.name}."):
            raise InputError(
                f"{quoted(source)} is no strategy, and no module that can be imported. "
                "Check its name, or give a file like bot.py:play."
            ) from None
        raise BotError(f"Can't load {quoted(source)}.\n{_traceback_of(error)}") from error


@cache
def _file(path: Path) -> ModuleType:
    """A file is run once, however many of its functions play."""
    name = f"__bot_{_file.cache_info().misses}__"  # Its own name might be one of Python's modules.
    spec = spec_from_file_location(name, path, loader=(loader := SourceFileLoader(name, str(path))))
    assert spec, "A file with a loader has a spec."
    _look_in(path.parent)
    sys.modules[name] = module = module_from_spec(spec)
    loader.exec_module(module)
    return module


def _look_in(folder: Path) -> None:
    """Let a bot import its neighbours, even if an earlier bot has others of the same names.

    Bots' folders come last, so that no file of the user's hides a module that the solver needs.
    """
    sys.path[:] = [each for each in sys.path if each not in _folders]
    for name, module in list(sys.modules.items()):
        top, spec = name.partition(".")[0], getattr(module, "__spec__", None)
        file = str(spec.origin) if spec else ""
        starts = [str(Path(other, top)) for other in _folders if other != str(folder)]
        if file.startswith(tuple(starts)) and PathFinder.find_spec(top, [str(folder)]):
            del sys.modules[name]
    _folders[:] = dict.fromkeys([str(folder), *_folders])
    sys.path += _folders


def _traceback_of(error: BaseException) -> str:
    """Leave out the frames that only led to the user's code."""
    found = traceback.TracebackException.from_exception(error)
    while found.stack and any(each in found.stack[0].filename for each in (__file__, "importlib")):
        del found.stack[0]
    return "".join(found.format()).rstrip()
