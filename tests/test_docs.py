"""The examples in the manual, in every earlier release's, and in the docstrings, run as written."""

import doctest
import inspect
import re
import shlex
import shutil

import pytest

import yacht_solver
from games import DOCS, FIXTURES, ROOT
from yacht_solver import Rules

PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
RELEASED = sorted((FIXTURES / "manuals").glob("*.md"))
WALK = DOCS / "first-program.md"  # Its steps build on each other.
OF_THIS_MACHINE = (  # These are the times and places that `precompute` and `bench` print.
    r"(?m)(ready, in|^  (table|vectors|compiling|solve,|states a|targets,|simulated|one query)) .*"
)
PUBLIC = {name: getattr(yacht_solver, name) for name in yacht_solver.__all__}


def blocks(language, pages=(*PAGES, *RELEASED)):
    found = [
        pytest.param(block, id=f"{page.name}-{number}")
        for page in sorted(pages)
        for number, block in enumerate(
            re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
        )
    ]
    assert found, f"No page has a {language} block, so the pattern must be wrong."
    return found


@pytest.fixture(autouse=True)
def samples():
    shutil.copytree(DOCS, "docs")


def run_doctest(text, names):
    test = doctest.DocTestParser().get_doctest(text, names, "example", None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert failed == 0
    assert attempted > 0


@pytest.mark.parametrize("name", PUBLIC)
def test_every_public_name_has_a_working_example(name):
    run_doctest(inspect.getdoc(PUBLIC[name]), dict(PUBLIC))


def test_the_library_is_small_and_its_manual_shows_every_name():
    manual = (DOCS / "library.md").read_text(encoding="utf-8")
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", manual, re.DOTALL))
    assert PUBLIC.keys() - set(re.findall(r"\w+", code)) == set()
    assert len(PUBLIC) <= 50


@pytest.mark.parametrize("block", blocks("pycon", {*PAGES, *RELEASED} - {WALK}))
def test_python_examples(block):
    run_doctest(block, {})


def test_the_walk_through_the_library():
    run_doctest("".join(block.values[0] for block in blocks("pycon", [WALK])), {})


def run_commands(block, yacht):
    """Yields what each command shows in the block, and what it printed.

    What follows a prompt's "> " is typed in.
    """
    examples = re.findall(r"^\$ (?:uv run )?yacht (.*)\n((?:(?!\$ ).*\n)*)", block, re.M)
    assert len(examples) == len(re.findall(r"^\$ ", block, re.M)) > 0
    for command, shown in examples:
        typed = re.findall(r"\S>(?: (.*))?$", shown, re.M) if command.startswith("play") else []
        ran = yacht("", *shlex.split(command), stdin="".join(f"{line}\n" for line in typed))
        assert ran.code == (2 if shown.startswith("Error") else 0), ran.err
        yield shown, re.sub(" +\n", "\n", ran.out + ran.err)


@pytest.mark.parametrize("block", blocks("console", PAGES))
def test_command_examples(block, yacht):
    for shown, printed in run_commands(block, yacht):
        shown = re.sub(OF_THIS_MACHINE, r"\1...", shown)
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed


@pytest.mark.parametrize("block", blocks("console", RELEASED))
def test_released_commands_still_answer(block, yacht):
    """The layout of text for people is free to change."""
    for _, printed in run_commands(block, yacht):
        assert printed


@pytest.mark.parametrize("block", blocks("toml"))
def test_rule_examples(block):
    """The recipe for six Kniffel columns that 0.4.0 gave has since become a preset."""
    same = [name for name in Rules.presets() if Rules.load(name) == Rules.from_toml(block)]
    assert same == (["kniffel-6"] if block == 'extends = "kniffel"\ncolumns = 6\n' else [])


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def leads_somewhere(file, section):
        path = page.parent / file if file else page
        return path.exists() and (not section or section in sections_of(path))

    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not leads_somewhere(*link)] == []


def sections_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_sample_bot_is_the_one_that_the_manual_shows():
    shown = re.sub(r"(?m)^(>>>|\.\.\.) ", "", (DOCS / "bots.md").read_text(encoding="utf-8"))
    assert (DOCS / "sample_bot.py").read_text(encoding="utf-8") in shown
