"""Generated clients, HTTP, clusters and trainers get what their own documents promise."""

import copy
import errno
import importlib
import json
import os
import pickle
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from pyarrow import parquet

from games import TINY
from serving import served_apart
from systems import needs_dask, needs_rust
from yacht_solver import InputError, Reporter, Rules, Solver, StoredTable

ENV = "yacht_solver.gym:Yacht-v0"
DUEL = Rules({"dice": 1, "boxes": {"sixes": {"face": 6}, "chance": {"points": "sum"}}})
ON_LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
}


@needs_rust
def test_a_generated_client_plays_a_game_to_its_end(client, monkeypatch):
    Path("openapi.json").write_text(client.send("/openapi.json").text)
    Path("config.json").write_text('{"post_hooks": []}')
    words = "generate --path openapi.json --config config.json --output-path made --meta none"
    command = [sys.executable, "-m", "openapi_python_client", *words.split(), "--fail-on-warning"]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == 0
    assert ran.stderr == ""

    monkeypatch.syspath_prepend(".")
    made, models = (importlib.import_module(name) for name in ("made", "made.models"))
    own = made.Client(client.url, raise_on_unexpected_status=True, httpx_args={"trust_env": False})

    def call(name, *arguments, **body):
        operation = importlib.import_module(f"made.api.default.{name}")
        while isinstance(answer := operation.sync(*arguments, client=own, **body), models.Progress):
            pass
        return answer

    assert len(call("presets").presets) == len(Rules.presets())
    state = call("start_game", body=models.NewGame(players=["Bot"], rules="crag", seed=1))
    while not state.finished:
        best = call("game_advice", state.id).options[0]
        if best.action == "keep":
            move = models.Keep(models.KeepAction.KEEP, dice=best.dice)
        else:
            move = models.Score(models.ScoreAction.SCORE, box=best.box)
        state = call("make_move", state.id, body=move)
    assert call("game_review", state.id).players[0].lost == 0
    assert isinstance(call("game_state", "nothing"), models.Refusal)


@pytest.mark.parametrize(
    ("path", "allowed"), [("/api/advise", "POST"), ("/api/games", "GET, HEAD, POST")]
)
def test_a_405_says_what_is_allowed(client, path, allowed):
    reply = client.send(path, method="PUT")
    assert reply.status == 405
    assert reply.headers["allow"] == allowed


def test_the_links_of_a_game_with_long_house_rules_work(client):
    keys = tomllib.loads(TINY.to_toml())
    keys["boxes"]["run"]["aliases"] = [f"{n} {'é' * 150}" for n in range(100)]
    client.ask("/api/games", {"players": ["Ann"], "rules": keys})
    query = urlencode({"rules": Rules(keys).to_toml()})
    assert [client.send(f"{path}?{query}").status for path in ("/", "/rules")] == [200, 200]
    assert (
        client.send("/", urlencode({"draft": "draft~1", "from": query, "rolled": 123})).status
        == 200
    )


def test_a_first_compile_is_a_202(empty_cache, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(empty_cache / "kernels"))
    with served_apart(rules="crag") as client:
        assert client.send("/api/advise", {"dice": "11666", "rules": "kniffel"}).status == 202


@contextmanager
def cluster_of(workers):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=workers, processes=False, protocol="tcp://", **ON_LOOPBACK
    ) as cluster:
        yield cluster


@needs_dask
def test_a_cluster_with_no_workers_says_so(empty_cache, monkeypatch):
    monkeypatch.setattr("yacht_solver.chances.cluster._SECONDS_WITHOUT_WORKERS", 2)
    with cluster_of(0) as cluster, pytest.raises(InputError, match="no workers"):
        Solver.load(DUEL).precompute_duel(cluster.scheduler_address)


