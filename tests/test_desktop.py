"""Real GTK, Qt and Tk programs and LibreOffice Calc, in the sandbox."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import deftly
from deftly.data.screen import Box
from deftly.devices.desktop import settling
from deftly.devices.desktop.controls import Transform

PROGRAMS = Path(__file__).with_name("programs")
EVERY_SCRIPT = 'a<b> "it\'s" $HOME Привет, мир! 你好世界 Γειά σου ' + "".join(map(chr, range(0x4E00, 0x4E30)))


def tk_program(name, folder, **options):
    return deftly.desktop(f"python3 {PROGRAMS / name} {folder / 'out'}", share=[PROGRAMS, folder], **options)


@pytest.mark.parametrize("program", ["mousepad", "featherpad"])
def test_text_in_any_script_is_typed_with_no_enter_and_saved_through_a_menu(program, tmp_path):
    (file := tmp_path / "note.txt").write_text("old words")
    with deftly.desktop(f"{program} {file}", share=tmp_path, variables={"text": EVERY_SCRIPT}) as app:
        app.do("Type {text} in the document\nChoose Save from the File menu")
    assert file.read_text("utf-8") == EVERY_SCRIPT + "\n" * (program == "featherpad")


def test_a_value_is_carried_from_a_spreadsheet_to_a_new_file(tmp_path):
    (sheet := tmp_path / "bills.csv").write_text("Invoice,Payee,Total\n8841,Harbour,318.75\n8842,Eastmere,427.35\n")
    with deftly.desktop(f"localc --infilter=CSV:44,34,76 {sheet}", "mousepad", share=tmp_path) as app:
        app.do('Wait for "Did you know"\nClick OK')
        app.do('Put 12.5 in cell C4\nEnter "=SUM(C2:C4)" in cell C5')
        assert app.read("the value of cell C5") == "758.6"
        result = app.do(
            "Note the total of invoice 8842 as {total}\nOpen the text editor\nType {total} in the document\n"
            'Press Ctrl+S\nType "total.txt" into the Name field\nClick Save'
        )
    (saved,) = result.files
    assert (saved.name, saved.read_text()) == ("total.txt", "427.35")


def test_choosers_context_menus_and_the_clipboard(tmp_path):
    (file := tmp_path / "quote.txt").write_text("Measure twice")
    with deftly.desktop("mousepad", share=tmp_path) as app:
        assert "a file chooser opened" in app.act("press Ctrl+O").outcome
        app.act(f"upload {file}")
        app.do("Right-click the document\nClick Select All\nPress Ctrl+C")
        assert app.read("What is on the clipboard?") == "Measure twice"
        with pytest.raises(deftly.ActionFailed, match="disabled"):
            app.do("Choose Undo from the Edit menu")


def test_a_program_with_no_tree_is_worked_by_sight_and_its_slow_dialog_is_seen(tmp_path):
    with tk_program("form.py", tmp_path) as app:
        app.do("Type Ada Byrne as the visitor name\nTick Print a badge\nClick Save")
        assert json.loads((tmp_path / "out").read_text()) == ["Ada Byrne", True]
        assert "Seven visitors came today" in app.do("Click Report").steps[0].outcome


def test_the_pointer_lands_where_it_is_sent(tmp_path):
    with tk_program("events.py", tmp_path) as app:
        for action in (
            "click_at 300 200 right",
            "click_at 500 300 left 2 Shift",
            'drag_at "100,400 600,450"',
            "scroll_at 70 90 0 200",
        ):
            app.act(action)
        with pytest.raises(deftly.ActionFailed, match="outside the screen"):
            app.act("click_at 1280 5")
    downs = [
        line
        for line in (tmp_path / "out").read_text().splitlines()
        if line.startswith("down") or line == "up 1 600 450"
    ]
    assert downs == [
        "down 3 300 200",
        *["down 1 500 300 shift"] * 2,
        "down 1 100 400",
        "up 1 600 450",
        *["down 5 70 90"] * 2,
    ]


def test_a_crash_and_a_hang_are_told_with_the_programs_output(tmp_path, monkeypatch):
    with tk_program("form.py", tmp_path) as app, pytest.raises(deftly.DeviceLost, match=r"status 3.*ledger is corrupt"):
        app.do("Click Crash")
    with tk_program("form.py", tmp_path) as app, pytest.raises(deftly.DeviceLost, match="stopped answering"):
        monkeypatch.setattr(settling, "HANG_SECONDS", 2)
        app.do("Click Freeze")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("no-such-program", "There is no program no-such-program"),
        ("sh -c 'echo licence missing >&2; exit 4'", "status 4 before it opened a window.*licence missing"),
        ("echo usage", "ended and opened no window.*usage"),
        ("sleep 600", "opened no window"),
        (f"mousepad {__file__}", "can't see .* Add --share"),
        ("mousepad 'unclosed", "can't be read"),
    ],
)
def test_a_program_that_does_not_start_is_explained(command, cause, monkeypatch):
    monkeypatch.setattr("deftly.devices.desktop.device.IDLE_START_SECONDS", 1)
    with pytest.raises(deftly.BadInput, match=cause):
        deftly.desktop(command)


def test_a_recording_replays_on_a_desktop(tmp_path):
    (file := tmp_path / "note.txt").write_text("")
    with deftly.desktop(f"mousepad {file}", share=tmp_path, record=tmp_path / "run.deftly") as app:
        app.do('Type "first" in the document\nChoose Save from the File menu')
    file.write_text("")
    with deftly.desktop(f"mousepad {file}", share=tmp_path) as app:
        assert {step.decider for step in app.replay(tmp_path / "run.deftly").steps} == {"replay"}
    assert file.read_text() == "first"


@given(st.integers(1, 3), st.integers(-3000, 3000), st.integers(0, 1439), st.integers(0, 899))
def test_a_pictures_point_stays_on_its_monitor_and_maps_back(density, left, x, y):
    monitor = Box(left, 40, left + 1440, 940)
    point = Transform((1440 * density, 900 * density), monitor)(x * density + density - 1, y * density)
    assert point == (left + x, 40 + y)
