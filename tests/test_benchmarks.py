"""The wide benchmark leaves nothing out."""

import re

import click

from cases import CALLS, COMMANDS, ROUTES
from yacht_cli.main import yacht
from yacht_solver import Solver
from yacht_web import app


def test_every_command_is_timed():
    assert {each.split()[0] for each in COMMANDS} == set(yacht.list_commands(click.Context(yacht)))


def test_every_method_of_the_solver_is_timed():
    public = {name for name in vars(Solver) if not name.startswith("_")} - {"rules"}
    assert public - set(re.findall(r"\.(\w+)", " ".join(CALLS))) == set()


def test_every_route_is_timed():
    def shape(path):
        return re.sub(r"{\w+}", "*", path.partition("?")[0])

    timed = {
        (verb, shape(path)) for verb, path, *_ in (r.split(" then ")[-1].split() for r in ROUTES)
    }
    assert {(route.method, shape(route.path)) for route in app.ROUTES} - timed == set()
