"""The worker's own side: answers calls until its parent goes away."""

import os
import pickle
import shutil
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from mie_replica.errors import MethodError


def leave_with_parent() -> None:
    """Standard input closes however the parent ends, even while R or Java has the main thread."""
    os.read(0, 1)
    shutil.rmtree(Path.cwd(), ignore_errors=True)
    os._exit(1)


def serve(connection: Connection) -> None:
    while True:
        request = connection.recv_bytes()
        try:
            function, arguments = pickle.loads(request)
            connection.send((function(*arguments), None))
        except Exception as error:
            connection.send((None, describe(error)))


def describe(error: Exception) -> str:
    return " ".join((str(error) if isinstance(error, MethodError) else f"{type(error).__name__}: {error}").split())


if __name__ == "__main__":
    threading.Thread(target=leave_with_parent).start()
    with suppress(EOFError, OSError):
        serve(Connection(int(sys.argv[1])))
