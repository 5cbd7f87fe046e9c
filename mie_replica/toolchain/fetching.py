"""One download, tried again when it fails."""

from pathlib import Path

import pooch
import requests

RETRIES = 5
TIMEOUT_SECONDS = 30

# The caller says in one line what pooch would log.
pooch.get_logger().setLevel("WARNING")


class FetchError(Exception):
    """Its message is the cause and the next step, without the address, which may hold a password."""


def fetch(url: str, path: Path, sha256: str | None = None, **request_options: object) -> None:
    """Leaves the whole file at `path`, or none. One that is there already, with that checksum, is kept."""
    store = pooch.Pooch(path.parent, "", {path.name: sha256}, {path.name: url}, retry_if_failed=RETRIES)
    downloader = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS, chunk_size=1 << 16, **request_options)
    try:
        store.fetch(path.name, downloader=downloader)
    except (requests.RequestException, ValueError) as error:
        raise FetchError(explain(error)) from error
    except OSError as error:
        if "TLS CA certificate bundle" not in str(error):  # requests has no class for this error.
            raise
        raise FetchError("the file of certificates is not there. Correct REQUESTS_CA_BUNDLE or ssl_verify") from error


def explain(error: Exception) -> str:
    match error:
        case requests.exceptions.SSLError() if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return "the server's certificate is not trusted. Name your site's certificates in REQUESTS_CA_BUNDLE"
        case requests.exceptions.ProxyError():
            return "the proxy does not let it through. Check the proxy's settings, such as HTTPS_PROXY"
        case requests.HTTPError(response=requests.Response(status_code=status)):
            return f"HTTP status {status}. Try again later"
        case requests.exceptions.InvalidSchema() | requests.exceptions.MissingSchema():
            return "the address is not a web address. Give one that starts with https://"
        case requests.RequestException():
            return "no connection. Try again when online"
        case _:
            return "the downloaded file does not have the expected checksum. Try again later"
