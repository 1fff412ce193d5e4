"""Peak memory of anonymizing a large XLSX sheet: `python benchmarks/workbook.py --rows 300000`."""

import argparse
import resource
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import presidio_ko

OPENXML = "http://schemas.openxmlformats.org"
MAIN = f'xmlns="{OPENXML}/spreadsheetml/2006/main"'
KINDS = f"{OPENXML}/officeDocument/2006/relationships"
HEADER = ["성명", "휴대폰", "상태", "금액", "수량", "1월", "2월", "3월", "4월", "5월"]
NAMES = [a + b + c for a in "김이박최정" for b in "민서지도하" for c in "준윤우연호"]
WORDS = [*HEADER, *NAMES, "정상", "휴면"]


def relationships(**targets: str) -> str:
    entries = (
        f'<Relationship Id="{kind}" Type="{KINDS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    namespace = f'xmlns="{OPENXML}/package/2006/relationships"'
    return f"<Relationships {namespace}>{''.join(entries)}</Relationships>"


def strings(rows: int) -> Iterator[str]:
    yield f"<sst {MAIN}>"
    yield from (f"<si><t>{word}</t></si>" for word in WORDS)
    yield from (f"<si><t>010-{2000 + n // 9973}-{n % 9973:04}</t></si>" for n in range(rows))
    yield "</sst>"


def sheet(rows: int) -> Iterator[str]:
    def row(number: int, texts: list[int], numbers: list[int]) -> str:
        cells = [f' t="s"><v>{n}' for n in texts] + [f"><v>{n}" for n in numbers]
        xml = (f'<c r="{chr(65 + at)}{number}"{cell}</v></c>' for at, cell in enumerate(cells))
        return f'<row r="{number}">{"".join(xml)}</row>'

    yield f"<worksheet {MAIN}><sheetData>{row(1, list(range(len(HEADER))), [])}"
    for n in range(rows):
        texts = [len(HEADER) + n % len(NAMES), len(WORDS) + n, len(WORDS) - 1 - n % 2]
        yield row(n + 2, texts, [n % 977 * 1000, *(n * k % 97 for k in range(1, 7))])
    yield "</sheetData></worksheet>"


def write_workbook(path: Path, rows: int) -> None:
    tab = '<sheet name="Sheet1" sheetId="1" r:id="worksheet"/>'
    parts = {
        "[Content_Types].xml": [f'<Types xmlns="{OPENXML}/package/2006/content-types"/>'],
        "_rels/.rels": [relationships(officeDocument="book.xml")],
        "book.xml": [f'<workbook {MAIN} xmlns:r="{KINDS}"><sheets>{tab}</sheets></workbook>'],
        "_rels/book.xml.rels": [relationships(worksheet="sheet.xml", sharedStrings="strings.xml")],
        "strings.xml": strings(rows),
        "sheet.xml": sheet(rows),
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, texts in parts.items():
            with archive.open(name, "w") as part:
                part.writelines(text.encode() for text in texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000, help="each has ten cells")
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "in.xlsx"), Path(folder, "out.xlsx")
        write_workbook(source, rows)
        [report] = presidio_ko.anonymize_files(presidio_ko.Deidentifier(), source, target).files
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{rows * len(HEADER):,} cells in {source.stat().st_size / 1e6:.1f} MB")
        print(f"{report.error or report.counts}; peak {peak:.0f} MB")


if __name__ == "__main__":
    main()
