"""Load `presidio-ko serve` from many clients, and report throughput, latency and memory.

    python benchmarks/server.py [--clients 32] [--seconds 60] [--policy placeholder]

It starts its own server on loopback, with a throwaway vault. Any failed request fails the run.
"""

import argparse
import http.client
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import psutil

from presidio_ko.vault.master_key import write_key_file

NAMES = ["김하늘", "박서준", "이도윤", "최수아", "정민재", "한지우"]
WARM_UP_SECONDS = 2
MEMORY_READINGS = 6


@contextmanager
def running_server(policy: str) -> Iterator[tuple[int, psutil.Process]]:
    with tempfile.TemporaryDirectory() as name:
        log, key, vault = (Path(name, each) for each in ("log", "master.key", "vault.db"))
        write_key_file(key)
        options = ["--port", "0", "--policy", policy, "--vault", vault, "--key-file", key]
        with log.open("w") as output:
            server = psutil.Popen(
                [sys.executable, "-m", "presidio_ko", "serve", *options],
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        try:
            while not (port := re.search(r"http://127.0.0.1:(\d+)", log.read_text())):
                if server.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.1)
            yield int(port[1]), server
        finally:
            server.kill()
            server.wait()


def client(port: int, seed: int, deadline: float) -> list[float | None]:
    """Each request's seconds, or None where it failed or left the phone number in the text."""
    draw = random.Random(seed)
    outcomes: list[float | None] = []
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        while (started := time.perf_counter()) < deadline:
            phone = f"010-{draw.randint(2000, 9999)}-{draw.randint(1000, 9999)}"
            text = (
                f"{draw.choice(NAMES)} 고객님이 환불을 요청했습니다. 연락처는 {phone}, "
                f"메일은 user{draw.randrange(10**6)}@example.com입니다. 내일 다시 전화드립니다."
            )
            body = json.dumps({"text": text}).encode()
            try:
                connection.request(
                    "POST", "/v1/anonymize", body, {"Content-Type": "application/json"}
                )
                response = connection.getresponse()
                good = phone not in response.read().decode() and response.status == 200
            except (OSError, http.client.HTTPException):
                return [*outcomes, None]
            outcomes.append(time.perf_counter() - started if good else None)
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--policy", default="placeholder")
    options = parser.parse_args()

    with running_server(options.policy) as (port, server):
        client(port, 0, time.perf_counter() + WARM_UP_SECONDS)
        started, megabytes = time.perf_counter(), []
        with ThreadPoolExecutor(options.clients) as pool:
            deadline = started + options.seconds
            clients = [pool.submit(client, port, n + 1, deadline) for n in range(options.clients)]
            for _ in range(MEMORY_READINGS):
                time.sleep(options.seconds / MEMORY_READINGS)
                megabytes.append(round(server.memory_info().rss / 1e6))
        elapsed = time.perf_counter() - started

    outcomes = [outcome for each in clients for outcome in each.result()]
    seconds = [outcome for outcome in outcomes if outcome is not None]
    errors = len(outcomes) - len(seconds)
    print(f"{options.policy}: {options.clients} clients, {elapsed:.0f} s, {os.cpu_count()} cores")
    print(f"{len(outcomes):,} requests, {errors} errors, {len(seconds) / elapsed:.1f} requests/s")
    if len(seconds) > 1:
        cuts = statistics.quantiles(seconds, n=20)
        print(f"p50 {cuts[9] * 1000:.0f} ms, p95 {cuts[18] * 1000:.0f} ms")
    print("resident MB through the run:", *megabytes)
    sys.exit(bool(errors))


if __name__ == "__main__":
    main()
