"""What the full-size checks share: a real `refinery up`, kcat, and a tally of results."""

import json
import os
import signal
import socket
import struct
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

ROOT = Path(__file__).resolve().parents[2]
SHARED = Path(os.environ.get("SHARED", ROOT.parent / "shared"))


def free_ports(count: int) -> list[int]:
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


def wait(what: str, condition: Callable[[], Any], seconds: float = 300, pause: float = 0.1) -> Any:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if result := condition():
            return result
        time.sleep(pause)
    raise TimeoutError(f"gave up waiting for {what}")


def ask(url: str, method: str = "GET", body: Any = None, seconds: float = 60) -> tuple[int, Any]:
    """A reply's status, which is 0 if there is none, and its JSON. A body is JSON, text, or a file."""
    headers = {"Content-Type": "application/json" if isinstance(body, dict) else "application/octet-stream"}
    if isinstance(body, Path):
        headers["Content-Length"] = str(body.stat().st_size)
        body = body.open("rb")
    elif isinstance(body, (dict, str)):
        body = (json.dumps(body) if isinstance(body, dict) else body).encode()
    try:
        try:
            reply = urlopen(Request(url, body, headers, method=method), timeout=seconds)
        except HTTPError as refusal:
            reply = refusal
        with reply:
            content = reply.read().decode(errors="replace")
            return reply.status, json.loads(content) if content and "json" in reply.headers.get("Content-Type", "") else content
    except (OSError, HTTPException) as silence:
        return 0, str(silence)


def generate_orders(folder: Path, rows: int) -> dict[str, Any]:
    """Writes orders.jsonl, orders.csv and products.csv, and gives the right answer."""
    command = [sys.executable, SHARED / "workload/orders.py", folder, "--rows", str(rows)]
    return json.loads(subprocess.check_output(command))


class Up:
    """`refinery up` on free ports, with its data in a folder. Use it in a `with`."""

    def __init__(self, folder: Path, launch: Sequence[Any] = (ROOT / "refinery", "up"), **environment: str) -> None:
        self.launch = launch
        self.data = folder / "data"
        self.log = folder / "up.log"
        self.ports = free_ports(3)
        self.server = f"http://127.0.0.1:{self.ports[0]}"
        self.broker = f"127.0.0.1:{self.ports[1]}"
        self.environment = {**os.environ, "REFINERY_SERVER": self.server, **environment}

    def __enter__(self) -> "Up":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()

    def start(self) -> None:
        flags = zip(["--port", "--kafka-port", "--registry-port"], map(str, self.ports))
        command = [*self.launch, "--data", self.data, *(word for pair in flags for word in pair)]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=self.environment)
        wait("up", lambda: "ready" in self.log.read_text() or self.process.poll() is not None, 900)
        if self.process.poll() is not None:
            raise RuntimeError(self.log.read_text())

    def kill(self, child: str | None = None) -> None:
        """kill -9 on one of the servers, or else on all of them and on `up` itself."""
        for pid in (self.data / "pids").glob(f"{child or '*'}.pid"):
            os.kill(int(pid.read_text()), signal.SIGKILL)
        if child is None:
            self.process.kill()
            self.process.wait()

    def ask(self, *arguments: Any) -> str:
        command = [ROOT / "refinery", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, env=self.environment)
        if done.returncode != 0:
            raise RuntimeError(f"refinery {arguments[0]} ended with {done.returncode}: {done.stderr}")
        return done.stdout

    def status(self, flow: str) -> dict[str, Any]:
        """The flow's status, or nothing while the server is away or has not heard of it."""
        try:
            with urlopen(f"{self.server}/api/flows/{flow}/status", timeout=30) as reply:
                return json.load(reply)
        except OSError:
            return {}

    def drained(self, flow: str, records: int) -> dict[str, int]:
        """The flow's counts, once it has settled this many records."""

        def settled() -> dict[str, int] | None:
            counts = self.status(flow).get("counts")
            return counts if counts and counts["in"] >= records and counts["pending"] == 0 else None

        return wait(f"{flow} to settle {records} records", settled, 600)

    def kcat(self, *arguments: Any, given: bytes | None = None) -> str:
        command = ["kcat", "-b", self.broker, *map(str, arguments)]
        return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout.decode()

    def create(self, topic: str, partitions: int) -> None:
        """kcat cannot choose a topic's partitions, so this sends a CreateTopics request, version 2."""
        name = topic.encode()
        header = struct.pack(">hhih", 19, 2, 1, -1)
        request = header + struct.pack(f">ih{len(name)}sihiii?", 1, len(name), name, partitions, 1, 0, 0, 60_000, False)
        with socket.create_connection(("127.0.0.1", self.ports[1])) as broker:
            broker.sendall(struct.pack(">i", len(request)) + request)
            reply = broker.makefile("rb").read(20 + len(name))
        if reply[-2:] != bytes(2):
            raise RuntimeError(f"the broker did not create {topic}: error {int.from_bytes(reply[-2:], 'big')}")

    def produce(self, topic: str, lines: Path, *options: str) -> None:
        self.kcat("-P", "-t", topic, *options, "-l", lines)

    def consume(self, topic: str, layout: str = "%s") -> list[str]:
        committed = ["-X", "isolation.level=read_committed"]
        return self.kcat("-C", "-q", "-e", "-t", topic, *committed, "-f", layout + "\n").split("\n")[:-1]


class Tally:
    def __init__(self) -> None:
        self.passed = self.failed = 0

    def expect(self, what: str, got: Any, wanted: Any) -> None:
        same = got == wanted
        print(f"ok    {what}" if same else f"FAIL  {what}: expected {wanted!r:.400}, got {got!r:.400}", flush=True)
        self.passed, self.failed = self.passed + same, self.failed + (not same)

    def finish(self) -> None:
        print(f"{self.passed} passed, {self.failed} failed")
        sys.exit(1 if self.failed or not self.passed else 0)
