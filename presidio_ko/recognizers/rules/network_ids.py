"""IP addresses, ports and the identifiers of devices."""

import ipaddress
import re
from collections.abc import Iterator
from typing import ClassVar

from stdnum import imei

from presidio_ko.korean.digit_runs import Number
from presidio_ko.korean.field_names import VERSION
from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.recognizers.rules.family import (
    HINTED,
    LABELLED,
    LIKELY,
    UNMISTAKABLE,
    VERIFIED,
    NumberRecognizer,
    Verdict,
    labelled_values,
    shaped_values,
)
from presidio_ko.spans import Span

_OCTET = r"(?:25[0-5]|2[0-4][0-9]|[01]?[0-9]{1,2})"
_HEX = "[0-9A-Fa-f]"


class KoreanNetworkRecognizer(NumberRecognizer):
    ENTITIES = ("IP_ADDRESS", "MAC_ADDRESS", "IMEI", "PORT")

    IPV4 = re.compile(
        rf"(?<![0-9vV])(?<![0-9]\.){_OCTET}\.{_OCTET}(?:\.(?:{_OCTET}|\*{{1,3}}|[xX]{{1,3}})){{2}}"
        r"(?![0-9]|\.[0-9])"
    )
    IPV6 = re.compile(
        rf"(?<![0-9A-Za-z])(?:{_HEX}{{1,4}}|:)(?::{_HEX}{{0,4}}){{1,8}}+(?:\.[0-9]{{1,3}}){{0,3}}+"
        r"(?![0-9A-Za-z])"
    )
    MAC = re.compile(
        rf"""(?<![0-9A-Za-z])(?<!\b{_HEX}{{2}}[:-])
        (?:{_HEX}{{2}}([:-])(?:[0-9A-Fa-f*]{{2}}\1){{4}}[0-9A-Fa-f*]{{2}}
          |(?=[0-9.]{{0,13}}[A-Fa-f]){_HEX}{{4}}\.{_HEX}{{4}}\.{_HEX}{{4}})
        (?![0-9A-Za-z]|[:-]{_HEX}{{2}}\b)""",
        re.VERBOSE,
    )
    PORT_AFTER_ADDRESS = re.compile(r"\]?:([0-9]{1,5})(?![0-9])")
    PORT_BEFORE_WORD = re.compile(r"(?<![0-9.])[0-9]{2,5}(?=번? ?포트)")
    PORT_IN_CONTEXT = re.compile(
        r"""(?<![A-Za-z])(?:localhost:|(?i:tcp|udp)[ /:])([0-9]{2,5})(?![0-9개건%]|[.,][0-9])
        |(?<![0-9.])([0-9]{2,5})/(?i:tcp|udp)""",
        re.VERBOSE,
    )
    VALUES: ClassVar = {
        "IP_ADDRESS": re.compile(r"[0-9]{1,3}(?:[ ]?[.점][ ]?[0-9*]{1,3}){3}(?![0-9])"),
        "MAC_ADDRESS": re.compile(rf"{_HEX}{{2}}(?:[ :-]?{_HEX}{{2}}){{5}}(?![0-9A-Za-z])"),
        "PORT": re.compile(r"[0-9]{2,5}(?![0-9개]|[.,][0-9])"),
    }
    # app.run(port=8080) is a line of a program, and nobody's connection.
    PORT_ARGUMENT = re.compile(r"\w\((?:[^()\n]*, ?)?port ?= ?$")
    PRODUCT = re.compile("[A-Za-z]/$")
    PRIVATE = ("10.", "172.", "192.168.")
    NOT_A_HOST = ("0.", "127.", "255.")

    def judge(self, number: Number, text: str) -> Verdict:
        digits = number.digits
        if not 14 <= len(digits) <= 17:
            return None
        checked = len(digits) == 15 and imei.is_valid(digits)
        if number.label == "IMEI":
            return "IMEI", VERIFIED if checked else LABELLED
        if number.is_near("IMEI"):
            return "IMEI", UNMISTAKABLE
        # Most IMEIs begin with 35 or 86, and no card number of fifteen digits does.
        if checked and digits.startswith(("35", "86")) and not number.is_near("CREDIT_CARD"):
            return "IMEI", UNMISTAKABLE
        return None

    def read_others(self, parsed: ParsedText) -> Iterator[Span]:
        if not parsed.has_digits:
            return
        for value in labelled_values(parsed, self.VALUES):
            if not self.PORT_ARGUMENT.search(parsed.text, max(0, value.start - 60), value.start):
                yield value
        yield from shaped_values(parsed, self.MAC, "MAC_ADDRESS", UNMISTAKABLE)
        if "포트" in parsed.text:
            yield from shaped_values(parsed, self.PORT_BEFORE_WORD, "PORT", HINTED)
        for match in self.PORT_IN_CONTEXT.finditer(parsed.text):
            yield Span(*match.span(match.lastindex or 0), "PORT", HINTED)
        for address in (*self._ipv4(parsed), *self._ipv6(parsed)):
            yield address
            if port := self.PORT_AFTER_ADDRESS.match(parsed.text, address.end):
                yield Span(*port.span(1), "PORT", UNMISTAKABLE)

    def _ipv4(self, parsed: ParsedText) -> Iterator[Span]:
        version_end = -100
        for match in self.IPV4.finditer(parsed.text):
            start, end = match.span()
            hints = parsed.hints(start, end)
            if "IP_ADDRESS" in hints:
                yield Span(start, end, "IP_ADDRESS", UNMISTAKABLE)
            elif parsed.is_ruled_out(start) or (
                self._has_small_parts(match[0]) and (VERSION in hints or start - version_end < 6)
            ):
                version_end = end
            elif not self._is_section_or_mask(match) and not self._is_product_version(match):
                yield Span(start, end, "IP_ADDRESS", LIKELY)

    @staticmethod
    def _has_small_parts(address: str) -> bool:
        return address.index(".") <= 2 or ".0." in address

    def _is_section_or_mask(self, match: re.Match[str]) -> bool:
        section = len(match[0]) == 7 and not self.PORT_AFTER_ADDRESS.match(
            match.string, match.end()
        )
        return section or match[0].startswith(self.NOT_A_HOST)

    def _is_product_version(self, match: re.Match[str]) -> bool:
        """Whether it is a version such as Chrome/120.0.0.0, and not a log's host/10.0.0.1."""
        after_name = self.PRODUCT.search(match.string, max(0, match.start() - 2), match.start())
        return bool(after_name) and ".0." in match[0] and not match[0].startswith(self.PRIVATE)

    def _ipv6(self, parsed: ParsedText) -> Iterator[Span]:
        for match in self.IPV6.finditer(parsed.text) if ":" in parsed.text else ():
            address = match[0] if match[0].endswith("::") else match[0].removesuffix(":")
            if len(address) >= 7 and self._is_ipv6(address):
                yield Span(match.start(), match.start() + len(address), "IP_ADDRESS", UNMISTAKABLE)

    @staticmethod
    def _is_ipv6(address: str) -> bool:
        try:
            ipaddress.IPv6Address(address)
        except ValueError:
            return False
        return any(map(str.isdigit, address))  # Face::add is code
