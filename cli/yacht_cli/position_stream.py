"""`yacht advise --stdin`: one JSON position a line in, one JSON answer a line out."""

import io
import sys

from yacht_cli.flags import load_rules
from yacht_cli.terminal import TerminalReporter, say_json
from yacht_solver import Solvers
from yacht_solver.questions import MAX_LINE


def answer_lines(rules_source: str | None) -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8", errors="replace")  # JSON is, in any locale.
    solvers = Solvers(load_rules(rules_source), reporter=TerminalReporter())
    for answer in solvers.answer_lines(iter(_next_line, "")):
        say_json(answer)


def _next_line() -> str:
    """Read a line. Of one that is past the limit, keep only enough to refuse it."""
    line = rest = sys.stdin.readline(MAX_LINE + 1)
    while len(rest) > MAX_LINE and not rest.endswith("\n"):
        rest = sys.stdin.readline(MAX_LINE + 1)
    return line
