"""The report of a scan as one page, which needs no script and no network."""

from collections.abc import Iterable
from html import escape
from typing import IO

from presidio_ko.entities import Catalogue, describe
from presidio_ko.runs.scan.rows import STATUSES, Report, Row

GENERATOR = "presidio-ko scan"
_STATUS_LABELS = {"found": "발견", "unread": "읽지 못함", "masked": "가려진 값만", "clean": "없음"}
_HEAD = f"""<!DOCTYPE html>
<html lang="ko">
<meta charset="utf-8">
<meta name="generator" content="{GENERATOR}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>개인정보 점검 결과</title>
<style>
body {{ font: 14px/1.5 system-ui, "Malgun Gothic", sans-serif; margin: 2rem; color: #1c2128 }}
dl {{ display: grid; grid-template-columns: max-content 1fr; gap: .3rem 1.5rem }}
dt {{ font-weight: 600 }} dd {{ margin: 0 }}
table {{ border-collapse: collapse; width: 100%; margin-top: 1.5rem }}
th, td {{ border-bottom: 1px solid #d0d7de; padding: .4rem .7rem; text-align: left;
  vertical-align: top }}
thead th {{ position: sticky; top: 0; background: #f3f5f7; white-space: nowrap }}
tbody th {{ font-weight: normal; overflow-wrap: anywhere; min-width: 12rem }}
td:nth-child(-n+4) {{ white-space: nowrap }}
.found {{ color: #b3261e; font-weight: 600 }} .unread {{ color: #8a5300; font-weight: 600 }}
.clean {{ color: #59636e }}
</style>
<h1>개인정보 점검 결과</h1>
"""
_COLUMNS = ("파일", "상태", "값", "가려진 값", "처음 나온 위치", "읽지 못한 부분")


def write_html(report: Report, file: IO[bytes]) -> None:
    """Write `report` to `file` as a page in Korean."""
    header = "".join(f'<th scope="col">{title}</th>' for title in _COLUMNS)
    file.write(f"{_HEAD}{_summary(report)}<table>\n<thead><tr>{header}</thead>\n<tbody>\n".encode())
    file.writelines(_row(row, report.catalogue).encode() for row in report.rows)
    file.write(b"</tbody>\n</table>\n</html>\n")


def _summary(report: Report) -> str:
    totals, catalogue = report.totals, report.catalogue
    facts = {
        "파일": (f"{_STATUS_LABELS[each]} {totals.statuses[each]:,}" for each in STATUSES),
        "끝까지 읽지 못한 파일": [f"{totals.with_unread_parts:,}"],
        "값": _counts(totals.counts, catalogue),
        "가려진 값": _counts(totals.masked_counts, catalogue),
        "점검 항목": (describe(e, catalogue).korean_label for e in report.settings["entities"]),
        "마친 때 (UTC)": [report.finished[:19].replace("T", " ")],
    }
    items = (f"<dt>{key}<dd>{escape(', '.join(texts)) or '없음'}\n" for key, texts in facts.items())
    return f"<dl>\n{''.join(items)}</dl>\n"


def _row(row: Row, catalogue: Catalogue) -> str:
    lists = (_counts(row.counts, catalogue), _counts(row.masked_counts, catalogue))
    cells = "".join(f"<td>{_lines(each)}" for each in (*lists, row.places, row.unread))
    status = f'<td class="{row.status}">{_STATUS_LABELS[row.status]}'
    return f'<tr><th scope="row">{escape(row.name)}{status}{cells}\n'


def _counts(counts: dict[str, int], catalogue: Catalogue) -> list[str]:
    types = sorted((describe(entity, catalogue) for entity in counts), key=lambda each: each.level)
    return [f"{each.korean_label} {counts[each.name]:,}" for each in types]


def _lines(texts: Iterable[str]) -> str:
    return "<br>".join(map(escape, texts))
