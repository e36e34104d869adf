"""A Tk program that writes down the pointer's and the keyboard's events. It lies at the place that it is given."""

import sys
import tkinter as tk
from pathlib import Path

root = tk.Tk()
root.geometry(sys.argv[2] if sys.argv[2:] else "1280x800+0+0")
text = tk.Text(root)
text.pack(fill="both", expand=True)
text.focus_force()


def note(line):
    with Path(sys.argv[1]).open("a", encoding="utf-8") as file:
        print(line, file=file)


for name, kind in (("ButtonPress", "down"), ("ButtonRelease", "up")):
    root.bind(
        f"<{name}>",
        lambda event, kind=kind: note(
            f"{kind} {event.num} {event.x_root} {event.y_root}{' shift' * (event.state & 1)}"
        ),
    )
root.bind("<KeyRelease>", lambda _: Path(f"{sys.argv[1]}.text").write_text(text.get("1.0", "end-1c"), "utf-8"))
root.update()
note("ready")
root.mainloop()
