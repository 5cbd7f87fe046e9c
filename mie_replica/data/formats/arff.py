"""Weka's ARFF and KEEL's dialect of it. The libraries for ARFF lose spellings, and read neither dates nor KEEL."""

import io
import re
from collections.abc import Iterator

import numpy as np

from mie_replica.data.options import check_size
from mie_replica.data.sheet import Declared, Sheet, quoted
from mie_replica.errors import InputError

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
START = re.compile(r"\ufeff?(?:\s|%[^\n]*\n)*+@relation", re.IGNORECASE)
ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(\{{|[a-z]+)(.*)", re.IGNORECASE)
TOKEN = re.compile(rf"{QUOTED}|%.*|[^\s,{{}}%]+")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
GAPS = ("?", "<null>")
KINDS: dict[str, Declared] = {"{": "nominal", "numeric": "numeric", "real": "numeric", "integer": "numeric"}


def is_arff(text: str) -> bool:
    return bool(START.match(text))


def read_arff(text: str) -> Sheet:
    stripped = enumerate(map(str.strip, io.StringIO(text.removeprefix("\ufeff"), newline=None)), start=1)
    lines = ((number, line) for number, line in stripped if line and not line.startswith("%"))
    names, declared, defaults = _attributes(lines)
    rows = {}
    for number, line in lines:
        rows[number] = _sparse(number, line, defaults) if line.startswith("{") else _tokens(line)
        check_size(len(rows), len(names))
        if len(rows[number]) != len(names):
            raise InputError(f"Row {number} has {len(rows[number])} values for {len(names)} attributes. Correct it")
    cells = np.array(list(rows.values()), dtype=object)
    return Sheet(tuple(names), cells, list(rows), declared=declared, typed_gaps=True)


def _attributes(lines: Iterator[tuple[int, str]]) -> tuple[list[str], dict[int, Declared], list[str]]:
    """Names, kinds, and what a sparse row leaves unsaid: zero, or the first level."""
    names: list[str] = []
    declared, defaults = {}, []
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if line.lower().startswith(("@relation", "@input", "@output")):
            continue
        match = ATTRIBUTE.match(line)
        if not match or (kind := match[2].lower()) not in (*KINDS, "string", "date"):
            raise InputError(f"Row {number} is no numeric, nominal, string or date attribute: {quoted(line)}. Fix it")
        if kind in KINDS:
            declared[len(names)] = KINDS[kind]
        names.append(_unquoted(match[1]))
        defaults.append(next(iter(_tokens(match[3])), "") if kind == "{" else "0")
    return names, declared, defaults


def _sparse(number: int, line: str, defaults: list[str]) -> list[str]:
    row, tokens = defaults.copy(), _tokens(line)
    try:
        for position, value in zip(tokens[::2], tokens[1::2], strict=True):
            row[int(position)] = value
    except (ValueError, IndexError) as error:
        raise InputError(f"Row {number} is not a list of attribute numbers and values. Correct it") from error
    return row


def _tokens(line: str) -> list[str]:
    return ["" if token in GAPS else _unquoted(token) for token in TOKEN.findall(line) if token[0] != "%"]


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda match: ESCAPES.get(match[1], match[1]), token[1:-1])
