"""A Tk program, which has no tree. It saves its form in the file that it is given."""

import json
import sys
import time
import tkinter as tk
from pathlib import Path

root = tk.Tk()
root.title("Visitors")
name, badge, note = tk.StringVar(), tk.BooleanVar(), tk.StringVar(value="Nothing saved yet")


def save():
    Path(sys.argv[1]).write_text(json.dumps([name.get(), badge.get()]))
    note.set("The visitor was saved")


def report():
    time.sleep(1.2)
    window = tk.Toplevel(root)
    window.transient(root)
    tk.Label(window, text="Seven visitors came today", padx=40, pady=30).pack()


def crash():
    print("ledger is corrupt", file=sys.stderr, flush=True)
    sys.exit(3)


tk.Label(root, text="Visitor name:").grid(row=0, column=0, padx=12, pady=12)
tk.Entry(root, textvariable=name, width=32).grid(row=0, column=1, columnspan=3, padx=12)
tk.Checkbutton(root, text="Print a badge", variable=badge).grid(row=1, column=1, sticky="w")
for column, (text, command) in enumerate(
    [("Save", save), ("Report", report), ("Crash", crash), ("Freeze", lambda: time.sleep(600))]
):
    tk.Button(root, text=text, command=command).grid(row=2, column=column, padx=12, pady=12)
tk.Label(root, textvariable=note).grid(row=3, columnspan=4, pady=8)
root.mainloop()
