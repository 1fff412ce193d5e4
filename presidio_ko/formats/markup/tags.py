"""Cut HTML or XML into tags and text, with the offsets that no parser in Python gives.

For HTML it follows the tokenizer of the WHATWG standard (section 13.2.5). No pattern here can
fail after it has started, so broken markup takes linear time too.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

Kind = Literal["text", "open", "close", "comment", "cdata", "raw", "declaration"]

# To a browser <sky@example.com> is a tag, but a person wrote it as text.
_START = re.compile(r"<(?:(?P<close>/?)(?P<name>[^\W\d][\w:.-]*+)(?=[\s/>])|[!?])")
_ATTRIBUTE = re.compile(
    r"""[\s/]*+ (?: (?P<end>>|\Z) | (?P<name>[^\s/>][^\s/>=]*+)
    (?:\s*+=\s*+ (?:"(?P<double>[^"]*+)"? | '(?P<single>[^']*+)'? | (?P<bare>[^\s>]*+)))? )""",
    re.VERBOSE,
)
# The content of these is not markup, up to their own end tag.
_RAW_ENDS = {
    name: re.compile(rf"(?i)</{name}[\s/>]|\Z") for name in ("script", "style", "textarea", "title")
}


class Attribute(NamedTuple):
    """An attribute. `start` and `end` are those of its value, inside any quotes."""

    name: str
    name_start: int
    start: int
    end: int
    is_quoted: bool


class Token(NamedTuple):
    """A tag or a text. The bounds of a comment and its like leave out the delimiters."""

    kind: Kind
    start: int
    end: int
    name: str = ""
    attributes: tuple[Attribute, ...] = ()
    is_empty: bool = False


def tokens(raw: str, start: int, end: int, *, is_html: bool) -> Iterator[Token]:
    """The tokens of `raw` between `start` and `end`. With `is_html`, names are in lower case."""
    text_start = position = start
    while match := _START.search(raw, position, end):
        position = match.end()
        if is_html and match["name"] and not match["name"][0].isascii():
            continue  # as in <참고 자료>
        if text_start < match.start():
            yield Token("text", text_start, match.start())
        if match["name"]:
            token = _tag(raw, match, end, is_html)
            position = token.end
        else:
            token, position = _delimited(raw, match.start(), end, is_html)
        yield token
        has_content = token.kind == "open" and not token.is_empty
        if is_html and has_content and (closing := _RAW_ENDS.get(token.name)):
            found = closing.search(raw, position, end)
            assert found
            is_code = token.name in ("script", "style")
            yield Token("raw" if is_code else "text", position, found.start(), token.name)
            position = found.start()
        text_start = position
    if text_start < end:
        yield Token("text", text_start, end)


def _tag(raw: str, opening: re.Match[str], end: int, is_html: bool) -> Token:
    attributes, position = [], opening.end()
    while (match := _ATTRIBUTE.match(raw, position, end)) and match["name"]:
        group = match.lastgroup if match.lastgroup != "name" else None
        bounds = match.span(group) if group else (match.end(), match.end())
        attributes.append(Attribute(match["name"], match.start("name"), *bounds, group != "bare"))
        position = match.end()
    assert match
    return Token(
        "close" if opening["close"] else "open",
        opening.start(),
        match.end(),
        opening["name"].lower() if is_html else opening["name"],
        tuple(attributes),
        is_empty=match[0].endswith("/>"),
    )


_DELIMITERS: tuple[tuple[str, str, Kind], ...] = (
    ("<!--", "-->", "comment"),
    ("<![CDATA[", "]]>", "cdata"),
    ("<?", ">", "declaration"),
    ("<!", ">", "declaration"),
)


def _delimited(raw: str, start: int, end: int, is_html: bool) -> tuple[Token, int]:
    opener, closer, kind = next(each for each in _DELIMITERS if raw.startswith(each[0], start, end))
    closer = "?>" if opener == "<?" and not is_html else closer
    start += len(opener)
    stop = raw.find(closer, start, end)
    if stop < 0:
        return Token(kind, start, end), end
    return Token(kind, start, stop), stop + len(closer)
