"""Where this user's conda gets conda-forge's files, and through which proxy."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import rattler

from mie_replica.errors import InputError
from mie_replica.toolchain.lock import CHANNEL


@dataclass(frozen=True)
class Mirror:
    url: str
    request_options: dict[str, object]


def conda_settings() -> dict[str, Any]:
    """What the user's and the site's `.condarc` files set. Only conda knows where they all lie."""
    conda = shutil.which(os.environ.get("CONDA_EXE", "conda"))
    if not conda:
        return {}
    command = [conda, "config", "--show-sources", "--json"]
    try:
        printed = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True).stdout
        by_file = json.loads(os.path.expandvars(printed))
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        raise InputError(
            "Your conda cannot show its mirror and proxy; fix the error that `conda config --show-sources` reports, "
            "or set CONDA_EXE to an empty value to install without conda's settings."
        ) from error
    return {name: value for settings in by_file.values() for name, value in settings.items()}


def channel_url(settings: dict[str, Any]) -> str:
    channels = (str(channel).rstrip("/") for channel in settings.get("channels", ()))
    listed = [channel.removesuffix(CHANNEL) for channel in channels if channel.endswith(f"/{CHANNEL}")]
    servers = (
        os.environ.get("CONDA_CHANNEL_ALIAS"),
        *listed,
        settings.get("custom_channels", {}).get(CHANNEL),
        settings.get("channel_alias"),
    )
    server = next(filter(None, servers), None)
    return f"{server.rstrip('/')}/{CHANNEL}" if server else rattler.Channel(CHANNEL).base_url.rstrip("/")


def users_mirror() -> Mirror:
    settings = conda_settings()
    options = {"proxies": settings.get("proxy_servers")}
    # This setting may also be a word, such as "truststore". Certificates are checked in any case.
    if isinstance(certificates := settings.get("ssl_verify"), str) and Path(certificates).is_absolute():
        options["verify"] = certificates
    return Mirror(channel_url(settings), options)
