#!/usr/bin/env bash
# Makes the locked Python environment if it is missing or out of date, then becomes the given command inside it.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
venv=$root/.venv
wanted=$({ echo "$root"; cat "$root/requirements.lock" "$root/pyproject.toml"; } | cksum)

fail() { echo "install_deps.sh: $1" >&2; exit 2; }
ready() { [[ -x $venv/bin/python && -f $venv/installed && $(<"$venv/installed") == "$wanted" ]]; }

recent() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 14))' 2>/dev/null; }

# 3.14 comes first: CleverCSV has no wheel for 3.15 yet, so pip needs a C compiler there.
find_python() {
    for name in ${PYTHON:-python3.14 python3 python3.15}; do
        recent "$name" && echo "$name" && return
    done
    return 1
}

# Below this, pip finds no wheel of pyarrow and sets out to compile it.
check_glibc() {
    "$python" -c '
import platform, sys
libc, version = platform.libc_ver()
sys.exit(libc == "glibc" and [int(part) for part in version.split(".")] < [2, 28])' ||
        fail "this Linux has a glibc older than 2.28; use the container, as docs/container.md shows."
}

# Until this shell ends. NFS locks only a descriptor that is open for writing, and macOS has no flock command.
lock() {
    { exec 9>>"$venv.lock"; } 2>/dev/null || fail "cannot write to $root; copy it to a folder of your own."
    "$python" -c 'import fcntl; fcntl.flock(9, fcntl.LOCK_EX)' 2>/dev/null ||
        fail "cannot lock $venv.lock; copy $root to a file system that has locks."
}

install() {
    python=$(find_python) || fail "found no Python 3.14 or later; install one, or name it in PYTHON."
    check_glibc
    lock
    ready && return
    echo "Installing the Python environment into $venv"
    # Only an environment that was made here can be brought up to date: its scripts name their folder.
    grep -qsF "$venv" "$venv/bin/pip" && recent "$venv/bin/python" || "$python" -m venv --clear "$venv" ||
        fail "cannot make $venv; check that the folder is writable and that Python has its venv module."
    pip=("$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-deps)
    "${pip[@]}" --require-hashes -r "$root/requirements.lock" && "${pip[@]}" --no-build-isolation -e "$root" ||
        fail "pip could not install the locked packages; check the network, then run this again."
    echo "$wanted" >"$venv/installed"
}

ready || (install) >&2 </dev/null

export VIRTUAL_ENV=$venv PATH=$venv/bin:$PATH
exec "$@"
