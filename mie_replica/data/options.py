"""What a user can say about a table, and how large it may be."""

from dataclasses import dataclass

from mie_replica.errors import InputError

MAX_BYTES = 500_000_000
MAX_ROWS = 1_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 10_000_000
MAX_LEVELS = 1_000
SEPARATORS = {",": ",", ";": ";", "|": "|", "tab": "\t", "space": " "}


@dataclass(frozen=True)
class ReadOptions:
    """Each is the command-line option of its name, which the reader's messages recommend. See docs/input.md."""

    encoding: str = "utf-8"
    missing: tuple[str, ...] = ()
    nominal: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    decimal: str | None = None
    date_format: str | None = None
    sheet: str | None = None
    separator: str | None = None
    no_header: bool = False
    skip_rows: tuple[int, ...] = ()
    last_year: int | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark cannot be {self.decimal!r}. Pass --decimal . or --decimal ,")
        if self.separator not in (None, *SEPARATORS):
            raise InputError(f"The separator cannot be {self.separator!r}. Pass one of {' '.join(SEPARATORS)}")


DEFAULTS = ReadOptions()


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        limit = f"{MAX_BYTES // 10**6} MB"
        raise InputError(f"The dataset takes more than {limit} once read. Save fewer rows, or leave out its long texts")


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"The dataset has more than {MAX_COLUMNS:,} columns. Save a copy with those that matter")
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        limit = f"{MAX_ROWS:,} rows" if rows > MAX_ROWS else f"{MAX_CELLS:,} cells"
        raise InputError(f"The dataset has more than {limit}. Save a random sample of its rows")
