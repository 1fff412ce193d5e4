"""The process that holds one system: a JSON line of texts in, a JSON line of findings out."""

import json
import os
import resource
import sys
import time
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from benchmarks.detectors.systems import SYSTEMS


def _peak_bytes() -> int:
    # On Linux, ru_maxrss starts from the parent's peak, so it is only the fallback.
    status = Path("/proc/self/status")
    if status.is_file():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # bytes on macOS


def main() -> None:
    system, options = SYSTEMS[sys.argv[1]], json.loads(sys.argv[2])
    # Whatever a library prints must not end up among the replies.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def reply(**fields: object) -> None:
        print(json.dumps(fields), file=replies, flush=True)

    try:
        versions = {package: version(package) for package in system.packages}
    except PackageNotFoundError as error:
        reply(missing=error.name)
        return
    detect = system.load(**options)
    reply(versions=versions)
    for line in sys.stdin:
        texts = json.loads(line)
        started = time.process_time()
        findings = detect(texts)
        cpu_seconds = time.process_time() - started
        reply(findings=findings, cpu_seconds=cpu_seconds, peak_bytes=_peak_bytes())


if __name__ == "__main__":
    main()
