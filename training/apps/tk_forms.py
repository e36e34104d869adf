"""Random Tk windows for the detector. F5 draws the next, and each writes where its controls are to the file given."""

import json
import random
import sys
import tkinter as tk
from pathlib import Path
from tkinter import ttk

OUT, WORDS = Path(sys.argv[1]), json.loads(Path(sys.argv[2]).read_text("utf-8"))["en"]
SHORT = [word for word in WORDS if len(word) < 18]
KINDS = {"Button": "button", "Entry": "field", "Text": "field", "Spinbox": "field", "Combobox": "dropdown"}
KINDS |= {"Menubutton": "dropdown", "Checkbutton": "checkbox", "Radiobutton": "radio"}
rng, root = random.Random(0), tk.Tk()
variables = []


def variable(value):
    variables.append(tk.StringVar(value=value))
    return variables[-1]


def control(parent, kit):
    text, width = rng.choice(SHORT), rng.randint(6, 40)
    value = variable(rng.choice(["", "", text, str(rng.randint(1, 999))]))
    makers = [
        *[lambda: kit.Entry(parent, width=width, textvariable=value)] * 4,
        *[lambda: kit.Button(parent, text=text, default=rng.choice(["normal", "normal", "active"]))] * 3,
        *[lambda: kit.Checkbutton(parent, text=text, variable=variable(rng.choice("01")))] * 3,
        *[lambda: kit.Radiobutton(parent, text=text, value="1", variable=variable(rng.choice("01")))] * 2,
        lambda: ttk.Combobox(parent, width=width, textvariable=value),
        lambda: ttk.Menubutton(parent, text=text),
        lambda: tk.OptionMenu(parent, variable(text), text),
        lambda: kit.Spinbox(parent, width=width, textvariable=value),
        lambda: kit.Label(parent, text=text),
    ]
    return rng.choice(makers)()


def draw(_=None):
    for child in root.winfo_children():
        child.destroy()
    ttk.Style().theme_use(rng.choice(["default", "default", "default", "clam", "alt", "classic"]))
    root.config(menu=(bar := tk.Menu(root)))
    for _ in range(rng.randint(2, 7)):
        bar.add_cascade(label=rng.choice(SHORT).split()[0], underline=0)
    kit, gap = rng.choice([tk, ttk]), rng.randint(1, 7)
    for row in range(rng.randint(3, 10)):
        kit.Label(root, text=rng.choice(SHORT) + rng.choice(["", ":"])).grid(row=row, column=0, sticky=rng.choice("we"))
        for column in range(1, rng.randint(2, 5)):
            control(root, kit).grid(row=row, column=column, padx=gap, pady=gap, sticky=rng.choice(["w", "we"]))
    if rng.random() < 0.6:
        editor = tk.Text(root, height=rng.randint(3, 22), width=rng.randint(30, 90))
        editor.insert("1.0", "\n".join(rng.choices(WORDS, k=rng.choice([0, 2, 8]))))
        editor.grid(columnspan=5, sticky="we")
    rng.choice(root.grid_slaves()).focus_set()
    root.update()
    OUT.write_text(json.dumps([*filter(None, map(label, root.grid_slaves()))]))


def label(widget):
    name = widget.winfo_class()
    if kind := KINDS.get(name) or KINDS.get(name[1:]):
        x, y = widget.winfo_rootx(), widget.winfo_rooty()
        is_on = kind in ("checkbox", "radio") and str(root.getvar(str(widget["variable"]))) == "1"
        return {"kind": kind, "box": [x, y, x + widget.winfo_width(), y + widget.winfo_height()], "checked": is_on}
    return None


root.bind_all("<F5>", draw)
draw()
root.mainloop()
