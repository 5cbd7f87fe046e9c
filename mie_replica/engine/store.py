"""One file for each finished task: a line of JSON with its checksums, then its arrays, compressed."""

import hashlib
import json
import os
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from mie_replica.engine.files import UNFINISHED, write_atomically
from mie_replica.engine.graph import Output, Task
from mie_replica.errors import InputError

FORMAT = 2


@dataclass(frozen=True)
class Store:
    root: Path

    @classmethod
    def inside(cls, folder: Path, stock: bool) -> Store:
        """Stock results lie apart, so that `--stock` never passes a tuned result off as its own."""
        return cls(folder / ("tasks-stock" if stock else "tasks"))

    def path(self, key: str) -> Path:
        return self.root / key[:2] / key

    def keys(self) -> set[str]:
        return {name for _, _, names in os.walk(self.root) for name in names if not name.endswith(UNFINISHED)}

    def save(self, task: Task, output: Output) -> None:
        body = zlib.compress(b"".join(array.tobytes() for array in output.arrays.values()), level=1)
        head = {
            "format": FORMAT,
            "task": task.name,
            "status": output.status,
            "seconds": output.seconds,
            "machine": output.machine,
            "facts": output.facts,
            "arrays": {name: [array.dtype.str, array.shape] for name, array in output.arrays.items()},
            "bytes": len(body),
            "arrays_checksum": hashlib.sha256(body).hexdigest(),
        }
        self.write(task.key, json.dumps(head | {"checksum": _checksum(task.key, head)}).encode() + b"\n" + body)

    def write(self, key: str, content: bytes) -> None:
        path = self.path(key)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content, durable=False)

    def summary(self, key: str) -> Output | None:
        """The output without its arrays, or None where the file is absent, cut short or edited."""
        try:
            with self.path(key).open("rb") as file:
                head = _verified(key, file.readline())
                whole = file.tell() + head["bytes"] == os.fstat(file.fileno()).st_size
            return _output(head, {}) if whole else None
        except FileNotFoundError, ValueError:
            return None

    def load(self, key: str) -> Output:
        path = self.path(key)
        try:
            line, body = path.read_bytes().split(b"\n", 1)
            head = _verified(key, line)
            if hashlib.sha256(body).hexdigest() != head["arrays_checksum"]:
                raise ValueError("its arrays are not those that were saved")
        except ValueError as error:
            raise InputError(f"{path} is damaged; delete it and run the same command again.") from error
        content = zlib.decompress(body)
        arrays, offset = {}, 0
        for name, (dtype, shape) in head["arrays"].items():
            arrays[name] = np.ndarray(shape, dtype, content, offset)
            offset += arrays[name].nbytes
        return _output(head, arrays)

    def content(self, key: str) -> object:
        """What two stores have to agree on: the result, whatever its time and machine."""
        output = self.load(key)
        return output.facts, {name: array.tobytes() for name, array in output.arrays.items()}


def _checksum(key: str, head: dict[str, Any]) -> str:
    """With the key, so that one task's file cannot pass for another's."""
    return hashlib.sha256((key + json.dumps(head)).encode()).hexdigest()


def _verified(key: str, line: bytes) -> dict[str, Any]:
    head = json.loads(line)
    if not isinstance(head, dict) or head.pop("checksum", None) != _checksum(key, head):
        raise ValueError("its first line is not the one that was saved")
    return head


def _output(head: dict[str, Any], arrays: dict[str, Any]) -> Output:
    return Output(arrays, head["facts"], head["status"], head["seconds"], head["machine"])
