"""The real downloader, against a loopback server with archives laid out as UCI's are."""

import gzip
import hashlib
import io
import socket
import ssl
import threading
import time
import zipfile
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import ncompress
import numpy as np
import pytest
from distributed import Security
from mirrors import CUT_SHORT, serving

from mie_replica.data.download import download
from mie_replica.data.sources import DataFile
from mie_replica.errors import InputError
from mie_replica.studies.mie2020.datasets import DATASETS, CatalogueEntry

CONTENT = b"1,2,a\n" * 100


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def source_at(url):
    return DataFile("t.data", hashlib.sha256(CONTENT).hexdigest(), url)


@pytest.fixture(autouse=True)
def direct_and_without_pauses(monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def serve(tmp_path):
    """Publishes some bytes, and gives their address."""
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def publish(payload):
        (tmp_path / "served").write_bytes(payload)
        return f"http://127.0.0.1:{server.server_port}/served"

    yield publish
    server.shutdown()
    server.server_close()


LAYOUTS = {
    "plain": CONTENT,
    "zip": zipped({"t.names": b"about", "t.data": CONTENT}),
    "folder": zipped({"old/t.data": b"other", "urban+land+cover/t.data": CONTENT}),
    "Z": zipped({"t.data.Z": ncompress.compress(CONTENT)}),
    "gz": zipped({"t.data.gz": gzip.compress(CONTENT)}),
    "nested": zipped({"__MACOSX/._a.zip": b"junk", "a.zip": zipped({"a b/train/t.data": CONTENT})}),
}
WRONG = {
    "page": b"<html>Sign in</html>",
    "cut": LAYOUTS["zip"][:-30],
    "changed": zipped({"t.data": CONTENT + b"3"}),
    "absent": zipped({"other": CONTENT}),
    "bad Z": zipped({"t.data.Z": b"junk"}),
    "bad gz": zipped({"t.data.gz": gzip.compress(CONTENT)[:-9]}),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_file_is_found_in_every_layout(serve, tmp_path, layout):
    download([source_at(serve(LAYOUTS[layout]))], tmp_path / "t")
    assert (tmp_path / "t" / "t.data").read_bytes() == CONTENT


@pytest.mark.parametrize("fault", WRONG)
def test_a_wrong_download_is_refused_and_not_kept(serve, tmp_path, fault):
    with pytest.raises(InputError, match=r"did not give the original t\.data"):
        download([source_at(serve(WRONG[fault]))], tmp_path / "t")
    assert {path.name for path in (tmp_path / "t").iterdir()} <= {".lock"}


def test_a_dead_address_is_named(serve, tmp_path):
    with pytest.raises(InputError, match=r"HTTP status 404.*--data-dir"):
        download([source_at(serve(b"") + "-gone")], tmp_path / "t")


def test_no_network(tmp_path):
    with socket.socket() as closed, pytest.raises(InputError, match=r"^Cannot download .* no connection.*DIR$"):
        closed.bind(("127.0.0.1", 0))
        download([source_at(f"http://127.0.0.1:{closed.getsockname()[1]}/t.zip")], tmp_path / "t")


def test_a_download_is_tried_again(tmp_path):
    with serving({"/t.data": CONTENT}, faults=[503, CUT_SHORT]) as server:
        download([source_at(f"{server.url}/t.data")], tmp_path / "t")
    assert (tmp_path / "t" / "t.data").read_bytes() == CONTENT


def test_an_untrusted_certificate_is_named(tmp_path):
    self_signed = Security.temporary()
    (pem := tmp_path / "server.pem").write_text(self_signed.tls_worker_key + self_signed.tls_worker_cert)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    with serving({}, tls=tls) as server, pytest.raises(InputError, match=r"certificate.*REQUESTS_CA_BUNDLE"):
        download([source_at(f"{server.url}/t.data")], tmp_path / "t")


def test_a_missing_file_of_certificates_is_named(serve, tmp_path, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "absent.pem"))
    with pytest.raises(InputError, match="Correct REQUESTS_CA_BUNDLE"):
        download([source_at(serve(CONTENT).replace("http:", "https:"))], tmp_path / "t")


def test_an_unwritable_folder_is_named(serve, tmp_path):
    with pytest.raises(InputError, match="MIE_HOME"):
        download([source_at(serve(CONTENT))], tmp_path / "served" / "t")


@pytest.mark.parametrize("name", ["urban_land_cover", "breast_tissue"])
def test_a_table_is_downloaded_once(serve, tmp_path, monkeypatch, reference_data, name):
    dataset, folder = DATASETS[name], reference_data / "uci"
    url = serve(zipped({f"inner/{file.name}": (folder / name / file.name).read_bytes() for file in dataset.sources}))
    monkeypatch.setattr(CatalogueEntry, "sources", tuple(replace(source, url=url) for source in dataset.sources))
    monkeypatch.setenv("MIE_HOME", str(tmp_path / "home"))
    assert [dataset.location(place) for place in (None, folder, tmp_path)] == [
        "to download",
        "in data dir",
        "missing from data dir",
    ]
    assert np.array_equal(dataset.load().values, dataset.load(folder).values)
    serve(b"gone")
    assert dataset.location() == "downloaded"
    assert len(dataset.load()) == dataset.rows
