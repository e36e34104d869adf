"""Arrange a sketch's widgets as a web page, a phone's screen or a desktop window."""

from sketches.looks import shade
from sketches.widgets import Sketch

CSS = """html body{margin:0;padding:0;max-width:none;display:block} .line,.toggle,.pair{display:flex;align-items:center;gap:var(--gap)}
.toggle,.pair{gap:8px} .middle{display:inline-flex;align-items:center;justify-content:center;white-space:nowrap}
.stack{display:flex;flex-direction:column;gap:var(--gap);min-width:0} .stack>*{flex-shrink:0} .bare a{color:inherit;text-decoration:none}
.over{position:fixed;background:var(--panel,#fff);color:var(--ink,#222);box-shadow:0 2px 12px #0006}"""
RULE = "1px solid var(--line,#8886)"


def line(inside: str, style: str = "") -> str:
    return f'<div class="line" style="{style}">{inside}</div>'


def stack(inside: str, style: str = "") -> str:
    return f'<div class="stack" style="{style}">{inside}</div>'


def banner(s: Sketch) -> str:
    coloured = f"background:{shade(s.rng, (0.08, 0.48), (0, 0.9))};color:#fff"
    return s.rng.choice([coloured, coloured, f"border-bottom:{RULE}", "background:#8882", ""])


def form(s: Sketch) -> str:
    beside = s.form != "phone" and s.chance(0.5)
    width = s.rng.choice(["", "width:100%", f"width:{s.rng.randint(70, 320)}px"])
    colon, side = s.maybe(0.4, ":"), s.rng.randint(90, 190)

    def entry() -> str:
        kind = s.rng.choice(["checkbox", "radio", "switch"])
        toggles = s.rng.choice([line, stack])(s.some(1, 3, lambda: s.toggle(kind)), "flex-wrap:wrap")
        control = s.rng.choices([s.field(width), s.select(), toggles], [5, 2, 3])[0]
        label = f'<div style="flex:none;{f"width:{side}px" * beside}">{s.words(20)}{colon}</div>'
        if beside:
            return line(label + control + s.maybe(0.12, s.button() + s.icon()))
        return stack(s.maybe(0.8, label) + control + s.maybe(0.15, s.faint()), "gap:4px")

    return stack(s.some(2, 6, entry) + s.maybe(0.7, buttons(s)))


def floating_form(s: Sketch) -> str:
    tint = f"background:rgb(128 128 128/{s.rng.randint(7, 16)}%);border-radius:4px 4px 0 0;border-bottom:1px solid #888"
    face = (
        s.rng.choice([tint, tint, "border:1px solid #8889;border-radius:4px;outline:0"])
        + f";height:{s.rng.randint(42, 56)}px"
    )
    fields = s.some(
        2, 6, lambda: s.floating(face + s.maybe(0.25, f";width:{s.rng.randint(150, 320)}px"), s.chance(0.25))
    )
    return stack(
        fields + s.maybe(0.4, s.toggle()) + s.maybe(0.5, line(s.button() + s.flat_button())),
        f"gap:{s.rng.randint(14, 36)}px",
    )


def pager(s: Sketch) -> str:
    side, current, is_boxed = s.rng.randint(18, 36), s.rng.randint(1, 3), s.chance(0.4)
    faces = [
        s.maybe(is_boxed, f"border:{RULE}"),
        s.rng.choice(["background:#8884", "background:var(--accent,#369);color:#fff"]),
    ]
    shape = f"width:{side}px;height:{side + s.rng.randint(0, 6)}px;border-radius:{s.rng.choice([0, 3, 30])}px;text-decoration:none"
    pages = (
        f'<a href="#" class="middle" style="{shape};{faces[n == current]}">{n}</a>'
        for n in range(1, s.rng.randint(3, 9))
    )
    return line(s.maybe(0.5, s.words()) + s.maybe(0.5, s.icon()) + "".join(pages) + s.maybe(0.5, s.icon()), "gap:5px")


