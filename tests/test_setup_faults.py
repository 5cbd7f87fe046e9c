"""Set-up against mirrors on loopback, with a lock of one small package."""

import hashlib
import io
import json
import os
import platform
import socket
import subprocess
import sys
import tarfile
import time
from pathlib import Path

import pytest
from commands import ROOT, refusal
from mirrors import CUT_SHORT, serving

from mie_replica import toolchain
from mie_replica.errors import InputError
from mie_replica.toolchain import archives, requirements
from mie_replica.toolchain.archives import Archives
from mie_replica.toolchain.conda import install_packages
from mie_replica.toolchain.lock import ARCHIVES_FILE, locked

NAME = "noarch/toy-1-0.tar.bz2"


def toy_package():
    index = {"name": "toy", "version": "1", "build": "0", "build_number": 0, "subdir": "noarch", "depends": []}
    members = {"info/index.json": json.dumps(index).encode(), "info/files": b"share/toy\n", "share/toy": b"hello"}
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:bz2") as archive:
        for name, member in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(member)
            archive.addfile(entry, io.BytesIO(member))
    return content.getvalue()


TOY = toy_package()
CHANNEL = {f"/conda-forge/{NAME}": TOY}


@pytest.fixture(autouse=True)
def toy_lock(monkeypatch, tmp_path):
    monkeypatch.setattr(archives, "conda_checksums", lambda: {NAME: hashlib.sha256(TOY).hexdigest()})
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    monkeypatch.setenv("MIE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CONDA_EXE", "")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("CONDA_CHANNEL_ALIAS", raising=False)


@pytest.fixture
def conda(monkeypatch, tmp_path):
    """Puts in place a conda whose `.condarc` has the given settings."""

    def configured(settings):
        (program := tmp_path / "conda").write_text(f"#!/bin/sh\necho '{json.dumps({'.condarc': settings})}'\n")
        program.chmod(0o755)
        monkeypatch.setenv("CONDA_EXE", str(program))

    return configured


def test_every_locked_package_has_its_file_name():
    paths = json.loads(ARCHIVES_FILE.read_text())
    names = {name: Path(path).name.removesuffix(".conda").removesuffix(".tar.bz2") for name, path in paths.items()}
    assert names == {name: "{}-{version}-{build}".format(name, **each) for name, each in locked()["conda"].items()}


def test_a_flaky_mirror_without_an_index_serves_a_machine_without_a_network(monkeypatch, tmp_path):
    with serving(CHANNEL, faults=[503, CUT_SHORT, 503]) as mirror:
        monkeypatch.setenv("CONDA_CHANNEL_ALIAS", mirror.url)
        for _ in range(2):
            Archives(tmp_path / "fetched").conda_packages(print)
    assert mirror.asked == [*CHANNEL] * 4
    carried = Archives((tmp_path / "fetched").rename(tmp_path / "carried"), offline=True)
    install_packages(carried.conda_packages(print), tmp_path / "prefix", tmp_path / "cache", print)
    assert (tmp_path / "prefix" / "share" / "toy").read_text() == "hello"


@pytest.mark.parametrize(
    ("files", "cause"), [({}, "HTTP status 404"), (dict.fromkeys(CHANNEL, b"Sign in"), "expected checksum")]
)
def test_a_mirror_that_keeps_failing_is_named_without_its_password(monkeypatch, tmp_path, files, cause):
    with serving(files) as mirror, pytest.raises(InputError, match=f"{NAME} from 127.0.0.1: .*{cause}") as refused:
        monkeypatch.setenv("CONDA_CHANNEL_ALIAS", mirror.url.replace("//", "//user:secret@"))
        toolchain.ensure()
    assert "secret" not in str(refused.value)
    assert not [path for path in (tmp_path / "home" / "cache").rglob("*") if path.is_file()]


def test_no_network_gets_one_line(monkeypatch):
    with socket.socket() as closed, pytest.raises(InputError, match=r"no connection.*without a network"):
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("CONDA_CHANNEL_ALIAS", f"http://127.0.0.1:{closed.getsockname()[1]}")
        toolchain.ensure()


@pytest.mark.parametrize("setting", ["channel_alias", "custom_channels", "channels"])
def test_the_mirror_of_the_users_conda_is_used(conda, tmp_path, setting):
    with serving(CHANNEL) as mirror:
        forms = {"custom_channels": {"conda-forge": mirror.url}, "channels": ["defaults", f"{mirror.url}/conda-forge/"]}
        conda({"channel_alias": f"{mirror.url}/other", setting: forms.get(setting, mirror.url)})
        (fetched,) = Archives(tmp_path / "fetched").conda_packages(print)
    assert fetched.read_bytes() == TOY


@pytest.mark.parametrize("where", ["conda", "variable"])
def test_the_users_proxy_is_used(conda, monkeypatch, tmp_path, where):
    with serving({}) as mirror, serving({f"{mirror.url}/conda-forge/{NAME}": TOY}) as proxy:
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("http_proxy", proxy.url if where == "variable" else "")
        conda({"channel_alias": mirror.url, "proxy_servers": {"http": proxy.url} if where == "conda" else {}})
        Archives(tmp_path / "fetched").conda_packages(print)
    assert (len(proxy.asked), mirror.asked) == (1, [])


def test_an_incomplete_offline_folder_gets_one_line(tmp_path):
    assert "is missing or damaged; run `mie setup --fetch DIR`" in refusal("setup", "--from", tmp_path)


def test_an_old_glibc_is_refused_up_front(monkeypatch, tmp_path):
    monkeypatch.setattr(platform, "libc_ver", lambda: ("glibc", "2.17"))
    with pytest.raises(InputError, match=r"glibc 2\.28 or later, and this is .* 2\.17; use the container"):
        toolchain.ensure()
    assert not (tmp_path / "home").exists()


def test_a_system_without_which_is_refused_up_front(monkeypatch, tmp_path):
    monkeypatch.setattr(requirements, "WHICH", tmp_path / "which")
    with pytest.raises(InputError, match="package `which`"):
        toolchain.ensure()


@pytest.fixture
def install_deps(tmp_path):
    """Runs a copy of the script where the only Python is `python3.14`, which first runs the given code."""
    for name in ("install_deps.sh", "requirements.lock", "pyproject.toml"):
        (tmp_path / name).write_bytes((ROOT / name).read_bytes())
    for name in ("bash", "cat", "cksum", "dirname", "grep"):
        (tmp_path / name).symlink_to(next(Path(f, name) for f in os.get_exec_path() if Path(f, name).exists()))
    # It makes no environment, so the script goes no further than that.
    (tmp_path / "python3.14").write_text(f'#!/bin/sh\n[ "$1" = -c ] && exec {sys.executable} "$@"\n')
    (tmp_path / "python3.14").chmod(0o755)

    def run(code):
        (tmp_path / "sitecustomize.py").write_text(code)
        variables = {"PATH": str(tmp_path), "PYTHONPATH": str(tmp_path)}
        return subprocess.run(["bash", tmp_path / "install_deps.sh"], env=variables, capture_output=True, text=True)

    return run


AS_ON_NFS = """
import fcntl, os
def flock(descriptor, how):
    assert fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE != os.O_RDONLY
    print("locked")
fcntl.flock = flock
"""


def test_install_deps_finds_python_3_14_and_locks_as_nfs_demands(install_deps):
    assert install_deps(AS_ON_NFS).stderr.startswith("locked\nInstalling the Python environment")


def test_install_deps_refuses_an_old_glibc(install_deps):
    done = install_deps("import platform; platform.libc_ver = lambda: ('glibc', '2.17')")
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2 and "docs/container.md" in line
