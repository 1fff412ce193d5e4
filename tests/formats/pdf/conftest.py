import io

import pytest

FONT = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>"


@pytest.fixture(autouse=True)
def _needs_pdfium():
    pytest.importorskip("pypdfium2", reason="needs the 'files' extra")


@pytest.fixture(scope="session")
def pdf():
    """A PDF of 400 by 300 points. Pages inherit their size and font, which few programs do.

    A page is a content stream, or a pair of that and further entries. `objects` are numbered from
    100, and a pair among them is a stream.
    """

    def pdf(*pages, objects=(), catalog="", resources="", trailer=""):
        kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
        numbered = {
            1: f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
            2: f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 400 300]/Resources<<{FONT}{resources}>>>>",
            **dict(enumerate(objects, 100)),
        }
        for number, page in enumerate(pages):
            content, entries = (page, "") if isinstance(page, str) else page
            at = 3 + 2 * number
            numbered[at] = f"<</Type/Page/Parent 2 0 R/Contents {at + 1} 0 R{entries}>>"
            numbered[at + 1] = (content, "")
        body = ""
        for number, each in numbered.items():
            if isinstance(each, tuple):
                each = f"<<{each[1]}/Length {len(each[0])}>>stream\n{each[0]}\nendstream"
            body += f"{number} 0 obj{each}\nendobj\n"
        return f"%PDF-1.5\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode("latin-1")

    return pdf


@pytest.fixture(scope="session")
def lines():
    """The content stream of lines of text."""
    return lambda *lines, y=250: (
        f"BT /F 12 Tf 20 TL 40 {y} Td {' T* '.join(f'({line}) Tj' for line in lines)} ET "
    )


@pytest.fixture(scope="session")
def poppler_text(program):
    return lambda data: program("pdftotext", "-", "-", stdin=data).decode()


@pytest.fixture(scope="session")
def poppler_page(program):
    """The first page as poppler draws it, turned upright."""
    from PIL import Image

    def poppler_page(data, turned=0):
        pixels = program("pdftoppm", "-r", 200, "-gray", "-singlefile", "-", stdin=data)
        return Image.open(io.BytesIO(pixels)).rotate(turned, expand=True)

    return poppler_page
