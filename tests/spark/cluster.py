"""A real Spark cluster on loopback: a master, and two workers of one core each. The benchmark uses it too."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path

import pyspark

HOST = "127.0.0.1"
SPARK_HOME = Path(pyspark.__file__).parent
SETTINGS = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false", "spark.driver.host": HOST}
ENVIRONMENT = {"SPARK_HOME": str(SPARK_HOME), "SPARK_LOCAL_IP": HOST, "PYSPARK_PYTHON": sys.executable}
NO_REST_SERVER = "-Dspark.master.rest.enabled=false"


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.05)


def free_port() -> int:
    with socket.create_server((HOST, 0)) as server:
        return int(server.getsockname()[1])


class Cluster(contextlib.ExitStack):
    """Runs from entry to exit, and sets the environment that drivers need. Its logs and files are in `folder`."""

    def __init__(self, folder: Path, workers_environment: Mapping[str, str] = {}) -> None:
        super().__init__()
        self.folder = folder
        self.workers_environment = workers_environment
        self.workers: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> "Cluster":
        os.environ.update(ENVIRONMENT)
        port = free_port()
        self.url = f"spark://{HOST}:{port}"
        with contextlib.ExitStack() as on_failure:
            on_failure.push(self)
            self.start("master", "master.Master", ["--port", str(port)], {"SPARK_MASTER_OPTS": NO_REST_SERVER})
            wait_until(lambda: "ALIVE" in self.log("master"), "the master")
            for name in ("worker-0", "worker-1"):
                arguments = [self.url, "--cores", "1", "--memory", "3g", "--work-dir", str(self.folder / name)]
                environment = {"SPARK_LOCAL_DIRS": str(self.folder / f"{name}-disk"), **self.workers_environment}
                self.workers.append(self.start(name, "worker.Worker", arguments, environment))
            wait_until(lambda: self.log("master").count("Registering worker") >= 2, "the workers")
            on_failure.pop_all()
        return self

    def log(self, name: str) -> str:
        return (self.folder / f"{name}.log").read_text(errors="replace")

    def start(
        self, name: str, role: str, arguments: list[str], environment: Mapping[str, str]
    ) -> subprocess.Popen[bytes]:
        command = [str(SPARK_HOME / "bin/spark-class"), f"org.apache.spark.deploy.{role}", *arguments]
        with (self.folder / f"{name}.log").open("wb") as log:
            process = subprocess.Popen(
                ["setpriv", "--pdeathsig", "KILL", *command, "--host", HOST, "--webui-port", "0"],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env={**os.environ, **environment},
                start_new_session=True,
            )
        self.callback(self.kill, process)
        return process

    @staticmethod
    def kill(process: subprocess.Popen[bytes]) -> None:
        """Ends a daemon and its executor without warning. Their Python workers notice, and follow."""
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
