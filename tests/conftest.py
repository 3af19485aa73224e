import io
import json
import os
from dataclasses import dataclass
from random import Random

import pytest
from hypothesis import settings

from yacht_cli.main import main
from yacht_solver import SavedGame

# Where colorama is installed, a server that is still compiling would swap a later test's stdout.
os.environ["NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING"] = "1"

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def shared_cache(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        base = base.parent
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("YACHT_CACHE_DIR", str(base / "tables"))
        for name in ("YACHT_RULES", "YACHT_ENGINE", "NO_COLOR"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("YACHT_DATA_DIR", str(tmp_path / "data"))


@pytest.fixture(autouse=True)
def repeating_seeds(monkeypatch):
    """Where a test names no seed, its dice and puzzles are still the same in every run."""
    monkeypatch.setattr("secrets.randbelow", Random(0).randrange)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("YACHT_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def yacht(capsys, monkeypatch):
    """Run the command in this process. The first argument is split at spaces."""

    def run(words, *more, stdin=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin))
        code = main([*words.split(), *map(str, more)])
        return Ran(code, *capsys.readouterr())

    return run


@pytest.fixture(scope="module")
def client(shared_cache):
    from serving import served

    with served() as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    from phones import chromium

    with chromium() as browser:
        yield browser


@pytest.fixture
def phone(browser):
    from phones import phones_in

    with phones_in(browser) as open_:
        yield open_


@pytest.fixture(scope="module", params=["numba", "numpy"])
def either_form(request):
    """Runs a test once with each form of the engine."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("YACHT_ENGINE", request.param)
        yield


@pytest.fixture
def webkit(tmp_path):
    from webkit import started

    with started(tmp_path) as browser:
        yield browser


@pytest.fixture
def table(client, phone):
    """Saves a game, and opens it on a new phone."""
    return lambda game, *device: phone(f"{client.url}/games/{SavedGame(game).id}", *device)
