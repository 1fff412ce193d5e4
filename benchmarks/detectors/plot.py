"""Draw F1 against speed as an SVG, one panel for each of three sets."""

from collections.abc import Iterator
from html import escape
from math import ceil, floor, log10

from benchmarks.detectors.measure import Results
from benchmarks.detectors.samples import BUSINESS, DIALOGUE, NEWS
from benchmarks.detectors.systems import BASELINE, OURS, PEERS

_PANELS = (DIALOGUE, NEWS, BUSINESS)
_WIDTH, _HEIGHT = 820, 300
_LEFT, _TOP, _PANEL_WIDTH, _PANEL_HEIGHT, _GAP = 56, 70, 226, 176, 32
_INK, _MUTED, _GRID = "#1f2328", "#656d76", "#e4e7eb"
# Shapes as well as colours, for readers who cannot tell the colours apart.
_MARKERS = dict(
    zip(
        (system.name for system in (OURS, *PEERS)),
        (
            '<circle r="6.5" fill="#0072b2"/>',
            '<path d="M-4.5-4.5h9v9h-9z" fill="#d55e00"/>',
            '<path d="M0-6l6 10h-12z" fill="#009e73"/>',
            '<path d="M0-6l6 6-6 6-6-6z" fill="#cc79a7"/>',
        ),
        strict=True,
    )
)
_DASHED = f'stroke="{_MUTED}" stroke-dasharray="4 3"'


def accuracy_speed_svg(results: Results) -> str:
    caption = "Characters per CPU second on sentences, one thread (log scale)"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
        f'width="{_WIDTH}" height="{_HEIGHT}" font-family="Helvetica, Arial, sans-serif" '
        'font-size="12" role="img">',
        "<title>F1 against speed of Korean PII detectors</title>",
        '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
        *_legend(results),
        *(part for index, name in enumerate(_PANELS) for part in _panel(results, name, index)),
        _text(18, _TOP + _PANEL_HEIGHT / 2 + 4, "F1"),
        _text((_LEFT + _WIDTH) / 2, _HEIGHT - 14, caption),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


def _legend(results: Results) -> Iterator[str]:
    symbols = {system: _MARKERS[system] for system in results.accuracy}
    symbols[f"{BASELINE.name} (speed only)"] = f'<path d="M0-9v18" {_DASHED}/>'
    x = _LEFT + 6.0
    for name, symbol in symbols.items():
        yield _placed(x, 22, symbol)
        yield _text(x + 12, 26, name, anchor="start")
        x += 46 + 6.2 * len(name)


def _panel(results: Results, name: str, index: int) -> Iterator[str]:
    left, bottom = _LEFT + index * (_PANEL_WIDTH + _GAP), _TOP + _PANEL_HEIGHT
    speeds = results.sentence_speed
    low, high = log10(min(speeds.values())) - 0.3, log10(max(speeds.values())) + 0.3

    def x(speed: float) -> float:
        return left + _PANEL_WIDTH * (log10(speed) - low) / (high - low)

    def y(f1: float) -> float:
        return bottom - _PANEL_HEIGHT * f1

    yield _text(left + _PANEL_WIDTH / 2, _TOP - 14, name, bold=True)
    for f1 in (0, 0.25, 0.5, 0.75, 1):
        yield f'<path d="M{left} {y(f1):.1f}h{_PANEL_WIDTH}" stroke="{_GRID}"/>'
        if index == 0:
            yield _text(left - 6, y(f1) + 4, f"{f1:g}", anchor="end", colour=_MUTED)
    for speed in (10**power for power in range(ceil(low), floor(high) + 1)):
        yield f'<path d="M{x(speed):.1f} {_TOP}V{bottom}" stroke="{_GRID}"/>'
        yield _text(x(speed), bottom + 16, f"{speed:,}", colour=_MUTED)
    yield f'<path d="M{x(speeds[BASELINE.name]):.1f} {_TOP}V{bottom}" {_DASHED}/>'
    for system, reports in results.accuracy.items():
        f1 = reports[name].total.f1
        yield _placed(x(speeds[system]), y(f1), _MARKERS[system])
        if system == OURS.name:
            yield _text(x(speeds[system]) + 11, y(f1) + 4, f"{f1:.2f}", anchor="start", bold=True)


def _placed(x: float, y: float, symbol: str) -> str:
    return f'<g transform="translate({x:.1f} {y:.1f})">{symbol}</g>'


def _text(
    x: float,
    y: float,
    words: str,
    *,
    anchor: str = "middle",
    colour: str = _INK,
    bold: bool = False,
) -> str:
    style = f'text-anchor="{anchor}" fill="{colour}"' + (' font-weight="bold"' if bold else "")
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'
