"""A comparison as one HTML page that loads nothing, runs nothing and quotes no document."""

from collections.abc import Sequence
from html import escape
from itertools import groupby

from presidio_ko.evaluation import comparison_tables
from presidio_ko.evaluation.comparison_plot import scatter
from presidio_ko.evaluation.policy_records import Outcome

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Policy comparison</title>
<style>
:root { color-scheme: light dark; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: auto; padding: 1rem; }
h2 { margin-top: 2.5rem; overflow-wrap: anywhere; }
.scrolls { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .75rem; border-bottom: 1px solid #8885; text-align: right; }
tr > :first-child { text-align: left; }
.plots { display: flex; flex-wrap: wrap; gap: 1rem 2rem; margin-top: 1.5rem; }
figure { flex: 0 1 28rem; margin: 0; }
figcaption { font-size: 13px; }
text { fill: currentColor; font-size: 12px; text-anchor: middle; }
circle { fill: #2f6fdeb0; }
.point { font-weight: bold; }
.grid { stroke: #8884; }
.goal { fill: #2a9d5c38; }
</style>
<h1>Policy comparison</h1>
<p>Policies are ranked by <b>bits lost</b>: how much of a found value its replacement leaves
unknown. <b>Utility</b> is the share of token entropy that remains. <b>Residual</b> is the share of
gold spans that were missed or kept.</p>
"""


def render_page(outcomes: Sequence[Outcome]) -> str:
    by_type = groupby(outcomes, key=lambda each: each.record.document_type)
    return _HEAD + "".join(_section(kind, list(group)) for kind, group in by_type) + "</html>\n"


def _section(kind: str, outcomes: Sequence[Outcome]) -> str:
    summary = comparison_tables.summary(outcomes)
    for number, row in enumerate(summary.rows, 1):
        row[1] = f"{number}. {row[1]}"
    entities = comparison_tables.by_entity(outcomes)
    return (
        f"<h2>{escape(kind)}</h2>\n{_table(summary)}\n"
        f'<div class="plots">{_loss_figure(outcomes)}{_residual_figure(outcomes)}</div>\n'
        + (f"<h3>Bits lost by entity</h3>\n{_table(entities)}\n" if entities.rows else "")
    )


def _loss_figure(outcomes: Sequence[Outcome]) -> str:
    points = [(each.record.utility_score, each.record.non_uniform_entropy) for each in outcomes]
    return _figure(
        scatter(points, y_label="Bits lost per finding", percent=False),
        "Higher up, found values are harder to tell apart: more private, and less useful for "
        "search and joins. The numbers are the table's.",
    )


def _residual_figure(outcomes: Sequence[Outcome]) -> str:
    records, target = [each.record for each in outcomes], outcomes[0].target
    points = [
        (r.utility_score, r.residual_pii_rate) for r in records if r.residual_pii_rate is not None
    ]
    if not points:
        return _figure("", "These texts have no gold spans, so what detection missed is unknown.")
    goal = (target.min_utility, target.max_residual)
    return _figure(
        scatter(points, y_label="Residual personal data", percent=True, goal=goal),
        "Lower down, less is left in clear. The shaded corner meets both targets.",
    )


def _figure(plot: str, caption: str) -> str:
    return f"<figure>{plot}<figcaption>{caption}</figcaption></figure>"


def _table(table: comparison_tables.Table) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        # The first cell is the document type, which the heading gives.
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells[1:]) + "</tr>"

    rows = [row("th", table.header), *(row("td", each) for each in table.rows)]
    return f'<div class="scrolls"><table>{"".join(rows)}</table></div>'
