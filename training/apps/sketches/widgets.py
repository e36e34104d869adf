"""One sketch's words and widgets, as HTML."""

import html
import itertools
import random
import re

from sketches.looks import Look, shade
from sketches.stock import Stock

ARROW = '<svg width="24" height="24" style="flex:none;margin-right:8px;fill:#777"><path d="M7 10l5 5 5-5z"/></svg>'


class Sketch:
    def __init__(self, rng: random.Random, stock: Stock, look: Look, form: str) -> None:
        self.rng, self.stock, self.look, self.form = rng, stock, look, form
        self.language = "en" if rng.random() < 0.66 else rng.choice([*stock.words, "ru", "zh_Hans", "zh_Hans"])
        self.icon_size = rng.choice([22, 24, 24, 24, 28] if form == "phone" else [14, 16, 16, 18, 20, 24])
        self._ids = itertools.count()

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def maybe(self, share: float, text: str) -> str:
        return text * self.chance(share)

    def some(self, low: int, high: int, make) -> str:
        return "".join(make() for _ in range(self.rng.randint(low, high)))

    def words(self, longest: int = 16, shortest: int = 2) -> str:
        texts = self.stock.words[self.language]
        tries = (self.rng.choice(texts) for _ in range(60))
        return html.escape(next((text for text in tries if shortest <= len(text) <= longest), "OK"))

    def value(self) -> str:
        number = self.rng.randint
        name = re.sub(r"\W", "", self.rng.choice(self.stock.words["en"]).lower())[:9]
        return self.rng.choice(
            [
                *(str(number(0, 9)), str(number(1, 9999)), f"${number(1, 900)}.{number(10, 99)}", f"{number(1, 99)}%"),
                *(f"20{number(10, 30)}-0{number(1, 9)}-{number(10, 28)}", f"{number(1, 12)}:{number(10, 59)}"),
                *(f"{name}@example.org", name, self.words(), self.words(), self.words(28), self.words(10)),
            ]
        )

    def text(self, scale: float = 1, style: str = "", longest: int = 30) -> str:
        return f'<div style="font-size:{scale}em;{style}">{self.words(longest, longest // 6)}</div>'

    def faint(self, longest: int = 50) -> str:
        return self.text(self.rng.uniform(0.78, 0.95), "opacity:.65", longest)

    def heading(self, largest: float = 2.2) -> str:
        return self.text(self.rng.uniform(1.15, largest), f"font-weight:{self.rng.choice([400, 500, 700, 700])}")

    def link(self, style: str = "") -> str:
        return f'<a href="#" style="{style}">{self.words(20)}</a>'

    def paragraph(self) -> str:
        look = self.rng.choice(
            ["", "", "text-decoration:underline;color:inherit", f"color:{shade(self.rng, (0.35, 0.65))}"]
        )
        parts = self.some(
            1, 5, lambda: f"{self.words(90, 12)} {self.maybe(0.6, self.link(look))}{self.rng.choice(['', '.', ','])} "
        )
        return f"<p>{parts}</p>"

    def icon(self, size: int = 0, style: str = "", brand: bool = False) -> str:
        stock = self.stock
        files = stock.brands if brand else stock.everyday_icons if self.chance(0.5) else stock.icons
        drawing = re.sub(r"<\?.*?\?>|<!--.*?-->|<title>.*?</title>", "", self.rng.choice(files).read_text(), flags=re.S)
        fill = "" if 'fill="none"' in drawing.partition(">")[0] else "fill:currentColor;"
        size = size or self.icon_size
        return drawing.replace("<svg", f'<svg style="{fill}width:{size}px;height:{size}px;flex:none;{style}"', 1)

    def tile(self, size: int) -> str:
        """An icon on a coloured ground, like an app's."""
        face = f"background:{shade(self.rng, (0.3, 0.6))};border-radius:{self.rng.choice([22, 50])}%;color:#fff"
        inner = self.icon(size * 6 // 10, brand=self.chance(0.5))
        return f'<span data-icon class="middle" style="width:{size}px;height:{size}px;flex:none;{face}">{inner}</span>'

    def photograph(self, width: str, height: int, radius: int = 0) -> str:
        style = f"width:{width};height:{height}px;object-fit:cover;border-radius:{radius}px;flex:none"
        return f'<img src="{self.rng.choice(self.stock.photographs)}" style="{style}">'

    def button(self, style: str = "") -> str:
        inside = self.rng.choices([self.words(), f"{self.icon(16)}&nbsp;{self.words(12)}", self.icon(18)], [8, 2, 1])[0]
        variant = self.rng.choice(self.look.variants.split())
        markup = self.look.button.format(variant=variant, text=f'<span class="middle">{inside}</span>')
        return markup.replace("<button", f'<button style="{style}" {self.maybe(0.05, "disabled")}', 1)

    def field(self, style: str = "") -> str:
        kind = self.rng.choices(["text", "password", "area"], [12, 1, 1.5])[0]
        value = self.maybe(0.45, self.value())
        shared = f'class="{self.look.input}" style="{style}" placeholder="{self.maybe(0.5, self.words(24))}"'
        if kind == "area":
            markup = f'<textarea {shared} rows="{self.rng.randint(2, 14)}">{value}</textarea>'
        else:
            markup = f'<input {shared} type="{kind}" value="{value}">'
        return self.look.field.format(input=markup)

    def floating(self, face: str, is_select: bool) -> str:
        """A field whose label rests inside it, and floats above its value once it has one."""
        value, words = self.maybe(0.6, self.value()), self.words(20)
        place = "top:-9px;background:var(--page,#fff);padding:0 4px" if "outline" in face else "top:4px"
        label = f'<span style="position:absolute;left:12px;{place};font-size:.75em;opacity:.7">{words}</span>'
        bare = f"all:unset;flex:1;min-width:0;height:100%;box-sizing:border-box;padding:{16 * (bool(value) and 'outline' not in face)}px 12px 0"
        box = f'<input style="{bare}" placeholder="{words}" value="{value}">'
        if is_select:
            box = f'<select style="{bare};height:auto"><option>{value or words}</select>{ARROW}'
        tail = self.maybe(0.15 * (not is_select), self.icon(20, "margin-right:10px"))
        return f'<div class="line" style="position:relative;{face}">{label * bool(value)}{box}{tail}</div>'

    def flat_button(self) -> str:
        colour = self.rng.choice(["var(--accent,#1976d2)", "var(--accent,#1976d2)", "#d32f2f", "inherit"])
        style = f"color:{colour};gap:7px;font-size:.85em;font-weight:600;text-transform:uppercase;text-decoration:none"
        return f'<a href="#" class="middle" style="{style}">{self.maybe(0.8, self.icon(18))}{self.words(10)}</a>'

    def search(self) -> str:
        face = self.rng.choice(["background:#8882", "border:1px solid #8888", "box-shadow:0 1px 4px #0006"])
        bare = "all:unset;flex:1;min-width:0;height:100%"
        box = f'<input style="{bare}" placeholder="{self.words(24)}" value="{self.maybe(0.25, self.value())}">'
        shape = f"border-radius:{self.rng.choice([3, 8, 30])}px;height:{self.icon_size + self.rng.randint(12, 28)}px"
        inside = self.maybe(0.8, self.icon()) + box + self.some(0, 2, self.icon)
        return f'<div class="line" style="flex:1;max-width:520px;padding:0 12px;{face};{shape}">{inside}</div>'

    def select(self) -> str:
        return self.look.select.format(text=f"<option>{self.value()}<option>{self.words(24)}")

    def toggle(self, kind: str = "", labelled: bool = True) -> str:
        look = self.look
        kind = kind or self.rng.choice(["checkbox", "radio", "switch"])
        kind = "checkbox" if kind == "switch" and not look.switch else kind
        on = self.chance(0.45)
        return (getattr(look, kind) or look.checkbox).format(
            kind=kind,
            type="radio" if kind == "radio" else "checkbox",
            on="checked" * on,
            state=str(on).lower(),
            id=f"t{next(self._ids)}",
            text=self.words(26) * labelled,
        )

    def tabs(self) -> str:
        count = self.rng.randint(2, 4 if self.form == "phone" else 6)
        chosen = self.rng.randrange(count)
        tabs = (
            self.look.tab.format(text=self.words(12), active="active" * (n == chosen), state=str(n == chosen).lower())
            for n in range(count)
        )
        return self.look.tabs.format(text="".join(tabs))
