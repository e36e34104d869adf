"""Made-up pages for the detector: random layouts in the looks of CSS kits, phones and desktop toolkits."""

import random
from functools import partial

from app import App, Site
from kits import file_server

from sketches import layouts, looks
from sketches.stock import Stock
from sketches.widgets import Sketch


def sketches(name: str, form: str, pick_look, count: int, site: Site) -> App:
    (site.state / "npm").symlink_to(site.workdir / "npm")
    stock = Stock.of(site.workdir)
    for number in range(count):
        rng = random.Random(f"{name}{number}")
        sketch = Sketch(rng, stock, pick_look(rng, site.workdir), form)
        (site.state / f"{number}.html").write_text(layouts.page(sketch))
    pages = [f"{number}.html" for number in range(count)]
    return App(f"sketch-{name}", "generated", "MIT", file_server(site, site.state), pages, form=form, steps=False)


SOURCES = [
    partial(sketches, "kits", "web", looks.any_kit, 550),
    partial(sketches, "web", "web", looks.web, 1250),
    partial(sketches, "phone", "phone", looks.phone, 1300),
    partial(sketches, "desktop", "desktop", looks.desktop, 550),
    partial(sketches, "bulma", "web", partial(looks.kit, "bulma"), 25),
]
