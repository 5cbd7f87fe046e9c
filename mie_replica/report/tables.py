"""A table as CSV and as LaTeX. A name stays text in both, whatever it spells."""

import csv
import io
import re

from mie_replica.report.model import Cell, ReportTable
from mie_replica.report.wording import ESTIMATE_MARK

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After the \\ that ends a row, a bare [ or * would be read as its option.
        "[": "{[}",
        "*": "{*}",
        "†": r"\dag{}",
        "‡": r"\ddag{}",
        ESTIMATE_MARK: r"\textsuperscript{e}",
        "−": "$-$",
        "–": "--",
        "\n": " ",
    }
)
_FORMULA = re.compile(r"[=@\t\r]|[+-](?![\d.]+(e[+-]?\d+)?\*?$)", re.IGNORECASE)


def _inert(text: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def as_csv(table: ReportTable) -> str:
    out = io.StringIO()
    rows = [table.columns, *([cell.text for cell in row] for row in table.rows)]
    if table.settings:
        rows = [[*rows[0], "Includes changed settings"], *([*row, table.settings] for row in rows[1:])]
    csv.writer(out, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return out.getvalue()


def _latex_cell(cell: Cell) -> str:
    text = cell.text.translate(_LATEX)
    return rf"\textbf{{{text}}}" if cell.bold else text


def as_latex(table: ReportTable) -> str:
    r"""A float to \input, which needs no package. It has no \caption, since its title carries its own number."""
    header = [Cell(column) for column in table.columns]
    head, *body = (" & ".join(map(_latex_cell, row)) + r" \\" for row in (header, *table.rows))
    alignment = "".join("l" if at in table.words else "r" for at in range(len(header)))
    title, notes = _latex_cell(Cell(table.title, bold=True)), " ".join(table.file_notes).translate(_LATEX)
    lines = [r"\begin{table}", r"\centering\footnotesize\setlength{\tabcolsep}{4pt}", rf"{title}\par\smallskip"]
    lines += [rf"\begin{{tabular}}{{{alignment}}}", r"\hline", head, r"\hline", *body, r"\hline"]
    return "\n".join([*lines, r"\end{tabular}\par\smallskip", notes, r"\end{table}", ""])
