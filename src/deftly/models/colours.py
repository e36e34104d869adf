"""Steps that pick an element by its colour."""

import re
from dataclasses import replace

from deftly.data.colours import NEIGHBOURS, WORDS, colour_name
from deftly.data.screen import Screen
from deftly.data.text import literal, stems
from deftly.models import lexicon
from deftly.models.query import Query

# With a capital or in quotation marks, it is part of a name.
_COLOUR = re.compile(rf'"[^"]*"|\b(?:(?:light|dark|bright|pale)[ -])?({"|".join(WORDS)})\b(?= \w)')


def colour_asked(query: Query, screen: Screen) -> tuple[str, Query] | None:
    """The colour and the rest of the query, unless the word is one that the screen spells out."""
    text = query.text.replace(query.value, "") if query.value else query.text
    if not (found := next((each for each in _COLOUR.finditer(text) if each[1]), None)):
        return None
    following = stems(text[found.end() :])[:1]
    if not following or following[0] in lexicon.FILLERS:
        return None
    names_kind = following[0] in lexicon.GENERIC
    for element in screen.elements:
        is_rival = not names_kind or (element.is_control and len(element.name) < 25)
        if is_rival and found[1] in literal(" ".join((element.name, *element.options))):
            return None
    target, context = (part.replace(found[0], "").strip() for part in (query.target, query.context))
    return WORDS[found[1]], replace(query, target=target, context=context, text=query.text.replace(f"{found[0]} ", ""))


def in_colour(colour: str, query: Query, screen: Screen) -> set[str]:
    """The refs of what has the colour, or failing that one near it, and is of the kind that the query names."""
    words = stems(query.target)
    roles = {role for word in words for role in lexicon.KIND_ROLES.get(word, ())}
    exact = {"button", "link", "tab"}.intersection(words)
    for kinds in filter(None, (exact, roles or {each.role for each in screen.elements})):
        named = {each.ref: colour_name(each.color) for each in screen.elements if each.color and each.role in kinds}
        for fitting in ((colour,), NEIGHBOURS.get(colour, ())):
            if refs := {ref for ref, name in named.items() if name in fitting}:
                return refs
        if named:
            break
    return set()
