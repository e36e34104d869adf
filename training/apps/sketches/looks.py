"""How a sketch's widgets are marked up and styled: by a CSS kit, or by a style sheet drawn at random."""

import colorsys
import random
from dataclasses import dataclass, replace
from pathlib import Path

import install

SANS = (
    "Roboto,Roboto,Open Sans,Lato,Inter,Cantarell,Carlito,Liberation Sans,Liberation Sans,DejaVu Sans,Noto Sans,Oxygen"
)
DISPLAY = "Liberation Serif,Noto Serif,DejaVu Serif,Comfortaa,League Spartan,Liberation Mono"
DRAWN_TOGGLE = '<label class="toggle"><span role="{kind}" aria-checked="{state}" class="{kind}"></span>{text}</label>'
NATIVE_TOGGLE = '<label><input type="{type}" {on}> {text}</label>'
FOR_TOGGLE = '<div><input type="{type}" id="{id}" {on}><label for="{id}">{text}</label></div>'
ARROWS = (
    "<path d='M2 4l4 4 4-4' fill='none' stroke='{}' stroke-width='1.5'/>",
    "<path d='M1.500 4h9l-4.500 5z' fill='{}'/>",
    "<path d='M3 4.500l3-3 3 3M3 7.500l3 3 3-3' fill='none' stroke='{}'/>",
)


@dataclass(frozen=True)
class Look:
    """A template holds {text}. In `variants`, each word is a class that a button may add."""

    head: str = ""
    root: str = ""
    button: str = '<button class="{variant}">{text}</button>'
    variants: str = "plain"
    field: str = "{input}"
    input: str = ""
    select: str = "<select>{text}</select>"
    checkbox: str = NATIVE_TOGGLE
    radio: str = ""
    switch: str = ""
    tabs: str = ""
    tab: str = ""
    table: str = ""


_BOOTSTRAP = (
    '<div class="form-check {}"><input class="form-check-input" type="{{type}}" {{on}}><label>{{text}}</label></div>'
)
_FOMANTIC = '<div class="ui {} checkbox"><input type="{{type}}" {{on}}><label>{{text}}</label></div>'
_CLASSED = '<label class="toggle"><input type="{{type}}" class="{}" {{on}}>{{text}}</label>'
_SPANNED = '<label class="{}"><input type="{{type}}" {{on}}><span>{{text}}</span></label>'
_RETRO = Look(checkbox=FOR_TOGGLE, tabs='<menu role="tablist">{text}</menu>', root='class="window"')
_RETRO = replace(_RETRO, tab='<button role="tab" aria-selected="{state}">{text}</button>')
# Name: package, a pattern for its themes, and its markup.
KITS = {
    "bootswatch": ("bootswatch@5.3.8", "dist/*/bootstrap.min.css", Look(
        button='<button class="btn btn-{variant}">{text}</button>',
        variants="primary primary secondary success danger warning info light dark outline-primary outline-secondary",
        input="form-control", select='<select class="form-select">{text}</select>', checkbox=_BOOTSTRAP.format(""),
        switch=_BOOTSTRAP.format("form-switch"), tabs='<div class="nav nav-tabs">{text}</div>', table="table",
        tab='<a role="tab" href="#" class="nav-link {active}">{text}</a>')),
    "bulma": ("bulma@1.0.4", "css/bulma.min.css", Look(
        button='<button class="button is-{variant}">{text}</button>', variants="primary link info danger light plain",
        input="input", select='<div class="select"><select>{text}</select></div>', table="table",
        tabs='<div class="tabs"><ul>{text}</ul></div>', tab='<li class="is-{active}"><a role="tab">{text}</a></li>')),
    "pico": ("@picocss/pico@2.1.1", "css/pico.[a-z]*[a-z].min.css", Look(
        variants="plain secondary contrast outline", switch=NATIVE_TOGGLE.replace("{on}", '{on} role="switch"'))),
    "fomantic": ("fomantic-ui-css@2.9.4", "semantic.min.css", Look(
        root='class="ui form"', button='<button class="ui {variant} button">{text}</button>', table="ui celled table",
        variants="primary secondary basic red green teal plain", checkbox=_FOMANTIC.format(""),
        radio=_FOMANTIC.format("radio"), switch=_FOMANTIC.format("toggle"),
        tabs='<div class="ui tabular menu">{text}</div>', tab='<a role="tab" class="{active} item">{text}</a>')),
    "daisyui": ("daisyui@4.12.24", "dist/full.css", Look(
        button='<button class="btn btn-{variant}">{text}</button>', variants="primary accent neutral outline sm error",
        input="input input-bordered", select='<select class="select select-bordered">{text}</select>', table="table",
        checkbox=_CLASSED.format("checkbox").replace('"toggle"', '"pair"'),
        radio=_CLASSED.format("radio").replace('"toggle"', '"pair"'),
        switch=_CLASSED.replace('"toggle"', '"pair"').format("toggle"),
        tabs='<div class="tabs tabs-lifted">{text}</div>', tab='<a role="tab" class="tab tab-{active}">{text}</a>')),
    "materialize": ("materialize-css@1.0.0", "dist/css/materialize.min.css", Look(
        button='<button class="btn {variant}">{text}</button>', variants="plain red blue orange btn-small btn-large",
        select='<select class="browser-default">{text}</select>', checkbox=_SPANNED.format(""), table="striped")),
    "beer": ("beercss@5.0.3", "dist/cdn/beer.min.css", Look(
        variants="plain border fill small-round tertiary", field='<div class="field border">{input}</div>',
        select='<div class="field fill"><select>{text}</select></div>', radio=_SPANNED.format("radio"),
        checkbox=_SPANNED.format("checkbox"),
        tabs='<div class="tabs">{text}</div>', tab='<a role="tab" class="{active}">{text}</a>')),
    "water": ("water.css@2.1.1", "out/[dl]*.min.css", Look()),
    "pure": ("purecss@3.1.0", "build/pure-min.css", Look(
        root='class="pure-form"', button='<button class="pure-button pure-button-{variant}">{text}</button>',
        variants="primary plain active", table="pure-table")),
    "windows-98": ("98.css@0.1.21", "dist/98.css", _RETRO),
    "windows-xp": ("xp.css@0.3.0", "dist/XP.css", _RETRO),
    "windows-7": ("7.css@0.21.1", "dist/7.css", _RETRO),
}  # fmt: skip
DAISY_THEMES = "light dark cupcake emerald corporate synthwave retro garden forest lofi dracula business night winter"


