"""A policy's YAML, read strictly: what a lenient reader would drop or bend could expose a value."""

from pathlib import Path
from typing import Any

import yaml

from presidio_ko._support.text_files import read_text
from presidio_ko.errors import ConfigurationError

MAX_DEPTH = 10
_Loader = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
_TEXT, _NULL = "tag:yaml.org,2002:str", "tag:yaml.org,2002:null"
_KEYS_OF_TEXT = ("allow", "deny", "patterns", "quasi", "subject")


def read_policy_file(path: Path, kind: str = "policy") -> dict[str, Any]:
    text = read_text(path, kind)
    try:
        content = _parse(text)
    except ConfigurationError as error:
        problem = str(error)
    except (yaml.YAMLError, ValueError) as error:
        # The library's message quotes the line, which may hold a listed name.
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        problem = f"It is not valid YAML{where}. Indent with spaces, and quote special characters."
    else:
        if isinstance(content, dict):
            return content
        problem = "It is empty, or not a mapping of keys to values."
    raise ConfigurationError(f"{kind.capitalize()} {path}: {problem}")


def _parse(text: str) -> object:
    _check_shape(text)
    loader = _Loader(text)
    root = loader.get_single_node()
    if root is None:
        return None
    _prepare(root, as_written=False)
    return loader.construct_document(root)


def _check_shape(text: str) -> None:
    depth = 0
    for event in yaml.parse(text, Loader=_Loader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise ConfigurationError(f"It is nested more than {MAX_DEPTH} deep.")
        if isinstance(event, yaml.AliasEvent):
            raise ConfigurationError("YAML aliases (*name) are not supported. Write the rule out.")


def _prepare(node: yaml.Node, *, as_written: bool) -> None:
    """Refuse repeated keys, and keep keys and listed values as text: 0101234 is not octal."""
    if isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode) or key.value in seen:
                raise ConfigurationError(
                    f"The key at line {key.start_mark.line + 1} is repeated, or is not plain text."
                )
            seen.add(key.value)
            key.tag = _TEXT
            _prepare(value, as_written=as_written or key.value in _KEYS_OF_TEXT)
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _prepare(item, as_written=as_written)
    elif as_written and node.tag != _NULL:
        node.tag = _TEXT
