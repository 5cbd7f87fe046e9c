"""What a folder's record means for a comparison with any paper."""

from mie_replica.results.sheets import Results


def departures(results: Results) -> list[str]:
    """The ways in which any of the folder's runs left the protocol, each once."""
    return list(dict.fromkeys(text for run in results.record["runs"] for text in run["departures"]))
