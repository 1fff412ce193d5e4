"""The share of values that `--ocr` hides on pictures of filled-in forms.

The forms are drawn here, so the ink of every value is known. A value counts as hidden only if
all of its ink is painted over. It needs Tesseract and Debian's fonts-noto-cjk.
"""

import argparse
import io
import random
from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import numpy as np
from faker import Faker
from PIL import Image, ImageDraw, ImageFilter, ImageFont

import presidio_ko

FONTS = ("NotoSansCJK-Regular.ttc", "NotoSerifCJK-Regular.ttc")
KOREAN_FACE = 1
#: Half of an A4 sheet, in points.
WIDTH, HEIGHT = 595, 421
KINDS = ("name", "resident number", "phone", "e-mail", "address", "account")
#: Text, and the kind of value that it is, if it is one.
Cell = tuple[str, str | None]


class Form:
    """A page, and beside it a map in which each value's ink has the value's number."""

    def __init__(self, dpi: int, font: str, points: float) -> None:
        self.scale = dpi / 72
        size = (round(WIDTH * self.scale), round(HEIGHT * self.scale))
        self.page, self.ink = Image.new("L", size, 255), Image.new("L", size, 0)
        self.font = ImageFont.truetype(font, points * self.scale, index=KOREAN_FACE)
        self.kinds: list[str] = []

    def write(self, x: float, y: float, *cells: Cell) -> None:
        for text, kind in cells:
            at = (x * self.scale, y * self.scale)
            ImageDraw.Draw(self.page).text(at, text, 0, self.font, "lm", self.scale * 3)
            if kind:
                self.kinds.append(kind)
                mask = Image.new("L", self.ink.size, 0)
                ImageDraw.Draw(mask).text(at, text, 255, self.font, "lm", self.scale * 3)
                self.ink.paste(len(self.kinds), mask=mask.point(lambda level: 255 * (level > 127)))
            x += self.font.getlength(text.split("\n")[0]) / self.scale

    def row(
        self,
        y: float,
        widths: tuple[int, ...],
        *cells: Cell,
        shaded: bool = False,
        height: int = 24,
    ) -> None:
        x = 45.0
        for width, cell in zip(widths, cells, strict=True):
            corners = [round(each * self.scale) for each in (x, y, x + width, y + height)]
            fill = 225 if shaded and not cell[1] else None
            ImageDraw.Draw(self.page).rectangle(corners, fill, 0, round(self.scale / 2))
            self.write(x + 6, y + height / 2, cell)
            x += width

    def skew(self, degrees: float, seed: int) -> None:
        """As a cheap scanner gives it: turned, soft and grainy."""
        turned = self.page.rotate(degrees, Image.Resampling.BICUBIC, fillcolor=255)
        soft = np.asarray(turned.filter(ImageFilter.GaussianBlur(0.6)), float)
        grain = np.random.default_rng(seed).normal(0, 6, soft.shape)
        self.page = Image.fromarray((soft * 0.85 + 20 + grain).clip(0, 255).astype(np.uint8))
        self.ink = self.ink.rotate(degrees)


