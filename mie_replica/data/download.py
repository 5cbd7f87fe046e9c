"""Fetch published files, however deep in an archive they lie, and keep only verified copies."""

import gzip
import io
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

import ncompress  # type: ignore[import-untyped]
from filelock import FileLock

from mie_replica.data.sources import DataFile
from mie_replica.errors import InputError
from mie_replica.toolchain.fetching import FetchError, fetch

DECOMPRESSORS = {"": bytes, ".gz": gzip.decompress, ".Z": ncompress.decompress}


def download(sources: Sequence[DataFile], folder: Path) -> None:
    """Put in `folder` those of the files that it lacks. They share one address, which is fetched once."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"), tempfile.TemporaryDirectory(dir=folder) as scratch:
            if wanted := [source for source in sources if not source.find(folder)]:
                payload = _fetch(wanted[0].url, Path(scratch) / "payload", _advice(wanted, folder))
                for source in wanted:
                    partial = Path(scratch) / source.name
                    partial.write_bytes(_extract(source, payload, _advice(wanted, folder)))
                    partial.replace(folder / source.name)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}. Set MIE_HOME to a writable folder") from error


def _advice(sources: Sequence[DataFile], folder: Path) -> str:
    return f"put {', '.join(source.name for source in sources)} in DIR/{folder.name}/ and pass --data-dir DIR"


def _fetch(url: str, path: Path, advice: str) -> bytes:
    try:
        fetch(url, path)
    except FetchError as error:
        raise InputError(f"Cannot download {url}: {error}, or {advice}") from error
    return path.read_bytes()


def _extract(source: DataFile, payload: bytes, advice: str) -> bytes:
    problem = f"{source.url} did not give the original {source.name}. Try again, or {advice}"
    try:
        candidates = _members(payload, source.name) if zipfile.is_zipfile(io.BytesIO(payload)) else [payload]
        return next(content for content in candidates if source.matches(content))
    except (StopIteration, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, ValueError) as error:
        raise InputError(problem) from error


def _members(archive: bytes, name: str) -> Iterator[bytes]:
    """Every file of this base name, decompressed, in a zip file and in the zip files inside it."""
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        for member in opened.namelist():
            base = PurePosixPath(member).name
            if base.endswith(".zip") and not base.startswith("."):
                yield from _members(opened.read(member), name)
            for suffix, decompress in DECOMPRESSORS.items():
                if base == name + suffix:
                    yield decompress(opened.read(member))
