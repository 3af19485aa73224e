"""Finding the command, and turning failures into exit codes."""

import io
import os
import sys
from contextlib import suppress
from importlib import import_module

import click

import yacht_solver

_COMMANDS = (
    "advise",
    "score",
    "play",
    "serve",
    "review",
    "history",
    "add",
    "train",
    "guide",
    "stats",
    "compare",
    "simulate",
    "rules",
    "export",
    "precompute",
    "tables",
    "bench",
)


class _Commands(click.Group):
    """It imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"yacht_cli.commands.{cmd_name}"), cmd_name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            from difflib import get_close_matches

            close = get_close_matches(args[0], _COMMANDS, n=1)
            guess = f"advise {' '.join(args)}" if args[0].isdigit() else "".join(close) or "--help"
            ctx.fail(f"There is no command {args[0]!r}. Try: yacht {guess}")
        return super().resolve_command(ctx, args)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(yacht_solver.__version__, prog_name="yacht-solver")
def yacht() -> None:
    """The exact best move in Yacht, Yahtzee and their relatives.

    \b
    Examples:
      yacht advise 11666
      yacht advise 23446 --roll 3 --filled ones=3,chance=22
      yacht play Ann Bo --rules yatzy
    """


def main(arguments: list[str] | None = None) -> int:
    """Run a command and return its exit code."""
    try:
        return yacht.main(arguments, "yacht", standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except yacht_solver.InputError as error:
        return _fail(f"{error} Add --{error.missing}." if error.missing else str(error), 2)
    except (click.Abort, KeyboardInterrupt):
        return 130
    except OSError as error:
        return _fail(f"{error}. Check the folder's permissions and free space.", 1)
    except MemoryError:
        return _fail("There is not enough memory. Close other programs, or use fewer boxes.", 1)


def run() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Starting them is much of a query's time.
    os.environ.pop("NUMBA_DISABLE_JIT", None)  # Meant for other programs; ours must compile.
    # To colour its own errors, Numba would swap sys.stdout while it compiles, even in a thread.
    os.environ.setdefault("NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING", "1")
    # Left to itself, Windows gives a pipe or a file a code page that lacks most names' letters.
    encoding = "utf-8" if os.name == "nt" and "PYTHONIOENCODING" not in os.environ else None
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace", newline=None)
    if os.name == "nt" and any(stream and stream.isatty() for stream in (sys.stdout, sys.stderr)):
        from colorama import just_fix_windows_console

        just_fix_windows_console()  # Left to itself, the classic console shows escape codes.
    code = main()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):  # It may be closed, or missing.
            stream.flush()
    if (
        "yacht_cli.bots" in sys.modules
    ):  # The user's code may have files open, or work for the exit.
        sys.exit(code)
    # Every file is closed. A normal exit would take a tenth of a query's time to free the modules,
    # and after Ctrl-C would wait for a thread that is compiling.
    os._exit(code)


def _fail(message: str, code: int) -> int:
    from yacht_cli.terminal import tell

    tell(f"Error: {message}", "red")
    return code
