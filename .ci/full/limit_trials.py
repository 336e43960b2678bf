"""The ways in which a case of `limits` gives input to Refinery. Each returns what Refinery said."""

import itertools
import json
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from harness import ROOT, Up, ask, wait
from postgres import PostgreSql

HEAP = "-Xmx512m"


class Trials:
    def __init__(self, up: Up, database: PostgreSql, patience: int) -> None:
        self.up, self.database, self.patience = up, database, patience
        self.workspace = up.data / "workspace"
        self.workspace.mkdir(exist_ok=True)
        self.names = (f"trial-{number}" for number in itertools.count())

    def api(self, method: str, path: str, body: Any = None) -> Any:
        return ask(f"{self.up.server}/api/{path}", method, body, self.patience)[1]

    def until(self, what: str, condition: Callable[[], Any]) -> Any:
        return wait(what, condition, self.patience, 0.3)

    def file(self, ending: str, content: str | bytes) -> Path:
        path = self.workspace / f"{next(self.names)}.{ending}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def dataset(self, csv: str) -> str:
        name = next(self.names)
        self.api("PUT", f"datasets/{name}?file=rows.csv", csv)
        return name

    def sheet(self, file: Path, *steps: Any) -> Any:
        """The editor's view of the rows that are rejected at the last step."""
        flow = json.dumps({"name": "trial", "source": {"file": file.name}, "steps": steps})
        view = {"flow": flow, "steps": len(steps), "sample": "first", "take": 0}
        window = {"show": "rejected", "row": 0, "rows": 5, "column": 0, "columns": 0}
        return self.api("POST", "projects/default/editor/preview", {"view": view, "window": window})

    def read(self, file: Path, *steps: Any) -> Any:
        sheet = self.sheet(file, *steps)
        if "grid" not in sheet:
            return sheet
        return [problem["message"] + "; " + str(problem["fix"]) for problem in sheet["problems"]] + [row["reason"] for row in sheet["grid"]["window"]]

    def row(self, row: Any, *steps: Any) -> Any:
        return self.read(self.file("jsonl", json.dumps(row) + "\n"), *steps)

    def formula(self, expression: str) -> Any:
        return self.row({"a": "x", "n": 1}, {"op": "formula", "column": "b", "expression": expression})

    def publish(self, name: str = "", **keys: Any) -> Any:
        name = name or next(self.names)
        flow = {"name": name, "profile": False, "source": {"topic": name}, "targets": [{"topic": f"{name}.out"}], **keys}
        return self.api("PUT", f"flows/{name}", json.dumps(flow))

    def send(self, topic: str, rows: list[Any]) -> None:
        """Compressed, so that the broker takes a record that is large only once it is unpacked."""
        lines = "".join(json.dumps(row) + "\n" for row in rows).encode()
        self.up.kcat("-P", "-t", topic, "-z", "zstd", "-X", "message.max.bytes=20000000", given=lines)

    def rejecting(self, rows: list[Any], rejects: int = 1, **keys: Any) -> str:
        """Streams the rows, and gives the flow's name once it has so many rejects."""
        name = next(self.names)
        self.send(name, rows)
        verdict = self.publish(name, **keys)
        if not self.up.status(name).get("version"):
            raise RuntimeError(f"the flow was not accepted: {verdict}")
        self.until("rejects", lambda: self.up.status(name).get("counts", {}).get("rejected", 0) >= rejects)
        return name

    def stream(self, rows: list[Any], **keys: Any) -> list[str]:
        name = self.rejecting(rows, **keys)
        reasons = [group["reason"] for group in self.api("GET", f"flows/{name}/rejects/groups")["groups"]]
        self.api("DELETE", f"flows/{name}?force=true")
        return reasons

    def command(self, *arguments: Any, **environment: str) -> str:
        given = {**self.up.environment, "REFINERY_JAVA_OPTS": HEAP, **environment}
        done = subprocess.run([ROOT / "refinery", *arguments], cwd=self.workspace, env=given, capture_output=True, text=True)
        return done.stderr + done.stdout

    def run(self, file: Path, target: dict[str, Any], *steps: Any, **environment: str) -> str:
        """What `refinery run` prints, after the reasons for its first rejects."""
        flow = self.file("yaml", json.dumps({"name": "trial", "source": {"file": file.name}, "steps": steps, "targets": [target]}))
        rejects = self.file("jsonl", "")
        said = self.command("run", flow, "--rejects", rejects, **environment)
        with rejects.open() as lines:
            return " ".join([*(json.loads(line)["reason"] for line in itertools.islice(lines, 5)), said])

    def job(self, file: Path, *steps: Any, files: list[str] | None = None) -> str:
        """Saves a job that reads the file, and gives the path of its runs."""
        name = next(self.names)
        targets = [{"file": each} for each in files or [f"{name}.jsonl"]]
        flow = {"name": name, "source": {"file": file.name}, "steps": steps, "targets": targets}
        self.api("PUT", f"projects/default/jobs/{name}", json.dumps({"name": name, "flow": flow}))
        return f"projects/default/jobs/{name}/runs"

    def ended(self, run: str) -> Any:
        return wait("the run to end", lambda: (report := self.api("GET", run))["state"] not in ("queued", "running") and report, 1800)


class Case(NamedTuple):
    row: str
    says: str
    slow: bool
    run: Callable[[Trials], Any]


CASES: list[Case] = []


def case(row: str, says: str, slow: bool = False) -> Callable[[Callable[[Trials], Any]], None]:
    """Takes the first words of a row of docs/limits.md, and a pattern that the answer must match."""
    return lambda run: CASES.append(Case(row, says, slow, run))