def kit(name: str, rng: random.Random, workdir: Path) -> Look:
    spec, pattern, look = KITS[name]
    themes = sorted(file for file in install.npm_package(workdir, spec).glob(pattern) if file.name.count(".") < 4)
    themes = [file for file in themes if not {"classless", "conditional", "colors"} & set(file.name.split("."))]
    head = f'<link rel="stylesheet" href="{rng.choice(themes).relative_to(workdir)}">'
    root = f'data-theme="{rng.choice(DAISY_THEMES.split())}"' if name == "daisyui" else look.root
    return replace(look, head=head, root=root)


def any_kit(rng: random.Random, workdir: Path) -> Look:
    names = [*["bootswatch"] * 7, "pico", "fomantic", "daisyui", "daisyui", "materialize", "beer", "water", "pure"]
    return kit(rng.choice(names), rng, workdir)


def shade(rng: random.Random, light: tuple[float, float], saturation: tuple[float, float] = (0.45, 0.95)) -> str:
    hue = rng.gauss(0.59, 0.03) % 1 if rng.random() < 0.45 else rng.random()
    channels = colorsys.hls_to_rgb(hue, rng.uniform(*light), rng.uniform(*saturation))
    return "#" + "".join(f"{round(channel * 255):02x}" for channel in channels)


def palette(rng: random.Random, dark: float, grey: float = 0.3) -> dict[str, str]:
    def neutral(low: float, high: float) -> str:
        return shade(rng, (low, high), (0, 0.2 * rng.random()))

    if rng.random() < dark:
        found = {"page": neutral(0, 0.2), "panel": neutral(0.1, 0.27), "ink": neutral(0.8, 1)}
        found |= {"faint": neutral(0.5, 0.7), "line": neutral(0.27, 0.5), "accent": shade(rng, (0.5, 0.75))}
        return found | {"tint": neutral(0.22, 0.33), "on": rng.choice(["#fff", "#111"])}
    found = {"page": neutral(0.84, 0.98) if rng.random() < grey else "#fff", "ink": neutral(0, 0.3), "on": "#fff"}
    found |= {"panel": rng.choice(["#fff", neutral(0.94, 0.99)]), "faint": neutral(0.4, 0.68)}
    return found | {"line": neutral(0.55, 0.9), "accent": shade(rng, (0.28, 0.55)), "tint": neutral(0.88, 0.96)}