@needs_dask
def test_workers_without_the_package_are_named_as_the_cause(empty_cache, monkeypatch):
    def missing(*_):
        raise ModuleNotFoundError("No module named 'yacht_solver'")

    monkeypatch.setattr("yacht_solver.chances.cluster._stored_duel", missing)
    with cluster_of(1) as cluster, pytest.raises(InputError, match=r"No module.*Install"):
        Solver.load(DUEL).precompute_duel(cluster.scheduler_address)


@pytest.mark.slow
@needs_dask
def test_a_scheduler_that_stops_loses_no_finished_strip(empty_cache, monkeypatch):
    monkeypatch.setattr("yacht_solver.chances.cluster._CONNECT_SECONDS", 4)

    class Stopper(Reporter):
        def progress(self, task, fraction):
            if "two-player" in task and fraction > 0.1:
                cluster.close()

    with cluster_of(1) as cluster, pytest.raises(InputError, match="scheduler has stopped"):
        Solver.load(DUEL, reporter=Stopper()).precompute_duel(cluster.scheduler_address)
    assert [table.size > 0 for table in StoredTable.all() if table.kind == "duel"] == [True]


def test_a_full_disk_stops_a_duel_with_one_message(yacht, empty_cache, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    Path("r.toml").write_text(DUEL.to_toml())
    yacht("precompute --rules r.toml")
    monkeypatch.setattr("yacht_tables.store.write_table", full)
    ran = yacht("precompute --duel --rules r.toml")
    assert ran.code == 1
    assert "in memory" not in ran.err
    assert ran.err.count("No space") == 1


@pytest.mark.parametrize("again", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_an_environment_with_regret_is_copied_in_the_middle_of_a_game(again):
    env = gymnasium.make(ENV, rules="crag", regret=True)
    env.reset(seed=1)
    env.step(0)
    twin = again(env)
    assert data_equivalence(twin.step(9), env.step(9))


def test_the_vector_form_plays_as_gymnasiums_own_does():
    settings = {"num_envs": 3, "rules": TINY, "max_episode_steps": 6}
    ours, theirs = (
        gymnasium.make_vec(ENV, vectorization_mode=mode, **settings)
        for mode in ("vector_entry_point", "sync")
    )
    ours.reset(seed=[5, 6, 7])
    theirs.reset(seed=[5, 6, 7])
    random, endings = np.random.default_rng(1), np.zeros(2, int)
    for _ in range(60):
        actions = random.integers(0, ours.single_action_space.n, 3)
        (seen, *found, _), (wanted_seen, *wanted, _) = ours.step(actions), theirs.step(actions)
        assert all((seen[key] == wanted_seen[key]).all() for key in seen)
        assert np.array_equal(found, wanted)
        endings += [found[1].sum(), found[2].sum()]
    assert endings.all()


def test_a_reset_mask_is_of_booleans():
    envs = gymnasium.make_vec(ENV, num_envs=3, rules="crag")
    envs.reset(seed=1)
    envs.step(np.full(3, 8))
    seen, _ = envs.reset(options={"reset_mask": np.array([False, False, True])})
    assert seen["filled"].tolist() == [1, 1, 0]
    with pytest.raises(ValueError, match="booleans"):
        envs.reset(options={"reset_mask": np.array([0, 0, 1])})


def test_filled_boxes_can_be_seen_as_bits():
    env = gymnasium.make(ENV, filled_bits=True)
    env.reset(seed=1)
    seen, *_ = env.step(32 + 2)
    assert seen["filled"].tolist() == [0, 0, 1] + [0] * 10
    assert seen in env.observation_space


def test_a_data_set_has_rewards_and_names_its_rules_and_actions(yacht):
    yacht("export moves m.parquet --games 1 --rules crag")
    table = parquet.read_table("m.parquet")
    actions = json.loads(table.schema.metadata[b"actions"])
    assert table.schema.metadata[b"rules"] == b"crag"
    assert actions[5] == "keep dice 13"
    assert actions[8] == "ones"
    *_, last = table.to_pylist()
    assert last["reward"] == last["values"][last["action"]]
    assert sum(table["reward"].to_pylist()) > 50
