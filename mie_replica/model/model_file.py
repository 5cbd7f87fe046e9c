"""The model file: a ZIP archive of one JSON document and Weka's models. docs/own-data.md describes it."""

import io
import json
import zipfile
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from mie_replica.data.reader import Schema
from mie_replica.data.table import Table
from mie_replica.engine.files import refuse_read_only, write_atomically
from mie_replica.errors import InputError
from mie_replica.methods.combiners import majority_vote, mean_probability, wekas_vote
from mie_replica.model.checks import writable_start
from mie_replica.model.filling import Filler
from mie_replica.model.model import Model
from mie_replica.model.presentation import Presentation
from mie_replica.model.recoding import Coding, Recoding
from mie_replica.toolchain.lock import versions

FORMAT = 2
DOCUMENT = "mie-model.json"
MOST_BYTES = 4_000_000_000
ROLES = ("base", "deciding")
POOLINGS = {pooling.__name__: pooling for pooling in (mean_probability, majority_vote, wekas_vote)}


def check_room(out: Path) -> None:
    """A model may replace only another model, and so never the table."""
    writable_start(out.parent)
    if out.exists():
        try:
            with zipfile.ZipFile(out) as archive:
                archive.getinfo(DOCUMENT)
        except zipfile.BadZipFile, KeyError, IsADirectoryError:
            raise InputError(f"{out} exists and is not a model; choose another file name for --out.") from None
        refuse_read_only(out)


def save(schema: Schema, model: Model, path: Path) -> None:
    filler = model.filler
    document = {
        "format": FORMAT,
        "versions": versions(),
        "method": model.method,
        "learner": model.learner,
        "notes": model.notes,
        "pooling": model.pooling.__name__,
        "schema": schema.to_dict(),
        "codings": list(map(asdict, model.recoding.codings)),
        "typical": np.where(np.isnan(filler.typical), np.array(None), filler.typical).tolist(),
        "related": filler.related,
        "mean": filler.mean.tolist(),
        "precision": filler.precision.ravel().tolist(),
        "presentation": asdict(model.presentation),
        **{role: len(getattr(model, role)) for role in ROLES},
    }
    members = {DOCUMENT: json.dumps(document).encode()}
    members |= {f"{role}-{k}.weka": saved for role in ROLES for k, saved in enumerate(getattr(model, role))}
    if sum(map(len, members.values())) > MOST_BYTES:
        raise InputError(f"The model has over {MOST_BYTES // 10**9} GB. Choose a simpler --method or --learner.")
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED, compresslevel=1)  # Undated.
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content.getvalue())


def load(path: Path) -> tuple[Schema, Model]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise zipfile.BadZipFile
            document = _migrated(json.loads(archive.read(DOCUMENT)))
            if document["format"] != FORMAT or document["versions"]["Weka"] != versions()["Weka"]:
                raise InputError(f"{path} was written by another version of mie-replica; use that one, or fit again.")
            saved = [tuple(archive.read(f"{role}-{k}.weka") for k in range(document[role])) for role in ROLES]
        return _parsed(document, *saved)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Name a file that `mie fit` wrote.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, TypeError, ValueError) as error:
        raise damaged(path) from error


def damaged(path: Path) -> InputError:
    return InputError(f"{path} is not a model, or is damaged. Name a file that `mie fit` wrote, then the new rows.")


def _migrated(document: dict[str, Any]) -> dict[str, Any]:
    """Format 1 read two-digit years as 1969 to 2068, showed recoded rows as they were, and gave ties to the first."""
    if document["format"] == 1:
        for field in document["schema"]["fields"]:
            field["last_year"] = 2068 if "%y" in field["date_format"] else None
        presentation = {"steps": [1.0] * (len(document["codings"]) - 1), "flagged": []}
        document |= {"format": 2, "presentation": presentation, "pooling": majority_vote.__name__}
    return document


def _parsed(document: dict[str, Any], base: tuple[bytes, ...], deciding: tuple[bytes, ...]) -> tuple[Schema, Model]:
    schema = Schema.from_dict(document["schema"])
    codings = tuple(
        Coding(each["centre"], each["spread"], None if each["codes"] is None else tuple(each["codes"]))
        for each in document["codings"]
    )
    typical, mean, precision = (np.array(document[part], dtype=float) for part in ("typical", "mean", "precision"))
    filler = Filler(typical, tuple(document["related"]), mean, precision.reshape(len(mean), len(mean)))
    presentation = Presentation(*(tuple(document["presentation"][part]) for part in ("steps", "flagged")))
    model = Model(
        document["method"],
        Recoding(codings),
        filler,
        presentation,
        POOLINGS[document["pooling"]],
        tuple(document["notes"]),
        base,
        document["learner"],
        deciding,
    )
    # Parts that do not fit each other fail here, on a row of gaps.
    columns = tuple(field.column for field in schema.features)
    model.prepared(Table(np.full((1, len(columns)), np.nan), columns))
    if len(model.recoding.classes) != len(schema.modelled[-1].levels) or not deciding:
        raise ValueError
    return schema, model
