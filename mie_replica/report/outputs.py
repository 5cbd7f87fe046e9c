"""Writes a report's files: the page, which needs no other file, and its tables and figures."""

import hashlib
import os
import re
from base64 import b64encode
from importlib.resources import files as package_files
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from mie_replica.engine.files import write_atomically
from mie_replica.errors import InputError
from mie_replica.report import wording
from mie_replica.report.figures import rendered
from mie_replica.report.model import Figure, Report, ReportTable
from mie_replica.report.tables import as_csv, as_latex
from mie_replica.results.sheets import RECORD, SHEETS
from mie_replica.toolchain.paths import sources

PAGE = "report.html"
SHIPPED_REPORTS = {"2020": "The 2020 replication", "audit": "The audit", "2017": "The 2017 replication"}
# Only what a report may have written is ever removed; a user's own files in these folders stay.
_OURS = re.compile(
    r"table-((settings-)?[0-9]+b?|differences|estimates|(by-dataset|gains)-[A-Z0-9]+)\.(csv|tex)|figure-([0-9]+|agreement)\.(svg|pdf)"
)


def _shipped_links(folder: Path) -> dict[str, str]:
    pages = {label: (sources("results") / name / PAGE).resolve() for name, label in SHIPPED_REPORTS.items()}
    here = folder.resolve()
    return {
        label: quote(os.fsencode(os.path.relpath(page, here)))
        for label, page in pages.items()
        if page.exists() and page.parent != here
    }


def _page(report: Report, files: dict[str, bytes], folder: Path) -> str:
    templates = Environment(
        loader=PackageLoader("mie_replica.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script = (package_files("mie_replica.report") / "templates/page.js").read_text(encoding="utf-8")
    stored = [name for name in (*(f"{sheet}.csv" for sheet in SHEETS), RECORD) if (folder / name).exists()]
    return templates.get_template("page.html").render(
        report=report,
        wording=wording,
        kind=lambda part: type(part).__name__,
        image=lambda figure: b64encode(files[f"figures/figure-{figure.name}.svg"]).decode(),
        data_files=[*report.sheets, *stored],
        other_reports=_shipped_links(folder) if report.of_a_paper else {},
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _files(report: Report, folder: Path) -> dict[str, bytes]:
    files = {name: sheet.to_csv(index=False, lineterminator="\n").encode() for name, sheet in report.sheets.items()}
    for part in report.parts:
        if isinstance(part, ReportTable) and part.name:
            files[f"tables/table-{part.name}.csv"] = as_csv(part).encode()
            files[f"tables/table-{part.name}.tex"] = as_latex(part).encode()
        elif isinstance(part, Figure):
            files |= {f"figures/figure-{part.name}.{kind}": rendered(part.drawing, kind) for kind in ("svg", "pdf")}
    return files | {PAGE: _page(report, files, folder).encode()}


def write_outputs(report: Report, folder: Path) -> Path:
    """Touches the folder only once everything is built. Returns the page's path."""
    files = {folder / name: content for name, content in _files(report, folder).items()}
    try:
        for path, content in files.items():
            path.parent.mkdir(exist_ok=True)
            write_atomically(path, content)
        for stale in {*folder.glob("tables/*"), *folder.glob("figures/*")} - files.keys():
            if _OURS.fullmatch(stale.name):
                stale.unlink()
    except OSError as error:
        raise InputError(f"Cannot write to {folder} ({error.strerror}); copy the folder to where you can.") from error
    return folder / PAGE
