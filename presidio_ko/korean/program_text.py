"""Recognize the parts of source code and logs that only look like personal data."""

import re

#: A pattern for a UUID.
UUID = "[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}"

# How far from a value its word, its placeholder or its statement is looked at.
_REACH = 100
_REACH_OF_TAG = 1000
_HASH = re.compile(
    rf"(?<![A-Za-z0-9])(?:{UUID}|(?=[0-9]*+[a-fA-F]++[0-9]++[a-fA-F])[0-9A-Fa-f]{{7,}}+)(?![A-Za-z0-9])"
)
_PLACEHOLDER = re.compile(
    r"\$\{[\w.:-]{1,80}\}|\$\([\w .-]{1,80}\)|\$[A-Z][A-Z0-9_]{2,}|%[A-Z][A-Z0-9_]{2,}%"
    r"|\{\{[ ]?[A-Za-z_.][\w.| ]{0,80}\}\}|\#?\{[A-Za-z_][\w.]{0,80}\}|<[A-Z][A-Z_-]{2,60}>"
    r"|<(?i:your|my)[\w -]{1,60}>|(?<![A-Za-z0-9])(?i:your)[_-][\w-]{2,60}",
    re.ASCII,
)
_ESCAPE = re.compile(
    r"\\u[0-9A-Fa-f]{4}|\\x[0-9A-Fa-f]{2}|\\[nrt\"'\\]|%[0-9A-Fa-f]{2}|&\#?[A-Za-z0-9]{2,6};"
)
_LONGEST_ESCAPE = 9
# In C:\Users\nari, \n is no escape.
_WINDOWS_PATH = re.compile(r"(?:(?<![A-Za-z])[A-Za-z]:|\\[A-Z]\w*|\b[A-Z]{2,})$|:\\[^\s\"]*$")
_IDENTIFIER_END = re.compile(r"[A-Za-z0-9_]*+(?:\.[A-Za-z_][A-Za-z0-9_]*+)*+")
_CALL = re.compile(r"\((?:\)|[\"'{\[$]|[a-z_]\w*+ ?[,)=.(])|\[(?:[0-9]\]|[\"'])", re.ASCII)
_KEYWORD_BEFORE = re.compile(
    r"(?<![A-Za-z])(?:(?:def|class|const|let|var|func|function|import|package|interface|extends"
    r"|throws|raise|await|void|private|public|static) |self\.|this\.|, line [0-9]{1,6}, in )$"
)
_STATEMENT = re.compile(
    r"[A-Za-z_\]] :?= [\w\"'\[{(]|\w\(\)|\) ?(?:\{|=>|;)"
    r"|^\s*(?:import|from \S+ import|package|def) |^\s*at [\w.$]+\(",
    re.ASCII,
)
_BLOCK_HEADER = re.compile(
    r"(?m)^[ \t]*+(?:if|elif|while|for|def|async|class|with|except|case) [ -~]*+\Z"
)
_VARIABLE = re.compile(r"[:@]?[A-Za-z_]+")
_NOT_A_LETTER = re.compile(r"[\W_]")
_END_OF_ARGUMENT = re.compile(r",|\s{0,20}+[)}]")
_COMMENT = re.compile(r"(?<!:)//|(?:^|\s)(?:#|--) |/\*")
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*+"|'[^']*+'|`[^`]*+`""")


def is_in_hash(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]` is all or part of a hexadecimal hash or a UUID."""
    return _lies_in(_HASH, text, start, end)


def is_in_placeholder(text: str, start: int, end: int) -> bool:
    """Whether it only stands for a value, as ${API_TOKEN} and {{ user.name }} do."""
    return _lies_in(_PLACEHOLDER, text, start, end)


def _lies_in(pattern: re.Pattern[str], text: str, start: int, end: int) -> bool:
    matches = pattern.finditer(text, max(0, start - _REACH), end + _REACH)
    return any(match.start() <= start and end <= match.end() for match in matches)


def is_identifier(text: str, start: int, end: int) -> bool:
    """Whether the Latin word names a function, a variable or a module.

    Values in a program stand in quotes or in comments, so nothing there counts.
    """
    whole = _IDENTIFIER_END.match(text, end, end + _REACH)
    if whole and _CALL.match(text, whole.end()):
        return True
    line_start = max(start - _REACH, text.rfind("\n", max(0, start - _REACH), start) + 1)
    before = text[line_start:start]
    if _KEYWORD_BEFORE.search(before):
        return True
    unquoted = _QUOTED.sub("", before)
    if _COMMENT.search(unquoted) or any(quote in unquoted for quote in "\"'`"):
        return False
    line = before + text[start : end + _REACH].partition("\n")[0]
    # A log writes user=minsu92 beside the name of a method, and that is a value.
    is_logged_value = re.search(r"(?:\w=|: ?|@)$", before) is not None
    return not is_logged_value and _STATEMENT.search(line) is not None


def is_tag_name(text: str, start: int, end: int) -> bool:
    """Whether it names an element of HTML or XML. A chat log's <nickname> is never closed."""
    if text.endswith("</", 0, start):
        return True
    closing = f"</{text[start:end]}>"
    return text.endswith("<", 0, start) and text.find(closing, end, end + _REACH_OF_TAG) >= 0


def opens_block(text: str, colon: int) -> bool:
    """Whether the colon at this offset ends a line such as `if not password:`."""
    return _BLOCK_HEADER.search(text, max(0, colon - _REACH), colon) is not None


def is_variable(text: str, start: int, end: int, field: str) -> bool:
    """Whether the word is a variable named after the `field` that it fills: f(token=new_token).

    In a settings file, PASSWORD=password is a poor password, so the name alone proves nothing.
    """
    word = text[start:end]
    name, key = (_NOT_A_LETTER.sub("", each).lower() for each in (word, field))
    if not (_VARIABLE.fullmatch(word) and name.endswith(key)):
        return False
    is_sql_parameter = word[0] == ":"
    is_assigned = text.endswith("= ", 0, start)
    return is_sql_parameter or is_assigned or _END_OF_ARGUMENT.match(text, end) is not None


def escape_around(text: str, position: int) -> tuple[int, int] | None:
    """The bounds of the escape that a cut at `position` would break."""
    for escape in _ESCAPE.finditer(
        text, max(0, position - _LONGEST_ESCAPE), position + _LONGEST_ESCAPE
    ):
        if escape.start() < position < escape.end():
            in_path = escape[0][0] == "\\" and _WINDOWS_PATH.search(
                text, max(0, escape.start() - _REACH), escape.start()
            )
            return None if in_path else escape.span()
    return None
