"""Weka's ARFF and KEEL's dialect of it. The libraries for ARFF lose spellings, and read neither dates nor KEEL."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace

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
NUMERIC = ("numeric", "real", "integer")
KINDS: dict[str, Declared] = {"{": "nominal", "string": "text", **dict.fromkeys(NUMERIC, "numeric")}
# Java's letters for the parts of a date, each with Python's.
DATE_PART = re.compile(r"'([^']*)'|([A-Za-z])\2*")
DATE_PARTS = {"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "EEEE": "%A", "EEE": "%a", "SSS": "%f"}
DATE_LETTERS = {"M": "%m", "d": "%d", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "a": "%p", "Z": "%z", "X": "%z"}


def is_arff(text: str) -> bool:
    return bool(START.match(text))


def read_arff(text: str) -> Sheet:
    stripped = enumerate(map(str.strip, io.StringIO(text.removeprefix("\ufeff"), newline=None)), start=1)
    lines = ((number, line) for number, line in stripped if line and not line.startswith("%"))
    names, declared, date_formats, defaults = _attributes(lines)
    rows = {}
    for number, line in lines:
        rows[number] = _sparse(number, line, defaults) if line.startswith("{") else _tokens(line)
        check_size(len(rows), len(names))
        if len(rows[number]) != len(names):
            raise InputError(f"Row {number} has {len(rows[number])} values for {len(names)} attributes. Correct it")
    cells = np.array(list(rows.values()), dtype=object)
    stored = frozenset(j for j, kind in declared.items() if kind == "numeric")
    sheet = Sheet(tuple(names), cells, list(rows), declared=declared, date_formats=date_formats, stored=stored)
    return replace(sheet, typed_gaps=True)


def _attributes(lines: Iterator[tuple[int, str]]) -> tuple[list[str], dict[int, Declared], dict[int, str], list[str]]:
    """Names, kinds, date formats, and what a sparse row leaves unsaid: zero, or the first level."""
    names: list[str] = []
    declared, date_formats, defaults = {}, {}, []
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if line.lower().startswith(("@relation", "@input", "@output")):
            continue
        match = ATTRIBUTE.match(line)
        if not match or (kind := match[2].lower()) not in (*KINDS, "date"):
            raise InputError(
                f"Row {number} is not a numeric, nominal, string or date attribute: {quoted(line)}. Fix it"
            )
        if kind in KINDS:
            declared[len(names)] = KINDS[kind]
        elif pattern := " ".join(_tokens(match[3])):
            date_formats[len(names)] = _date_format(number, pattern)
        names.append(_unquoted(match[1]))
        defaults.append(next(iter(_tokens(match[3])), "") if kind == "{" else "0")
    return names, declared, date_formats, defaults


def _date_format(number: int, pattern: str) -> str:
    try:
        return DATE_PART.sub(lambda part: part[1] or DATE_PARTS.get(part[0]) or DATE_LETTERS[part[2]], pattern)
    except KeyError as error:
        raise InputError(f"Row {number} has the date format {quoted(pattern)}. Save the dates as yyyy-MM-dd") from error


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
