"""A throw-away PostgreSQL server for the full-size checks."""

import os
import signal
import subprocess
import tempfile
from pathlib import Path

from harness import free_ports, wait

PROGRAMS = max(Path("/usr/lib/postgresql").glob("*/bin/initdb")).parent
# It refuses to run as root.
USER = {"user": "nobody", "group": "nogroup", "extra_groups": []} if os.geteuid() == 0 else {}


class PostgreSql:
    """An empty database on a free port. Use it in a `with`."""

    def __enter__(self) -> "PostgreSql":
        self.folder = tempfile.TemporaryDirectory()
        os.chmod(self.folder.name, 0o777)
        self.data = Path(self.folder.name, "data")
        self.port = str(free_ports(1)[0])
        self.url = f"jdbc:postgresql://127.0.0.1:{self.port}/postgres?user=refinery"
        command = [PROGRAMS / "initdb", "-D", self.data, "-U", "refinery", "-A", "trust", "-E", "UTF8", "-N"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd="/", **USER)
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self.folder.cleanup()

    def start(self) -> None:
        command = [PROGRAMS / "postgres", "-D", self.data, "-h", "127.0.0.1", "-p", self.port, "-k", "", "-c", "TimeZone=UTC"]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd="/", **USER)
        ready = [PROGRAMS / "pg_isready", "-q", "-h", "127.0.0.1", "-p", self.port, "-U", "refinery"]
        wait("PostgreSQL", lambda: subprocess.run(ready).returncode == 0)

    def stop(self) -> None:
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    def crash(self) -> None:
        """Ends it with no checkpoint and no word to its clients."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def copy(self, query: str, into: Path) -> None:
        """Writes a query's rows to a file, with tabs between cells."""
        self.sql(f"\\copy ({query}) to '{into}'")

    def sql(self, statements: str) -> str:
        """The rows that they give, one on each line, with | between cells."""
        address = f"postgresql://refinery@127.0.0.1:{self.port}/postgres?client_encoding=UTF8"
        command = [PROGRAMS / "psql", "-XqAt", "-v", "ON_ERROR_STOP=1", address]
        return subprocess.run(command, input=statements.encode(), stdout=subprocess.PIPE, check=True).stdout.decode().strip()