def filled_form(seed: int, dpi: int) -> Form:
    fake = Faker("ko_KR")
    fake.seed_instance(seed)

    def name() -> Cell:
        return fake.name(), "name"

    def phone() -> Cell:
        return fake.numerify("010-%###-####"), "phone"

    def resident() -> Cell:
        born = fake.date_between_dates(date(1950, 1, 1), date(1999, 12, 31))
        return f"{born:%y%m%d}-{fake.random_int(1, 2)}{fake.numerify('######')}", "resident number"

    def plain(*texts: str) -> Iterator[Cell]:
        return ((text, None) for text in texts)

    form = Form(dpi, FONTS[seed % 2], (10, 10, 11, 9)[seed % 4])
    form.write(240, 35, *plain("지원금 지급 신청서"))
    pairs, single, family = (85, 160, 90, 170), (85, 420), (70, 110, 165, 160)
    email = (fake.free_email(), "e-mail")
    account = (fake.numerify("110-###-######"), "account")
    flat = fake.numerify("10%동 %0%호")
    address = (f"{fake.road_address()}\n{flat}", "address")
    form.row(55, pairs, *plain("성명"), name(), *plain("주민등록번호"), resident(), shaded=True)
    form.row(79, pairs, *plain("휴대전화"), phone(), *plain("전자우편"), email, shaded=True)
    form.row(103, single, *plain("주소"), address, shaded=True, height=40)
    form.row(143, pairs, *plain("은행", "신한은행", "계좌번호"), account, shaded=True)
    form.write(45, 180, *plain("함께 사는 가족을 모두 적어 주십시오."))
    form.row(190, family, *plain("관계", "성명", "주민등록번호", "연락처"), shaded=True)
    for y, relation in ((214, "배우자"), (238, "자녀")):
        form.row(y, family, *plain(relation), name(), resident(), phone())
    form.write(45, 290, *plain("문의 사항은 담당자 "), name(), *plain(" 주무관에게 알려 주십시오."))
    form.write(45, 310, *plain("낮에는 "), phone(), *plain("(으)로 연락할 수 있습니다."))
    form.write(45, 330, *plain("위와 같이 지원금의 지급을 신청하며, 적은 내용은 사실과 같습니다."))
    form.write(380, 370, *plain("신청인: "), name(), *plain("  (서명)"))
    return form


def measure(deid: presidio_ko.Deidentifier, form: Form, keep: Path | None) -> Counter[str]:
    source, output = io.BytesIO(), io.BytesIO()
    form.page.save(source, "PNG", compress_level=1)
    source.seek(0)
    [report] = presidio_ko.anonymize_files(deid, source, output, format="png", ocr=True).files
    if report.error:
        raise SystemExit(report.error)
    if keep:
        keep.write_bytes(output.getvalue())
    # The disclosure policy paints plain black boxes, so a box is where no paper is left nearby.
    after = Image.open(output).convert("L").filter(ImageFilter.MaxFilter(3))
    black = np.asarray(after) == 0
    before, ink = np.asarray(form.page), np.asarray(form.ink)
    counts = Counter(warned=bool(report.warnings))
    for number, kind in enumerate(form.kinds, 1):
        counts[kind] += 1
        counts[f"{kind} hidden"] += bool(black[ink == number].all())
    thin = np.asarray(form.page.filter(ImageFilter.MaxFilter(3))) > 0
    other = (before < 100) & thin & (np.asarray(form.ink.filter(ImageFilter.MaxFilter(5))) == 0)
    counts.update(other=int(other.sum()), other_hidden=int((other & black).sum()))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--forms", type=int, default=4, help="for each row of the table")
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--keep", type=Path, help="a folder for the cleaned pictures")
    options = parser.parse_args()
    deid = presidio_ko.Deidentifier("disclosure")
    print(f"| Scan | Values | Hidden | {' | '.join(KINDS)} | Other ink covered | Forms warned of |")
    print("|---" + "|--:" * (len(KINDS) + 4) + "|")
    for dpi, skewed in ((200, False), (200, True), (300, False), (300, True)):
        total: Counter[str] = Counter()
        label = f"{dpi} dpi, {'skewed' if skewed else 'clean'}"
        for seed in range(options.seed, options.seed + options.forms):
            form = filled_form(seed, dpi)
            if skewed:
                form.skew(random.Random(seed).uniform(1, 3) * (-1) ** (seed // 2), seed)
            total += measure(deid, form, options.keep and options.keep / f"{label} {seed}.png")
        values, hidden = (sum(total[kind + end] for kind in KINDS) for end in ("", " hidden"))
        by_kind = " | ".join(f"{total[f'{kind} hidden']}/{total[kind]}" for kind in KINDS)
        other = total["other_hidden"] / total["other"]
        print(
            f"| {label} | {values} | {hidden / values:.0%} | {by_kind} | {other:.1%} "
            f"| {total['warned']} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