def web(rng: random.Random, _: Path) -> Look:
    faces = rng.choice(["flat", "flat", "flat", "material", "raised", "native"])
    return _drawn(rng, palette(rng, 0.17), faces, rng.randint(12, 17), rng.randint(26, 50))


def phone(rng: random.Random, _: Path) -> Look:
    faces = rng.choice(["material", "material", "flat"])
    return _drawn(rng, palette(rng, 0.25), faces, rng.randint(14, 17), rng.randint(36, 54), "Roboto")


def desktop(rng: random.Random, workdir: Path) -> Look:
    if rng.random() < 0.14:
        return kit(rng.choice(["windows-98", "windows-xp", "windows-7"]), rng, workdir)
    faces = rng.choice(["bevel", "raised", "raised", "flat"])
    colours = palette(rng, 0.15 * (faces != "bevel"), 1)
    return _drawn(rng, colours, faces, rng.randint(11, 15), rng.randint(21, 34), "DejaVu Sans")


def _drawn(rng: random.Random, colours: dict[str, str], faces: str, size: int, height: int, font: str = "") -> Look:
    font = font if font and rng.random() < 0.6 else rng.choice((DISPLAY if rng.random() < 0.08 else SANS).split(","))
    variables = "".join(f"--{name}:{colour};" for name, colour in colours.items())
    css = f""":root{{{variables}}} body{{margin:0;background:var(--page);color:var(--ink);font:{size}px/1.4 "{font}"}}
    a{{color:var(--accent);text-decoration:{rng.choice(["none", "none", "underline"])}}}
    td,th{{padding:{rng.randint(1, 12)}px {rng.randint(3, 16)}px;text-align:start;
    {rng.choice(["border", "border-bottom", "border-bottom", "outline-offset"])}:1px solid var(--line)}}
    table{{border-collapse:collapse}} tr:nth-child(even){{background:{rng.choice(["none", "var(--tint)"])}}}"""
    look = Look(tabs='<div class="tabs">{text}</div>', variants="solid solid quiet outline other")
    look = replace(look, tab='<span role="tab" class="{active}">{text}</span>')
    css += _tabs(rng, faces)
    if faces != "native":
        css += _faces(rng, colours, faces, height) + _toggles(rng, faces, height)
        look = replace(look, switch=DRAWN_TOGGLE, checkbox=DRAWN_TOGGLE if rng.random() < 0.8 else NATIVE_TOGGLE)
    return replace(look, head=f"<style>{css}</style>")


def _faces(rng: random.Random, colours: dict[str, str], faces: str, height: int) -> str:
    radius = rng.choice([0, 2, 3, 4, 4, 6, 8, 12, 30]) if faces != "bevel" else 0
    arrow = rng.choice(ARROWS).format(colours[rng.choice(["ink", "faint"])].replace("#", "%23"))
    image = f"url(\"data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 12 12'>{arrow}</svg>\")"
    border = f"border:{rng.choice([1, 1, 1, 2])}px solid var(--line);background:var(--panel)"
    underline = f"border:0;border-bottom:{rng.choice([1, 1, 2])}px solid var(--faint);border-radius:0;background:"
    field = rng.choice([border, border, border, "border:0;background:var(--tint)"])
    if faces == "material":
        field = rng.choice([field, field, f"{underline}none;padding:0 2px", f"{underline}var(--tint)"])
    css = f"""button,input:not([type=checkbox],[type=radio]),select,textarea{{font:inherit;color:inherit;
    box-sizing:border-box;height:{height}px;padding:0 {rng.randint(4, 16)}px;border-radius:{min(radius, 24)}px;{field}}}
    textarea{{height:auto;padding-top:6px;border-radius:{min(radius, 8)}px}}
    button{{height:{height + rng.randint(-4, 3)}px;padding:0 {rng.randint(8, 28)}px;font-weight:{rng.choice([400, 500, 700])};
    text-transform:{rng.choice(["none", "none", "uppercase"])};border-radius:{radius}px;border:1px solid transparent;
    box-shadow:{rng.choice(["none", "none", "0 1px 3px #0005"])};background:var(--tint)}}
    .solid,.other{{background:var(--accent);color:var(--on)}} .other{{background:{shade(rng, (0.1, 0.55))};color:#fff}}
    .outline{{background:none;border-color:var(--{rng.choice(["line", "accent", "ink"])})}}"""
    if faces == "raised":
        css += """button:not(.other),select{color:inherit;border:1px solid var(--line);box-shadow:none;
        text-transform:none;font-weight:400;background:linear-gradient(var(--panel),var(--tint))}"""
    if faces == "bevel":
        width = rng.choice([1, 1, 2])
        css += f"""html button[class]{{color:inherit;background:var(--page);box-shadow:none;text-transform:none;
        font-weight:400;border:{width}px solid;border-color:#fff #777 #777 #fff}}
        html body input:not([type=checkbox],[type=radio]),textarea,select{{background:#fff;padding:0 2px;
        border:{width}px solid;border-color:#777 #eee #eee #777}}"""
    back = "linear-gradient(var(--panel),var(--tint))" if faces == "raised" else "none"
    return f"""{css} select{{appearance:none;padding-right:28px;background-image:{image},{back};background-repeat:no-repeat;
    background-position:right {rng.randint(3, 12)}px center,0 0;background-size:{rng.randint(9, 15)}px,auto}}"""


