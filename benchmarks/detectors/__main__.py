"""`python -m benchmarks.detectors DATA_FOLDER`."""

import argparse
import shutil
import sys
from pathlib import Path

from benchmarks.detectors.baseline_graph import cached_baseline
from benchmarks.detectors.measure import measure
from benchmarks.detectors.plot import accuracy_speed_svg
from benchmarks.detectors.process import ROOT
from benchmarks.detectors.samples import FULL, HALVES, QUICK, read_samples
from benchmarks.detectors.tables import markdown
from presidio_ko.errors import InputError

_DOCS_PLOT = Path("docs/images/accuracy-speed.svg")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.detectors",
        description="Measure accuracy and speed beside a baseline network and other detectors.",
    )
    parser.add_argument("data", type=Path, help="the folder that holds eval/ and text/")
    parser.add_argument(
        "--peers-python",
        default=sys.executable,
        help="the interpreter that has the other detectors (default: this one)",
    )
    parser.add_argument("--model", type=Path, help="a model folder (default: the bundled model)")
    parser.add_argument("--half", choices=HALVES, default="published", help="of each set")
    parser.add_argument("--quick", action="store_true", help="small samples, to check the set-up")
    parser.add_argument(
        "--plot", type=Path, help=f"the SVG to write (default: {_DOCS_PLOT}; none with --quick)"
    )
    parser.add_argument(
        "--cache",
        type=Path,
        default=ROOT / "build" / "benchmarks",
        help="where the baseline network is kept (default: build/benchmarks)",
    )
    return parser


def main() -> None:
    parser = _parser()
    arguments = parser.parse_args()
    if not (peers_python := shutil.which(arguments.peers_python)):
        parser.error(f"There is no interpreter at {arguments.peers_python}.")
    if arguments.model and not arguments.model.is_dir():
        parser.error(f"There is no model folder at {arguments.model}.")
    if arguments.plot and arguments.plot.suffix != ".svg":
        parser.error("The plot is an SVG, so its name must end in .svg.")
    sizes = QUICK if arguments.quick else FULL
    try:
        samples = read_samples(arguments.data, sizes, arguments.half)
    except InputError as error:
        parser.error(str(error))
    # Paths are made absolute because the systems run in the project's root.
    results = measure(
        samples,
        baseline=cached_baseline(arguments.cache.absolute()),
        peers_python=str(Path(peers_python).absolute()),
        model=str(arguments.model.absolute()) if arguments.model else None,
        starts=sizes.starts,
    )
    if arguments.quick:
        print("A quick run: its samples are too small to quote.\n")
    print(markdown(results, samples))
    if plot := arguments.plot or (None if arguments.quick else ROOT / _DOCS_PLOT):
        plot.parent.mkdir(parents=True, exist_ok=True)
        plot.write_text(accuracy_speed_svg(results), encoding="utf-8")
        print(f"Wrote {plot}", file=sys.stderr)


if __name__ == "__main__":
    main()