def buttons(s: Sketch) -> str:
    if s.form == "phone" and s.chance(0.5):
        return stack(s.some(1, 2, s.button))
    style = f"flex-wrap:wrap;justify-content:{s.rng.choice(['start', 'end', 'center'])};{s.maybe(0.15, 'gap:0')}"
    return line(s.some(1, 4, s.rng.choice([s.button, s.button, s.flat_button])) + s.maybe(0.3, s.link()), style)


def table(s: Sketch) -> str:
    extras = [s.link, s.link, s.button, s.select, lambda: line(s.icon() + s.icon()), lambda: s.toggle("switch", False)]
    extras += [s.flat_button, s.flat_button, s.icon, lambda: s.field("width:70px")]
    columns = [lambda: s.toggle("checkbox", False)] * s.chance(0.45)
    columns += s.rng.choices([s.value, *extras, lambda: ""], [16, *[1] * len(extras), 1], k=s.rng.randint(2, 6))
    head = "".join(f"<th>{s.words(12)}</th>" for _ in columns)
    rows = s.some(2, 9, lambda: "<tr>" + "".join(f"<td>{make()}</td>" for make in columns))
    return f'<table class="{s.look.table}" style="white-space:nowrap;{s.maybe(0.6, "width:100%")}"><tr>{head}{rows}</table>'


def listing(s: Sketch) -> str:
    size, radius = s.rng.randint(32, 60), s.rng.choice([0, 6, 40])
    leads = [str, s.icon, s.icon, lambda: s.tile(size), lambda: s.photograph(f"{size}px", size, radius)]
    lead = s.rng.choice([*leads, lambda: s.toggle("radio", False), lambda: s.toggle("checkbox", False)])
    switch, box = (lambda: s.toggle("switch", False)), (lambda: s.toggle("checkbox", False))
    tails = s.rng.sample([str, str, s.icon, s.icon, s.value, s.button, switch, switch, box], 2)
    style = f"padding:{s.rng.randint(3, 14)}px 0;gap:{s.rng.randint(10, 28)}px;{s.maybe(0.4, f'border-bottom:{RULE}')}"
    detail = s.rng.choice([0, 0.6, 1])

    def row() -> str:
        return line(
            lead() + stack(s.text() + s.maybe(detail, s.faint()), "flex:1;gap:0") + s.rng.choice(tails)(), style
        )

    return stack(s.some(2, 7, row), "gap:0")


def panel(s: Sketch, inside: str) -> str:
    face = s.rng.choice([f"border:{RULE}", "box-shadow:0 1px 5px #0004", "background:#8882", ""])
    return stack(
        inside,
        f"flex:1;overflow:hidden;padding:{s.rng.randint(6, 20)}px;border-radius:{s.rng.choice([0, 4, 12])}px;{face}",
    )


def cards(s: Sketch) -> str:
    height = s.rng.randint(70, 220)
    top = s.rng.choice([*[lambda: s.photograph("100%", height, 4)] * 3, lambda: s.icon(44), s.heading])

    def card() -> str:
        last = s.rng.choice([s.link, str, lambda: line(s.button()), lambda: line(s.some(2, 4, s.icon))])
        return panel(s, top() + s.text(1.1, "font-weight:600") + s.faint(90) + last())

    return line(s.some(1, 2 if s.form == "phone" else 4, card), "align-items:stretch")


def hero(s: Sketch) -> str:
    photograph = f"linear-gradient(#0005,#0003),url({s.rng.choice(s.stock.photographs)}) center/cover"
    ground = s.rng.choice(
        [photograph, photograph, f"linear-gradient({shade(s.rng, (0.1, 0.5))},{shade(s.rng, (0.2, 0.5))})"]
    )
    style = f"padding:{s.rng.randint(20, 110)}px 6%;color:#fff;background:{ground};align-items:{s.rng.choice(['start', 'center'])}"
    return stack(
        s.heading(2.4 if s.form == "phone" else 4.5)
        + s.text(1.1, longest=90)
        + line(s.some(1, 2, s.button) + s.some(0, 3, s.icon)),
        style,
    )


