"""Three brokers, two instances, a profile service and a Connect worker, each a process to kill."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path
from typing import Any

from harness import ROOT, ask, free_ports

# These processes live for seconds, so they start as cheaply as a JVM can.
FRUGAL = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote", "-XX:+ExitOnOutOfMemoryError"]
BUILT = {
    "local-servers/target/local-servers.jar": "local-servers.jar",
    "local-servers/target/lib": "lib",
    "sinks/target/refinery-sinks-plugin": "plugin",
    "refinery-service/target/quarkus-app": "refinery-service",
    "profile-service/target/quarkus-app": "profile-service",
}


class Server:
    """A JVM that halts when its input ends, so that none outlives the run."""

    def __init__(self, name: str, folder: Path, kind: str, arguments: list[Any], url: str = "", **environment: str) -> None:
        self.name, self.folder, self.url = name, folder, url
        self.arguments = [str(each) for each in arguments]
        self.environment = {**os.environ, **environment}
        self.archive = folder / f"{kind}.jsa"
        self.process: subprocess.Popen[bytes] | None = None

    def start(self, answers: bool = False) -> None:
        sharing = f"-XX:SharedArchiveFile={self.archive}" if self.archive.exists() else "-XX:+RecordDynamicDumpInfo"
        with (self.folder / f"{self.name}.log").open("a") as log:
            self.process = subprocess.Popen(
                ["java", *FRUGAL, sharing, "-Xlog:disable", *self.arguments],
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE if answers else log,
                stderr=log,
            )

    def share_classes(self) -> None:
        """Saves the classes that it has loaded, for later starts of its kind to map."""
        assert self.process
        subprocess.run(["jcmd", str(self.process.pid), "VM.cds", "dynamic_dump", self.archive], stdout=subprocess.DEVNULL, check=True)

    def dump_threads(self) -> None:
        """Beside its log, to show where it has stalled."""
        if self.process:
            with (self.folder / f"{self.name}.threads").open("w") as threads:
                subprocess.run(["jcmd", str(self.process.pid), "Thread.print"], stdout=threads, stderr=threads, check=False)

    def send(self, number: int) -> None:
        assert self.process
        self.process.send_signal(number)

    def end(self, number: int = signal.SIGKILL) -> None:
        if self.process:
            self.process.send_signal(number)
            self.process.wait()
            self.process = None

    def forget(self) -> None:
        shutil.rmtree(self.folder / self.name)

    def is_ready(self) -> bool:
        return ask(self.url + "/q/health/ready")[0] == 200


class Cluster:
    """Its brokers keep Kafka's default of one replica. Use it in a `with`."""

    def __init__(self, folder: Path, database_url: str, seed: int, timeout_ms: int, at_least_once: bool) -> None:
        self.folder, self.timeout_ms = folder, timeout_ms
        self.controller_port, registry, worker, profiles, first, second, *self.broker_ports = free_ports(9)
        self.registry = f"http://127.0.0.1:{registry}"
        bootstrap = ",".join(f"127.0.0.1:{port}" for port in self.broker_ports)
        classes = ["-cp", "witness.jar:local-servers.jar"]
        database = {"REFINERY_CONNECTION_WAREHOUSE": database_url}

        def service(name: str, module: str, port: int, *more: str) -> Server:
            settings = [
                f"quarkus.http.port={port}",
                f"refinery.data={name}",
                "refinery.exit-with-parent=true",
                f"refinery.registry.url={self.registry}",
                f"refinery.kafka.bootstrap.servers={bootstrap}",
                f"refinery.kafka.session.timeout.ms={timeout_ms}",
                f"refinery.kafka.transaction.timeout.ms={timeout_ms}",
                "refinery.kafka.heartbeat.interval.ms=500",
                # A replicated transaction costs many requests, and all the brokers share these processors.
                "refinery.kafka.commit.interval.ms=500",
                # An instance that comes back takes its share at once, so that tasks keep moving.
                "refinery.kafka.acceptable.recovery.lag=1000000000",
                *more,
            ]
            arguments = ["-Xmn96m", "-Xmx640m", *(f"-D{each}" for each in settings), "-jar", f"{module}/quarkus-run.jar"]
            return Server(name, folder, module, arguments, f"http://127.0.0.1:{port}", **database)

        links = [f"refinery.connect.url=http://127.0.0.1:{worker}", f"refinery.profiles.url=http://127.0.0.1:{profiles}"]
        unsafe = ["refinery.unsafe.at-least-once=true", "refinery.kafka.commit.interval.ms=2000"] if at_least_once else []
        self.instances = [service(f"instance-{n}", "refinery-service", port, *links, *unsafe) for n, port in [(1, first), (2, second)]]
        self.profiles = service("profiles", "profile-service", profiles)
        self.brokers = [Server(f"broker-{n}", folder, "broker", ["-Xmn64m", "-Xmx384m", *classes, "Node", f"broker-{n}.properties"]) for n in (1, 2, 3)]
        connect = ["-Xmn64m", "-Xmx384m", *classes, "io.refinery.local.connect.LocalConnect", bootstrap, worker, folder / "plugin"]
        self.worker = Server("worker", folder, "worker", connect, **database)
        self.witness = Server("witness", folder, "witness", ["-Xmn96m", "-Xmx512m", *classes, "Witness", folder, bootstrap, registry, seed])
        self.servers = [*self.instances, self.profiles, self.worker, *self.brokers, self.witness]

    def __enter__(self) -> "Cluster":
        self.copy_build()
        self.write_settings()
        self.witness.start(answers=True)
        for broker in self.brokers:
            broker.start()
        return self

    def __exit__(self, *_: object) -> None:
        for server in self.servers:
            server.end()

    def order(self, *words: Any) -> Any:
        """The witness's answer."""
        process = self.witness.process
        assert process and process.stdin and process.stdout
        process.stdin.write(" ".join(map(str, words)).encode() + b"\n")
        process.stdin.flush()
        answer = process.stdout.readline()
        if not answer:
            raise RuntimeError(f"the witness has ended; see {self.folder}/witness.log")
        return json.loads(answer)

    def copy_build(self) -> None:
        """A build rewrites jars in place, so the servers run from a copy."""
        for built, name in BUILT.items():
            if not (ROOT / built).exists():
                raise SystemExit(f"{built} is missing; run ./mvnw -Dquick -DskipTests package")
            (shutil.copytree if (ROOT / built).is_dir() else shutil.copy)(ROOT / built, self.folder / name)
        sources = sorted(Path(__file__).with_name("witness").glob("*.java"))
        quick = [f"-J{each}" for each in FRUGAL[:2]]
        subprocess.run(["javac", *quick, "-proc:none", "-cp", "local-servers.jar", "-d", "witness", *sources], cwd=self.folder, check=True)
        shutil.move(shutil.make_archive(str(self.folder / "witness"), "zip", self.folder / "witness"), self.folder / "witness.jar")

    def write_settings(self) -> None:
        shared = {
            "controller.listener.names": "CONTROLLER",
            "controller.quorum.voters": f"9@127.0.0.1:{self.controller_port}",
            "listener.security.protocol.map": "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT",
            "broker.session.timeout.ms": self.timeout_ms,
            "broker.heartbeat.interval.ms": 500,
            "auto.create.topics.enable": "false",
            "offsets.topic.num.partitions": 3,
            "transaction.state.log.num.partitions": 3,
            "transaction.abort.timed.out.transaction.cleanup.interval.ms": 500,
            "group.min.session.timeout.ms": 1000,
            "group.initial.rebalance.delay.ms": 0,
            "group.coordinator.threads": 1,
            "replica.fetch.backoff.ms": 200,
            "leader.imbalance.check.interval.seconds": 10,
            "log.cleaner.dedupe.buffer.size": 8 << 20,
            "log.index.size.max.bytes": 1 << 20,
            "num.network.threads": 1,
            "num.io.threads": 2,
        }
        nodes = [("controller", 9, "controller", f"CONTROLLER://127.0.0.1:{self.controller_port}")]
        nodes += [(f"broker-{n}", n, "broker", f"PLAINTEXT://127.0.0.1:{port}") for n, port in enumerate(self.broker_ports, 1)]
        for name, number, role, listener in nodes:
            own = {"node.id": number, "process.roles": role, "listeners": listener, "log.dirs": name}
            (self.folder / f"{name}.properties").write_text("".join(f"{key}={value}\n" for key, value in {**shared, **own}.items()))