def _toggles(rng: random.Random, faces: str, height: int) -> str:
    side = rng.randint(17, 22) if height > 35 and faces == "material" else rng.randint(12, 19)
    edge = (
        f"{2 if faces == 'material' else rng.choice([1, 1, 2])}px solid var(--{rng.choice(['faint', 'faint', 'ink'])})"
    )
    filled = faces != "bevel" and rng.random() < 0.7
    mark = "var(--on)" if filled else rng.choice(["var(--ink)", "var(--accent)"])
    fill = "background:var(--accent);border-color:var(--accent)"
    track = rng.randint(14, 32)
    knob = track + rng.choice([6, -4, -4, -8] if track < 20 else [-4, -4, -6, -12])
    width, inset = round(max(track, knob) * rng.uniform(1.6, 2.1)), (track - knob) / 2
    is_ring = not filled or rng.random() < 0.6
    return f""".checkbox,.radio,.switch{{position:relative;flex:none;box-sizing:border-box}}
    .checkbox,.radio{{width:{side}px;height:{side}px;border:{edge};background:var(--panel);
    border-radius:{rng.randint(0, 4)}px;{"border-color:#666 #fff #fff #666" * (faces == "bevel")}}}
    .radio{{border-radius:50%}} .checkbox[aria-checked=true]{{{fill * filled}}}
    .checkbox[aria-checked=true]:after{{content:"";position:absolute;left:30%;top:3%;width:28%;height:58%;
    border:solid {mark};border-width:0 2px 2px 0;rotate:42deg}}
    .radio[aria-checked=true]{{{"border-color:var(--accent)" * filled if is_ring else fill}}}
    .radio[aria-checked=true]:after{{content:"";position:absolute;inset:{rng.randint(16, 28)}%;border-radius:50%;
    background:{("var(--accent)" if filled else mark) if is_ring else mark}}}
    .switch{{width:{width}px;height:{track}px;border-radius:{track}px;background:var(--line)}}
    .switch:after{{content:"";position:absolute;left:{inset}px;top:{inset}px;width:{knob}px;height:{knob}px;
    border-radius:50%;background:{"#fafafa" if knob > track - 8 else "var(--faint)"};box-shadow:0 1px 2px #0007}}
    .switch[aria-checked=true]{{background:color-mix(in srgb,var(--accent) {50 if knob > track else 100}%,transparent)}}
    .switch[aria-checked=true]:after{{left:{width - knob - inset}px;background:{"var(--accent)" if knob > track else "#fff"}}}"""


def _tabs(rng: random.Random, faces: str) -> str:
    boxed = "border:1px solid var(--line);border-bottom:0;border-radius:3px 3px 0 0;"
    every, active = rng.choice(
        [
            ("", f"border-bottom:{rng.randint(2, 4)}px solid var(--accent);color:var(--accent)"),
            ("color:var(--faint)", "border-bottom:2px solid;color:var(--ink);font-weight:600"),
            (
                boxed * (faces != "flat") + "background:var(--tint)",
                f"{boxed}background:var(--panel);margin-bottom:-1px",
            ),
        ][: 2 if faces == "material" else 3]
    )
    return f""".tabs{{display:flex;border-bottom:1px solid var(--line);white-space:nowrap}}
    .tabs>*{{padding:{rng.randint(3, 12)}px {rng.randint(8, 22)}px;{every}}} .tabs>.active{{{active}}}"""
