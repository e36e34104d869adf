"""Put one screen inside another, as a frame's or a canvas's is."""

from dataclasses import replace

from deftly.data.screen import Group, Screen


def spliced(outer: Screen, ref: str, inner: Screen, kind: str) -> Screen:
    """In place of the element `ref`. `kind` is what to call it in a note."""
    at, count, title = outer.places[ref], len(inner.elements), outer.elements[outer.places[ref]].name
    # An editor that is a whole frame goes by the frame's title.
    named = (replace(each, name=each.name or title) if each.role == "textbox" else each for each in inner.elements)
    groups = [replace(group, start=group.start + at, end=group.end + at) for group in inner.groups]
    groups.append(Group("section", at, at + count, title or inner.title))
    for group in outer.groups:
        start, end = (place + (count - 1) * (place > at) for place in (group.start, group.end))
        groups.append(replace(group, start=start, end=end))
    first = inner.elements[0].ref if inner.elements else ref
    return replace(
        outer,
        elements=(*outer.elements[:at], *named, *outer.elements[at + 1 :]),
        groups=tuple(group for group in groups if group.span),
        covered=outer.covered + inner.covered,
        beyond=(*outer.beyond, *(f"the {kind} of {first}: {note}" for note in inner.beyond)),
        regions=outer.regions + inner.regions,
        partial=outer.partial or inner.partial,
    )
