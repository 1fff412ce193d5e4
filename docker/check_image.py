"""Build the image with buildah, run it with no network, and measure it. Needs no Docker engine.

Run it as root, with Debian's buildah, debootstrap and iproute2. It prints the figures and writes
them to build/image-report.json. The base and the layers stay in --storage for the next run.
"""

import argparse
import json
import os
import platform
import shutil
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[1]
REPORT = PROJECT / "build/image-report.json"
SERVER_LOG = REPORT.with_name("image-server.log")
IMAGE, DEBIAN_BASE = "localhost/presidio-ko", "localhost/presidio-ko-base"
TEXT = "담당자 김하늘 과장의 번호는 010-2345-6789입니다."
VAULT = {
    "PRESIDIO_KO_POLICY": "llm",
    "PRESIDIO_KO_VAULT": "vault.db",
    "PRESIDIO_KO_KEY_FILE": "master.key",
    "PRESIDIO_KO_API_KEYS": "api-keys",
}
REQUESTS = 200


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def expect(holds: object, what: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {what}")
    print(f"ok: {what}", file=sys.stderr)


def build(buildah: list[str], base: str) -> None:
    if base == DEBIAN_BASE and base not in output(*buildah, "images"):
        subprocess.run([PROJECT / "docker/debian-base.sh", base, *buildah[1:]], check=True)
    options = [f"--build-arg=BASE={base}"]
    if index := os.environ.get("PIP_INDEX_URL"):
        options.append(f"--build-arg=PIP_INDEX_URL={index}")
    if certificates := os.environ.get("PIP_CERT"):
        options += [f"--volume={certificates}:/run/pip.pem:ro", "--build-arg=PIP_CERT=/run/pip.pem"]
    # The OCI format has no place for a health check.
    bud = ["bud", "--isolation=chroot", "--format=docker", "--layers", f"--tag={IMAGE}"]
    command = [*buildah, *bud, *options, "--file=docker/Dockerfile", "."]
    subprocess.run(command, cwd=PROJECT, stdout=sys.stderr, check=True)


class Container:
    """The image as `docker run --read-only --tmpfs /tmp -v data:/data` would run it."""

    def __init__(self, root: Path, config: dict[str, Any]) -> None:
        self.root, self.config = root, config
        data = (root / "data").stat()
        owner = f"uid={data.st_uid},gid={data.st_gid},mode=755"
        output("ip", "link", "set", "lo", "up")
        output("mount", "--bind", "-o", "ro", root, root)
        output("mount", "--rbind", "/dev", root / "dev")
        output("mount", "-t", "proc", "proc", root / "proc")
        output("mount", "-t", "tmpfs", "tmpfs", root / "tmp")
        output("mount", "-t", "tmpfs", "-o", owner, "tmpfs", root / "data")

    def start(self, command: list[str], **options: Any) -> subprocess.Popen[str]:
        chroot = [shutil.which("chroot") or "chroot", f"--userspec={self.config['User']}"]
        return subprocess.Popen(
            [*chroot, self.root, "env", "-C", self.config["WorkingDir"], *command],
            env={**dict(pair.split("=", 1) for pair in self.config["Env"]), **VAULT},
            encoding="utf-8",
            **options,
        )

    def succeeds(self, *command: str) -> bool:
        return self.start(list(command), stderr=subprocess.DEVNULL).wait() == 0

    def cli(self, *arguments: str, stdin: str = "") -> str:
        command = [*self.config["Entrypoint"], *arguments]
        process = self.start(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        printed = process.communicate(stdin)[0]
        expect(process.returncode == 0, " ".join(command))
        return printed


def ask(route: str, body: object = None, key: str | None = None) -> tuple[int, bytes]:
    headers = {"Content-Type": "application/json"}
    if key:
        headers["Authorization"] = f"Bearer {key}"
    connection = HTTPConnection("127.0.0.1", 3000, timeout=60)
    try:
        sent = None if body is None else json.dumps(body)
        connection.request("POST" if sent else "GET", route, sent, headers)
        response = connection.getresponse()
        return response.status, response.read()
    except ConnectionRefusedError:
        return 0, b""
    finally:
        connection.close()


def memory_mb(process: subprocess.Popen[str], field: str) -> int:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return round(int(status.partition(f"{field}:")[2].split()[0]) * 1024 / 1e6)


def check_cli(container: Container) -> dict[str, float]:
    expect(not container.config["User"].startswith(("0", "root")), "the user is not root")
    expect(not container.succeeds("touch", "/var/tmp/x"), "the root file system is read-only")
    expect(not container.succeeds("python", "-c", "import torch"), "there is no torch")
    container.cli("keys", "new", "master.key")
    began = time.monotonic()
    hidden = container.cli("anonymize", stdin=TEXT)
    seconds = time.monotonic() - began
    expect("김하늘" not in hidden and "2345-6789" not in hidden, "the values are hidden")
    expect(container.cli("restore", stdin=hidden) == TEXT, "the text is restored")
    return {"cli_one_sentence_s": round(seconds, 1)}


def check_server(container: Container) -> dict[str, float]:
    key = container.cli("api-keys", "new", "check", "--restore").strip()
    health_check = container.config["Healthcheck"]["Test"][1:]
    expect(not container.succeeds(*health_check), "the health check fails with no server")
    began = time.monotonic()
    command = [*container.config["Entrypoint"], *container.config["Cmd"]]
    with SERVER_LOG.open("w") as log:
        server = container.start(command, stderr=log)
    try:
        while ask("/health")[0] != 200:
            if server.poll() is not None or time.monotonic() - began > 300:
                sys.exit(f"FAILED: the server did not start. See {SERVER_LOG}")
            time.sleep(0.05)
        figures = {"server_start_s": round(time.monotonic() - began, 1)}
        figures["server_idle_rss_mb"] = memory_mb(server, "VmRSS")
        expect(container.succeeds(*health_check), "the health check passes")
        expect(ask("/")[0] == 200, "the page is served")
        expect(ask("/v1/anonymize", {"text": TEXT})[0] == 401, "the vault needs an API key")
        answers = {ask("/v1/anonymize", {"text": TEXT}, key) for _ in range(REQUESTS)}
        expect([status for status, _ in answers] == [200], f"{REQUESTS} requests get one answer")
        hidden = json.loads(answers.pop()[1])["text"]
        restored = json.loads(ask("/v1/restore", {"text": hidden}, key)[1])["text"]
        expect("김하늘" not in hidden and restored == TEXT, "the server hides and restores")
        expect("김하늘" not in SERVER_LOG.read_text(), "its log holds no value")
        return {**figures, "server_peak_rss_mb": memory_mb(server, "VmHWM")}
    finally:
        server.terminate()
        server.wait()


def size_mb(folder: Path) -> int:
    return round(int(output("du", "-sxb", folder).split()[0]) / 1e6)


def measure(root: Path, config: dict[str, Any]) -> dict[str, float]:
    sizes = {"image_mb": size_mb(root), "of_which_ours_mb": size_mb(root / "opt/presidio-ko")}
    container = Container(root, config)
    return {**sizes, **check_cli(container), **check_server(container)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", default=DEBIAN_BASE, help="default: made with debootstrap")
    parser.add_argument("--storage", default=Path.home() / ".cache/presidio-ko-image/storage")
    parser.add_argument("--inside", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.inside:
        print(json.dumps(measure(Path(arguments.inside[0]), json.loads(arguments.inside[1]))))
        return

    buildah = ["buildah", "--storage-driver=vfs", f"--root={arguments.storage}"]
    build(buildah, arguments.base)
    REPORT.parent.mkdir(exist_ok=True)
    config = json.loads(output(*buildah, "inspect", "--type=image", IMAGE))["Docker"]["config"]
    name = output(*buildah, "from", "--pull-never", IMAGE)
    try:
        root = output(*buildah, "mount", name)
        os.sync()  # or writing out the build would be timed too
        isolated = ["unshare", "--net", "--mount", sys.executable, __file__]
        figures = json.loads(output(*isolated, "--inside", root, json.dumps(config)))
    finally:
        output(*buildah, "rm", name)
    machine = f"{platform.machine()}, {len(os.sched_getaffinity(0))} cores"
    report = json.dumps({"base": arguments.base, "machine": machine, **figures}, indent=2)
    REPORT.write_text(report + "\n")
    print(report)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"FAILED: {error.cmd[0]} ended with status {error.returncode}")
