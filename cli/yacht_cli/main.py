"""Finding the command, and turning failures into exit codes."""

import io
import os
import sys
from contextlib import suppress
from importlib import import_module

import click

import yacht_solver

_GROUPS = {
    "Solve": ("advise", "precompute", "bench"),
    "Play": ("serve", "play", "score", "rules"),
    "Improve": ("review", "history", "train", "guide", "add"),
    "Study": ("stats", "compare", "simulate", "export", "tables"),
}
_COMMANDS = [name for names in _GROUPS.values() for name in names]
_EXAMPLES = [
    ("yacht advise 11666", "the best move for this roll"),
    ("yacht precompute", "solve the whole game, and store its table"),
    ("yacht bench", "time the solver"),
    ("yacht serve", "open the app"),
    ("yacht play Ann Bo --rules yatzy", "play in the terminal"),
    ("yacht advise --help", "the flags and examples of one command"),
]


class _Commands(click.Group):
    """It imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in _COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and not ctx.resilient_parsing and args[0] not in _COMMANDS:
            flags = [flag for option in self.get_params(ctx) for flag in option.opts]
            if args[0] not in flags:
                from yacht_cli.wrong_command import suggestion

                ctx.fail(suggestion(args, _COMMANDS))
        return super().parse_args(ctx, args)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the commands by group, each with its whole first sentence, and then the rest."""
        width = max(map(len, _COMMANDS))
        for title, names in _GROUPS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(name.ljust(width), _command(name).get_short_help_str(999)) for name in names]
                )
        with formatter.section("Examples"):
            formatter.write_dl(_EXAMPLES, col_max=40)
        click.Command.format_options(self, ctx, formatter)


def _command(name: str) -> click.Command:
    command: click.Command = getattr(import_module(f"yacht_cli.commands.{name}"), name)
    return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(yacht_solver.__version__, prog_name="yacht-solver")
def yacht() -> None:
    """The best move in Yacht, Yahtzee and their relatives."""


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
