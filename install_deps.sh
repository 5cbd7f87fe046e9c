#!/usr/bin/env bash
# Makes the locked Python environment if it is missing or out of date, then becomes the given command inside it.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
venv=$root/.venv
wanted=$({ echo "$root"; cat "$root/requirements.lock" "$root/pyproject.toml"; } | cksum)

fail() { echo "install_deps.sh: $1" >&2; exit 2; }
ready() { [[ -x $venv/bin/python && -f $venv/installed && $(<"$venv/installed") == "$wanted" ]]; }

find_python() {
    for name in ${PYTHON:-python3 python3.13 python3.12 python3.11}; do
        "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo "$name" && return
    done
    return 1
}

install() {
    ready && return
    python=$(find_python) || fail "found no Python 3.11 or later; install one, or name it in PYTHON."
    echo "Installing the Python environment into $venv"
    # Only an environment that was made here can be brought up to date: its scripts name their folder.
    grep -qsF "$venv" "$venv/bin/pip" && [[ -x $venv/bin/python ]] || "$python" -m venv --clear "$venv" ||
        fail "cannot make $venv; check that the folder is writable and that Python has its venv module."
    pip=("$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-deps)
    "${pip[@]}" --require-hashes -r "$root/requirements.lock" && "${pip[@]}" --no-build-isolation -e "$root" ||
        fail "pip could not install the locked packages; check the network, then run this again."
    echo "$wanted" >"$venv/installed"
}

ready || (flock 9 && install) 9<"$root/install_deps.sh" >&2 </dev/null

export VIRTUAL_ENV=$venv PATH=$venv/bin:$PATH
exec "$@"