def shortcuts(s: Sketch, style: str = "") -> str:
    size = s.rng.randint(40, 58)
    picture, is_named = s.rng.choice([s.icon, s.icon, lambda: s.tile(size)]), s.chance(0.75)
    items = s.some(3, 5, lambda: stack(picture() + s.text(0.8, longest=10) * is_named, "align-items:center;gap:4px"))
    return line(items, f"justify-content:space-around;{style}")


def menu(s: Sketch, make=None) -> str:
    has_icons, make = s.chance(0.5), make or s.rng.choice([s.link, s.words])
    return stack(s.some(3, 10, lambda: line(s.icon() * has_icons + make())), f"gap:{s.rng.randint(4, 22)}px")


def links(s: Sketch) -> str:
    between = s.rng.choice(["", "", "<span>|</span>", "<span>›</span>"])
    return line(s.some(2, 6, lambda: s.link() + between) + s.some(0, 3, lambda: s.icon(brand=True)), "flex-wrap:wrap")


def filters(s: Sketch) -> str:
    return line(s.some(2, 4, lambda: s.rng.choice([s.search, s.select, s.button, s.toggle, s.words, s.icon])()))


def prose(s: Sketch) -> str:
    return f"<div>{s.heading()}{s.some(1, 2, s.paragraph)}</div>"


def notice(s: Sketch) -> str:
    style = f"padding:12px;border-radius:4px;background:{shade(s.rng, (0.4, 0.6))}{s.rng.choice(['33', '55', 'ff'])}"
    return line(s.maybe(0.5, s.icon()) + s.text(1, "flex:1", 70) + s.maybe(0.5, s.icon()), style)


def editor(s: Sketch) -> str:
    return f'<textarea rows="{s.rng.randint(5, 22)}" style="width:100%">{s.maybe(0.7, s.words(60))}</textarea>'


def keyboard(s: Sketch) -> str:
    key = (
        f"flex:1;padding:10px 0;text-align:center;font-size:1.4em;{s.maybe(0.6, 'background:#8883;border-radius:5px')}"
    )
    rows = (
        "".join(f'<div style="{key}">{letter}</div>' for letter in row)
        for row in ("qwertyuiop", "asdfghjkl", "zxcvbnm")
    )
    keys = stack("".join(line(row, "gap:5px") for row in rows) + shortcuts(s), "gap:8px")
    return f'<div class="over" style="inset:auto 0 0;padding:8px">{keys}</div>'


def blocks(s: Sketch, count: int) -> str:
    kinds = [form, table, listing, cards, hero, shortcuts, links, filters, prose, notice, buttons, Sketch.tabs, editor]
    kinds += [floating_form, pager]
    weights = {
        "web": [5, 4, 2, 2, 1.5, 0.5, 2, 2, 3, 1, 2, 2, 0.6, 5, 2],
        "phone": [3, 0.2, 8, 2, 0.6, 2, 0.6, 1, 1.5, 0.5, 2, 1.5, 0.1, 4, 0],
        "desktop": [8, 3, 1, 0.2, 0, 0.5, 0.2, 3, 0.7, 0.2, 2, 3, 2, 0, 0],
    }[s.form]
    return "".join(kind(s) for kind in s.rng.choices(kinds, weights, k=count))


def overlay(s: Sketch) -> str:
    if s.chance(0.5):
        place = f"left:{s.rng.randint(2, 50)}%;top:{s.rng.randint(4, 50)}%;padding:10px 30px 10px 14px"
        return f'<div class="over" style="{place}">{menu(s, s.words)}</div>'
    inside = stack(s.heading(1.4) + s.rng.choice([form, listing, prose])(s) + buttons(s))
    place = (
        f"left:50%;top:50%;translate:-50% -50%;width:min(78%,520px);padding:20px;border-radius:{s.rng.randint(0, 24)}px"
    )
    return f'<div style="position:fixed;inset:0;background:#000{s.rng.randint(0, 9)}"></div><div class="over" style="{place}">{inside}</div>'


