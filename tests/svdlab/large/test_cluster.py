"""Against a real `dask scheduler` and two `dask worker` processes, on loopback only."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from benchmarks.measure import planted
from svdlab.cli import main
from svdlab.large import blocks, cluster

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")

ROOT = Path(__file__).parents[3]
PATIENCE = 300  # seconds: a busy machine must not fail a test, but a dead one must end it


@pytest.fixture
def dask_cluster(tmp_path):
    """A client, and the workers' processes by name."""
    settings = os.environ | {"PYTHONPATH": str(ROOT), "DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
    scheduler_file = tmp_path / "scheduler.json"
    shared = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    shared.append(f"--scheduler-file={scheduler_file}")

    def start(*words):
        command = [sys.executable, "-m", "dask", *words, *shared]
        return subprocess.Popen(command, env=settings, stderr=subprocess.DEVNULL)

    scheduler = start("scheduler", "--port=0")
    workers = {x: start("worker", "--no-nanny", "--nthreads=1", f"--name={x}") for x in "ab"}
    try:
        with distributed.Client(
            scheduler_file=scheduler_file, set_as_default=False, timeout=PATIENCE
        ) as client:
            client.wait_for_workers(2, timeout=PATIENCE)
            yield client, workers
    finally:
        for process in *workers.values(), scheduler:
            process.kill()
            process.wait()


def kill_while_writing(client, name):
    """The worker dies inside a task, as it does when the system runs out of memory."""

    def arrange(dask_worker):
        import os
        import signal

        from svdlab.large import sheets

        if dask_worker.name == name:
            sheets._lines = lambda *_: os.kill(os.getpid(), getattr(signal, "SIGKILL", 9))

    client.run(arrange)


def test_a_cluster_survives_one_lost_worker_but_not_both(
    dask_cluster, tmp_path, capsys, monkeypatch
):
    client, workers = dask_cluster
    monkeypatch.setattr(blocks, "SLAB_CELLS", 2000)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", PATIENCE)
    monkeypatch.setattr(cluster, "WORKERLESS_SECONDS", 0)
    A, path = planted(6000, 8) + 100, tmp_path / "A.npy"

    def run(out):
        flags = ["-k3", "--json", f"--scheduler={client.scheduler.address}"]
        status = main(["pca", str(path), *flags, f"--out={tmp_path / out}"])
        return status, *capsys.readouterr()

    np.save(path, np.vstack([A, np.full(8, np.inf)]))
    status, _, said = run("bad")
    assert status == 1
    assert all(line.endswith("blocks)") for line in said.splitlines()[:-1])
    assert "Row 6001, column 1 of “A.npy” is inf." in said

    np.save(path, A)
    kill_while_writing(client, "a")
    status, printed, _ = run("whole")
    assert (status, workers["a"].wait(PATIENCE) != 0, workers["b"].poll()) == (0, True, None)
    U, s, _ = np.linalg.svd(A - A.mean(axis=0), full_matrices=False)
    assert_allclose(json.loads(printed)["singular_values"], s, rtol=1e-9)
    scores = pd.read_csv(tmp_path / "whole" / "scores.csv", index_col=0)
    assert list(scores.index) == list(range(1, 6001))
    assert_allclose(abs(scores), abs(U * s)[:, :3], atol=1e-10)

    kill_while_writing(client, "b")
    status, _, said = run("lost")
    assert status == 1
    assert "has no workers" in said.splitlines()[-1]
    assert not list((tmp_path / "lost").iterdir())


def test_an_unreachable_scheduler_is_one_line(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    np.save(tmp_path / "A.npy", np.eye(3))
    with socket.socket() as closed:  # bound but not listening, so the port is nobody else's
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert main(["decompose", str(tmp_path / "A.npy"), "--scheduler", address]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert f"No Dask scheduler answers at “{address}”" in line


@pytest.mark.parametrize("certificate", [None, "absent.pem"])
def test_tls_without_certificates_is_refused_before_connecting(capsys, monkeypatch, certificate):
    monkeypatch.setattr(distributed, "Client", lambda *_, **__: pytest.fail("connected"))
    tls = "distributed.comm.tls"
    with dask.config.set({f"{tls}.ca-file": certificate, f"{tls}.client.cert": certificate}):
        assert main(["pca", "A.npy", "--scheduler=tls://127.0.0.1:8786"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "no usable certificates" in line
