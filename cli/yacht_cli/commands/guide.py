"""`yacht guide`"""

from pathlib import Path

import click

from yacht_cli.flags import json_flag, load_rules, load_solver, rules_flag, threads_flag
from yacht_cli.output_file import check_output
from yacht_cli.terminal import clipped, file_name, say, say_json, tell, text_table, wrapped
from yacht_solver import Guide, InputError, Language
from yacht_solver.analysis.guide.in_words import GUIDE_PARTS, guide_score, guide_title
from yacht_solver.files import atomic_write
from yacht_solver.language import figure, said

_FORMS = {".html": "html", ".htm": "html", ".md": "md"}


@click.command()
@click.option(
    "--lines",
    type=click.IntRange(2, 100),
    default=40,
    show_default=True,
    metavar="N",
    help="At most N.",
)
@click.option(
    "--output", type=click.Path(path_type=Path), metavar="FILE", help="Write a page: .html or .md."
)
@click.option("--force", is_flag=True, help="Replace that file if it exists.")
@click.option("--lang", "code", metavar="CODE", help="de, sv, fr, es or hr, in place of English.")
@rules_flag
@threads_flag
@json_flag
def guide(
    lines: int,
    output: Path | None,
    force: bool,
    code: str | None,
    rules_source: str | None,
    threads: int | None,
    as_json: bool,
) -> None:
    """Find a strategy that fits on one page, and say what it scores.

    \b
    Examples:
      yacht guide
      yacht guide --rules yatzy --lang sv --output yatzy.html
    """
    if output:
        if output.suffix.lower() not in _FORMS:
            raise InputError(f"Can't tell the form of {str(output)!r}. End it in .html or .md.")
        check_output(output, force)
    if (language := Language.of(code or "en")) is None:
        codes = ", ".join(each.code for each in Language.all())
        raise InputError(f"There is no guide in {code!r}. Choose one of {codes}.")
    solver = load_solver(load_rules(rules_source), threads)
    solver.guide(lines)  # Any wait is told of in English, like the rest of the terminal.
    with language.spoken():
        _give(solver.guide(lines), output, as_json)
    if output:
        tell(f"Wrote the guide to {file_name(output)}")


def _give(found: Guide, output: Path | None, as_json: bool) -> None:
    if output:
        from yacht_web import guide_page

        with atomic_write(output) as file:
            file.write(guide_page(found, _FORMS[output.suffix.lower()]).encode())
    if as_json:
        keys = ("lines", "usual", "notes", "expected_score", "standard_error", "loss")
        say_json({"rules": found.rules.name, **{key: getattr(found, key) for key in keys}})
    elif output:
        say(wrapped(guide_score(found), indent=0))
    else:
        _show(found)


def _show(guide: Guide) -> None:
    say(guide_title(guide), bold=True)
    say(wrapped(guide_score(guide), indent=0))
    say("\n" + wrapped(" ".join(guide.notes), indent=0))
    for part, heading in GUIDE_PARTS.items():
        lines = [(number, line) for number, line in enumerate(guide.lines, 1) if line.part == part]
        if lines:
            say(f"\n{said('worth'):>9}  {said(heading)}", bold=True)
        for number, line in lines:
            worth = "" if line.worth is None else figure(line.worth, ".2f")
            say(f"{number:>3} {worth:>5}  {wrapped(line.text, indent=11).lstrip()}")
    if guide.usual:
        say("\n" + said("Usual scores"), bold=True)
        say(
            text_table(
                [[clipped(box.local_label, 60), guide.usual[box.name]] for box in guide.rules.boxes]
            )
        )
