"""A real Dask scheduler and its worker processes, on loopback."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager

from distributed import Client


def start(*words):
    command = [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1", "--no-dashboard"]
    # Even without a dashboard there is an HTTP server, by default on every interface.
    command += ["--dashboard-address", "127.0.0.1:0"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


class Cluster:
    def __init__(self, address, scheduler, folder):
        self.address, self.scheduler, self.folder, self.workers = address, scheduler, folder, []

    def fill(self, count):
        """Starts workers until `count` are alive and known to the scheduler."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        flags = ["--nthreads", "1", "--no-nanny", "--local-directory", str(self.folder)]
        self.workers += [
            start("worker", self.address, *flags) for _ in range(count - len(self.workers))
        ]
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)


@contextmanager
def running_cluster(folder, workers):
    file = folder / "scheduler.json"
    cluster = Cluster(
        None, start("scheduler", "--port", "0", "--scheduler-file", str(file)), folder
    )
    try:
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        cluster.address = json.loads(file.read_text())["address"]
        cluster.fill(workers)
        yield cluster
    finally:
        for process in [*cluster.workers, cluster.scheduler]:
            process.kill()
            process.wait()


def wait_until(holds, seconds=120):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
