import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import time

import pytest
from commands import MIE, ROOT, accuracies, mie, refusal

from mie_replica import toolchain
from mie_replica.errors import InputError
from mie_replica.toolchain.lock import LOCK_FILE, locked


def test_doctor_runs_every_part():
    printed = mie("doctor").stdout
    assert printed.count(" ok ") == 9
    assert all(version in printed for version in ("4.2.3", "3.16.0", "1.8.0", "1.6.1", "3.9.3", "3.5.17"))


def test_the_lock_has_a_checksum_for_everything_and_no_address():
    parts = [*locked()["conda"].values(), locked()["weka"], locked()["rpy2"]]
    assert {len(bytes.fromhex(part["sha256"])) for part in parts} == {32}
    assert "://" not in LOCK_FILE.read_text() + (ROOT / "requirements.lock").read_text()


def test_a_killed_set_up_resumes_and_two_at_once_do_not_collide(tmp_path):
    toolchain.ensure()
    # The downloads are shared, so that this fetches nothing.
    (tmp_path / "cache").symlink_to(toolchain.home() / "cache")

    def start():
        variables = os.environ | {"MIE_HOME": str(tmp_path)}
        return subprocess.Popen([MIE, "setup"], env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    with start() as first:
        while first.poll() is None and not list(tmp_path.glob("toolchain-*/conda/lib/*")):
            time.sleep(0.01)
        first.kill()
    assert not list(tmp_path.glob("toolchain-*/*/finished"))
    both = [start(), start()]
    printed = b"".join(each.communicate()[0] for each in both)
    assert [each.returncode for each in both] == [0, 0], printed
    assert printed.count(b"Setting up Weka") == 1
    assert "FAILED" not in mie("doctor", MIE_HOME=str(tmp_path)).stdout
    shutil.rmtree(next(tmp_path.glob("toolchain-*")))


@pytest.mark.parametrize("home", ["/dev/null/home", "/dev/null/with space"])
def test_an_unusable_home_gets_one_line(home):
    assert "set MIE_HOME" in refusal("setup", MIE_HOME=home)


def test_another_platform_is_refused(monkeypatch, tmp_path):
    monkeypatch.setenv("MIE_HOME", str(tmp_path))
    monkeypatch.setattr(platform, "machine", lambda: "aarch64")
    with pytest.raises(InputError, match="this is Linux aarch64"):
        toolchain.ensure()


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    def python(*arguments, program=sys.executable):
        subprocess.run([program, *map(str, arguments)], check=True, capture_output=True)

    python("-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT)
    python("-m", "venv", "--without-pip", tmp_path / "env")
    # The dependencies are borrowed; the editable install beside them is not followed.
    next(tmp_path.glob("env/lib/*/site-packages")).joinpath("borrowed.pth").write_text(sysconfig.get_path("purelib"))
    wheel = next(tmp_path.glob("*.whl"))
    python("-m", "pip", "install", "--no-deps", "--ignore-installed", wheel, program=tmp_path / "env/bin/python")
    part = ("--datasets", "ecoli", "--scenarios", "0,1", "--methods", "EMB_Hom", "--learners", "SMO")
    mie("replicate", *part, cwd=tmp_path, program=tmp_path / "env/bin/mie")
    assert accuracies(tmp_path / "mie-results" / "2020").between(70, 100).sum() == 2


def test_install_deps_becomes_the_command():
    if not sys.prefix.startswith(str(ROOT)):
        pytest.skip("this is not the environment of install_deps.sh")
    code = "import os, sys; print(os.getppid(), sys.prefix, input()); sys.exit(7)"
    done = subprocess.run([ROOT / "install_deps.sh", "python", "-c", code], input="in", capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (7, f"{os.getpid()} {sys.prefix} in\n", "")
