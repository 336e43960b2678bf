"""Runs a rendered chart's pods as a kubelet would: the same command, variables, user and volumes,
on a read-only root that holds what the Dockerfile copies."""

import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path
from typing import Any

from harness import ROOT

ADDRESS = "127.0.0.1"
JAVA = Path(shutil.which("java") or "java").resolve()
SYSTEM = ["/usr", "/etc", "/bin", "/lib", "/lib64", "/sys", str(JAVA.parents[1])]


def image() -> list[str]:
    copies = re.findall(r"^COPY --from=build /src/(\S+) (\S+)$", (ROOT / "Dockerfile").read_text(), re.M)
    return [word for source, path in copies for word in ("--ro-bind", str(ROOT / source), path)]


class Pod:
    def __init__(self, owner: dict[str, Any], folder: Path, secrets: dict[str, str]) -> None:
        self.name = owner["metadata"]["name"] + "-0"
        self.spec = owner["spec"]["template"]["spec"]
        self.container = self.spec["containers"][0]
        self.folder = folder
        self.secrets = secrets
        self.log = folder / f"{self.name}.log"
        self.server = f"http://{ADDRESS}:{self.container['ports'][0]['containerPort']}"

    def probe(self, kind: str) -> str:
        return self.server + self.container[kind + "Probe"]["httpGet"]["path"]

    def start(self) -> None:
        user = self.spec["securityContext"]
        system = [word for path in SYSTEM for word in ("--ro-bind-try", path, path)]
        # Bubblewrap makes the folders above a mount for its own user alone.
        parents = ["/opt", "/opt/refinery", "/opt/refinery/connect", "/opt/refinery/cli", "/var", "/var/lib", "/var/lib/refinery"]
        root = [*(word for path in parents for word in ("--dir", path)), *system, *image(), "--proc", "/proc", "--dev", "/dev"]
        root += ["--ro-bind", str(self.folder / "hosts"), "/etc/hosts", *self.mounts(), "--remount-ro", "/"]
        become = ["setpriv", f"--reuid={user['runAsUser']}", f"--regid={user['runAsGroup']}", "--clear-groups", "--no-new-privs"]
        info, told = os.pipe()
        command = ["bwrap", "--info-fd", str(told), *root, "--chdir", self.container["workingDir"], *become]
        command += self.container["command"]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(command, env=self.variables(), stdout=log, stderr=log, pass_fds=[told])
        os.close(told)
        with os.fdopen(info) as reply:
            self.pid = json.load(reply)["child-pid"]

    def stop(self) -> None:
        if self.process.poll() is None:
            os.kill(self.pid, signal.SIGTERM)
            self.process.wait(self.spec["terminationGracePeriodSeconds"])

    def variables(self) -> dict[str, str]:
        fields = {"metadata.name": self.name, "status.podIP": ADDRESS}
        known = {"PATH": f"{JAVA.parent}:/usr/bin:/bin"}
        for variable in self.container["env"]:
            source = variable.get("valueFrom", {})
            if "secretKeyRef" in source:
                value = self.secrets[source["secretKeyRef"]["key"]]
            elif "fieldRef" in source:
                value = fields[source["fieldRef"]["fieldPath"]]
            else:
                value = re.sub(r"\$\((\w+)\)", lambda name: known[name[1]], variable["value"])
            known[variable["name"]] = value
        return known

    def mounts(self) -> list[str]:
        volumes = {volume["name"]: volume for volume in self.spec["volumes"]}
        words = []
        for mount in self.container["volumeMounts"]:
            volume = volumes.get(mount["name"], {})
            claim = volume.get("persistentVolumeClaim", {}).get("claimName")
            path = self.folder / (claim or f"{mount['name']}-{self.name}")
            if "emptyDir" in volume:
                shutil.rmtree(path, ignore_errors=True)
            path.mkdir(exist_ok=True)
            os.chown(path, 0, self.spec["securityContext"]["fsGroup"])
            path.chmod(0o2775)
            words += ["--bind", str(path), mount["mountPath"]]
        return words


def pods_of(release: list[dict[str, Any]], namespace: str, folder: Path, secrets: dict[str, str]) -> dict[str, Pod]:
    """One pod of each kind, by its container's name. Only the names that Kubernetes would give resolve."""
    owners = [each for each in release if each["kind"] in ("StatefulSet", "Deployment")]
    names = [each["metadata"]["name"] for each in release if each["kind"] == "Service"]
    names += [f"{each['metadata']['name']}-0.{each['spec']['serviceName']}" for each in owners if "serviceName" in each["spec"]]
    hosts = ["localhost", os.uname().nodename, *(f"{name}.{namespace}.svc" for name in names)]
    (folder / "hosts").write_text("".join(f"{ADDRESS} {host}\n" for host in hosts))
    pods = [Pod(owner, folder, secrets) for owner in owners]
    return {pod.container["name"]: pod for pod in pods}
