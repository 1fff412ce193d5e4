"""A scatter plot as inline SVG. Points carry numbers, so no user's text is drawn."""

from collections.abc import Sequence
from math import ceil, floor

_WIDTH, _HEIGHT = 440, 300
_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 412, 26, 250
_TICKS = 4
_NEAR = 20

Point = tuple[float, float]


def scatter(
    points: Sequence[Point], *, y_label: str, percent: bool, goal: Point | None = None
) -> str:
    """Plot `points` of utility against privacy. The area right of and below `goal` is shaded."""
    spanned = [*points, goal] if goal else points
    x_low = floor(min(0.99, *(x for x, _ in spanned)) * 25 - 0.01) / 25
    x_low = max(x_low, 0.0)
    y_step = 0.04 if percent else 1.0
    y_high = ceil(max(y for _, y in spanned) / y_step + 0.01) * y_step
    y_high = min(y_high, 1.0) if percent else y_high

    def place(x: float, y: float) -> Point:
        return (
            round(_LEFT + (x - x_low) / (1 - x_low) * (_RIGHT - _LEFT), 1),
            round(_BOTTOM - y / y_high * (_BOTTOM - _TOP), 1),
        )

    parts = []
    if goal:
        left, top = place(*goal)
        parts.append(f'<path class="goal" d="M{left} {top}H{_RIGHT}V{_BOTTOM}H{left}Z"/>')
    for tick in range(_TICKS + 1):
        x, y = x_low + (1 - x_low) * tick / _TICKS, y_high * tick / _TICKS
        across, down = place(x, y)
        parts += [
            f'<path class="grid" d="M{across} {_TOP}V{_BOTTOM}M{_LEFT} {down}H{_RIGHT}"/>',
            f'<text x="{across}" y="{_BOTTOM + 20}">{x:.2f}</text>',
            f'<text x="{_LEFT - 24}" y="{down + 4}">{y:{".0%" if percent else "g"}}</text>',
        ]
    places = [place(*point) for point in points]
    parts += [f'<circle cx="{across}" cy="{down}" r="5"/>' for across, down in places]
    for (across, down), numbers in _labels(places).items():
        label = ",".join(numbers)
        parts.append(f'<text class="point" x="{across}" y="{down - 10}">{label}</text>')
    return (
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{y_label} against utility">'
        f"{''.join(parts)}"
        f'<text x="{(_LEFT + _RIGHT) / 2}" y="{_HEIGHT - 8}">Utility score</text>'
        f'<text transform="translate(12 {(_TOP + _BOTTOM) / 2}) rotate(-90)">{y_label}</text></svg>'
    )


def _labels(places: Sequence[Point]) -> dict[Point, list[str]]:
    """The numbers to print at each place. Points that nearly coincide share one label."""
    labels: dict[Point, list[str]] = {}
    for number, (x, y) in enumerate(places, 1):
        near = (at for at in labels if abs(at[0] - x) < _NEAR and abs(at[1] - y) < _NEAR)
        labels.setdefault(next(near, (x, y)), []).append(str(number))
    return labels
