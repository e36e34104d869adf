"""Colours as people name them."""

import colorsys

Colour = tuple[int, int, int]
# Each hue's upper end, in degrees.
_HUES = {
    14: "red",
    40: "orange",
    68: "yellow",
    165: "green",
    190: "teal",
    252: "blue",
    300: "purple",
    342: "pink",
    360: "red",
}
# What else a colour may be called. A word also fits the colours that it is listed under.
_ALSO_CALLED = {
    "grey": ("gray", "silver"),
    "purple": ("violet", "indigo", "lilac"),
    "pink": ("magenta",),
    "teal": ("cyan", "turquoise"),
    "blue": ("navy",),
    "yellow": ("gold", "amber"),
}
NAMES = ("black", "white", "grey", "brown", *dict.fromkeys(_HUES.values()))
WORDS = {name: name for name in NAMES} | {word: name for name, words in _ALSO_CALLED.items() for word in words}
NEIGHBOURS = {
    "red": ("pink", "orange"),
    "orange": ("yellow", "brown"),
    "yellow": ("orange",),
    "green": ("teal",),
    "blue": ("teal", "purple"),
    "purple": ("pink",),
    "pink": ("purple",),
}


def colour_name(colour: Colour) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*(channel / 255 for channel in colour))
    if saturation < 0.17 or saturation * value < 0.12:
        return "black" if value < 0.25 else "white" if value > 0.96 else "grey"
    name = next(name for end, name in _HUES.items() if hue * 360 <= end)
    if name == "red" and saturation < 0.4 and value > 0.85:
        return "pink"
    return "brown" if name == "orange" and value < 0.62 else name
