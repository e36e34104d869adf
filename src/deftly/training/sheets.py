"""Print captured screens with a ref on everything, for whoever writes steps about them."""

from dataclasses import replace

from deftly.data.screen import Screen


def sheet(name: str, screen: Screen) -> str:
    elements = tuple(
        replace(
            element,
            states=element.states - {"concealed"},
            name=element.name[:90] + " (icon)" * ("icon" in element.states),
        )
        if element.is_control
        else replace(element, name=f"{element.ref}:{element.name[:110]}")
        for element in screen.elements
    )
    return f"@ {name}\n{replace(screen, elements=elements)}\n"
