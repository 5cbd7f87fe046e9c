"""When two texts are one level, and when they only look alike."""

import re
import unicodedata

WHOLE_WITH_A_POINT = re.compile(r"(-?[0-9]+)[.,]00?")
BOOLEANS = {"false": "0", "true": "1"}


def level_key(text: str) -> str:
    """Programs respell 1 as 1.0 or TRUE, and a space as a no-break one. Those are still one level."""
    if whole := WHOLE_WITH_A_POINT.fullmatch(text):
        return whole[1]
    return BOOLEANS.get(text.lower()) or text.replace("\u00a0", " ")


def likeness(text: str) -> str:
    """The same for `good`, `Good` and `good.`. Only the user knows whether `Aa` and `AA` are a slip or genotypes."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split()).rstrip(".") or text
