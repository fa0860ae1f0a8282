"""Character entities such as ``&eacute;``. One that a file declares is never expanded."""

import html
import re
from html.entities import html5

ENTITY = re.compile(r"&(?:#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|nbsp;?|[A-Za-z][A-Za-z0-9]{1,30};)")

# TREC's and the British National Corpus's, and the one that scraped pages leave unfinished.
_OWN_ENTITIES = {"blank;": " ", "hyph;": "-", "bquo;": "“", "equo;": "”", "nbsp": " ", "nbsp;": " "}
_AMPERSAND = re.compile(rf"&(?!amp;|lt;|gt;|quot;)(?:{ENTITY.pattern[1:]})?")


def unescape(text: str) -> str:
    """Entities as characters. One that HTML does not know becomes a blank."""
    return ENTITY.sub(lambda entity: character_of(entity) or " ", text) if "&" in text else text


def character_of(entity: re.Match[str]) -> str | None:
    name = entity[0][1:]
    if name.startswith("#"):
        return html.unescape(entity[0]) or " "
    return _OWN_ENTITIES.get(name) or html5.get(name)


def with_basic_entities(markup: str) -> str:
    """The same markup, with no entities but those that every parser knows."""
    return _AMPERSAND.sub(lambda entity: html.escape(unescape(entity[0])), markup)