def web(s: Sketch) -> str:
    items = s.heading(1.8) + s.some(2, 7, lambda: s.link() + s.maybe(0.15, s.icon(12))) + s.maybe(0.4, s.search())
    items += '<span style="flex:1"></span>' + s.some(0, 4, s.icon) + s.some(0, 2, s.button)
    top = line(
        items, f"gap:{s.rng.randint(12, 36)}px;padding:{s.rng.randint(6, 22)}px 3%;white-space:nowrap;{banner(s)}"
    )
    side = f'<div class="bare" style="flex:none;width:200px;padding:16px;{banner(s)}">{menu(s, s.link)}</div>'
    columns = s.some(1, s.rng.randint(1, 3), lambda: panel(s, blocks(s, 5)))
    body = line(s.maybe(0.35, side) + columns, f"align-items:stretch;padding:8px {s.rng.choice([0, 1, 2, 10])}%")
    return f'<div class="{s.maybe(0.8, "bare")}">{top}</div>{s.maybe(0.25, hero(s))}{body}'


def phone(s: Sketch) -> str:
    status = f'<span style="flex:1;font-size:13px">{s.rng.randint(1, 12)}:{s.rng.randint(10, 59)}</span>'
    status = line(status + s.some(2, 4, lambda: s.icon(14)), "gap:5px;padding:4px 14px")
    title = s.search() if s.chance(0.25) else s.text(1.3, "flex:1", 18)
    bar = line(s.maybe(0.8, s.icon()) + title + s.some(0, 3, s.icon), "gap:24px;padding:14px 16px")
    body = stack(blocks(s, s.rng.randint(1, 5)), f"padding:{s.rng.randint(8, 20)}px;overflow:hidden")
    bottom = f'<div class="over" style="inset:auto 0 0;padding:10px 0">{shortcuts(s)}</div>'
    floating = f'<div style="position:fixed;right:18px;bottom:{s.rng.choice([24, 90])}px">{s.tile(56)}</div>'
    extras = s.maybe(0.25, floating) + (keyboard(s) if s.chance(0.1) else s.maybe(0.45, bottom))
    return f'<div style="{banner(s)}">{status}{bar}</div>{body}{extras}'


def desktop(s: Sketch) -> str:
    def tool() -> str:
        return s.icon(style=s.maybe(0.5, f"color:{shade(s.rng, (0.3, 0.55))}")) + s.maybe(0.1, s.words(10))

    title = line(
        s.icon(14) + s.text(1, "flex:1;font-weight:700") + s.some(2, 3, lambda: s.icon(12)), f"padding:4px;{banner(s)}"
    )
    menus = line(s.some(3, 9, lambda: f"<span>{s.words(8)}</span>"), f"gap:{s.rng.randint(12, 20)}px;padding:4px 8px")
    tools = line(s.some(4, 20, tool) + s.maybe(0.4, s.select() + s.field()), f"padding:6px;border-bottom:{RULE}")
    body = line(s.some(1, 3, lambda: panel(s, blocks(s, 4))), "align-items:stretch;padding:6px")
    return title + menus + s.maybe(0.7, tools) + body


def page(s: Sketch) -> str:
    body = {"web": web, "phone": phone, "desktop": desktop}[s.form](s) + (overlay(s) if s.chance(0.2) else "")
    direction = "rtl" if s.language in ("ar", "fa", "he") else "ltr"
    return f"""<!doctype html><html dir="{direction}"><meta charset="utf-8">{s.look.head}
    <style>:root{{--gap:{s.rng.randint(6, 18)}px}}{CSS}</style><body><div {s.look.root}>{body}</div>"""
