"""What a program in the sandbox can reach, and what is left when a run ends."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

import deftly

ROOT = Path(__file__).parent.parent
PROBE = """import json, os, socket, sys, tkinter
def reaches(family, address):
    with socket.socket(family) as line:
        return line.connect_ex(address) == 0
def writes(path):
    try:
        open(path, "w").close()
    except OSError:
        return False
    return True
out, private, port, display = sys.argv[1:]
environments = b"".join(open(f"/proc/{pid}/environ", "rb").read() for pid in os.listdir("/proc") if pid.isdigit() and os.access(f"/proc/{pid}/environ", os.R_OK))
found = {
    "files": os.path.exists(os.path.join(private, "diary")), "environment": b"tulip-7" in environments,
    "display": any(reaches(socket.AF_UNIX, f"{mark}/tmp/.X11-unix/X{display}") for mark in ("", "\\0")),
    "network": reaches(socket.AF_INET, ("127.0.0.1", int(port))), "system": writes("/usr/mark") or writes("/etc/mark"),
}
json.dump(found, open(out, "w"))
tkinter.Tk().mainloop()"""
NOTHING = dict.fromkeys(("files", "environment", "display", "network", "system"), False)


@pytest.fixture
def probe(site, display, monkeypatch):
    """The arguments of a run whose program reports what it reaches, and the file that it reports in."""
    monkeypatch.setenv("PRIVATE_WORD", "tulip-7")
    with tempfile.TemporaryDirectory() as shared, tempfile.TemporaryDirectory() as private:
        for folder in (shared, private):
            Path(folder).chmod(0o777)
        Path(private, "diary").touch()
        Path(shared, "probe.py").write_text(PROBE)
        yield f"python3 {shared}/probe.py {shared}/found {private} {site.server_port} {display[1:]}", Path(shared)


def test_nothing_of_the_users_is_reachable(probe):
    command, folder = probe
    deftly.desktop(command, share=folder).close()
    assert json.loads((folder / "found").read_text()) == NOTHING


def test_the_network_opens_when_asked(probe):
    command, folder = probe
    deftly.desktop(command, share=folder, network=True).close()
    assert json.loads((folder / "found").read_text()) | {"display": False} == NOTHING | {"network": True}


def test_it_holds_for_a_user_who_is_not_root(probe):
    """Root drops its rights once the code is loaded, since the interpreter may lie in root's own home."""
    command, folder = probe
    script = f"""import ctypes, os, encodings.idna, encodings.latin_1, encodings.utf_8_sig, pathlib, tempfile
from deftly.devices.desktop import device, isolation, sandbox
if os.geteuid() == 0:
    sandbox._SCRIPT = pathlib.Path({str(folder)!r}, "start.sh"); sandbox._SCRIPT.write_text(pathlib.Path(sandbox.__file__).with_name("start.sh").read_text())
    os.setgroups([]); os.setgid(65534); os.setuid(65534); ctypes.CDLL(None).prctl(4, 1)
os.chdir("/")
desktop = device.DesktopDevice([{command!r}, "mousepad"], isolation.Access(pathlib.Path(tempfile.mkdtemp(dir={str(folder)!r})), (pathlib.Path({str(folder)!r}),)))
desktop.await_start(); desktop.observe(device.Scope())
print(desktop.perform(device.actions.SwitchTab("2"), device.Scope()).after.elements[0].name)"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "File\n", done.stderr
    assert json.loads((folder / "found").read_text()) == NOTHING


def test_sandboxes_run_side_by_side():
    with deftly.desktop("mousepad") as first, deftly.desktop("mousepad") as second:
        first.do('Type "one" in the document')
        second.do('Type "two" in the document')
        assert [app.look().elements[-1].value for app in (first, second)] == ["one", "two"]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_no_process_is_left_however_the_run_ends(ending):
    script = "import deftly, sys; app = deftly.desktop('mousepad'); print(flush=True); sys.stdin.read()"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        family = psutil.Process(run.pid).children(recursive=True)
        assert {"Xvfb", "mousepad"} <= {each.name() for each in family}
        run.send_signal(ending)
    _, alive = psutil.wait_procs(family, timeout=10)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


def inside_walls(*walls, variables=()):
    """Look at Mousepad from within an outer bubblewrap, in which no further namespace can be made."""
    outer = [
        "bwrap",
        "--unshare-user",
        "--disable-userns",
        "--unshare-pid",
        "--tmpfs",
        "/",
        "--proc",
        "/proc",
        "--dev",
        "/dev",
    ]
    tops = [path for path in Path("/").iterdir() if path.name not in ("proc", "dev", "tmp", ".dockerenv")]
    outer += [word for path in tops for word in ("--bind-try", str(path), str(path))] + ["--bind", "/tmp", "/tmp"]
    command = [*outer, *walls, sys.executable, "-m", "deftly", "look", "--app", "mousepad"]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | dict(variables))


def test_without_isolation_it_refuses_and_says_how_to_get_it():
    done = inside_walls(variables={"DEFTLY_CONTAINER": "1"})
    assert done.returncode == 2
    assert "can't be isolated" in done.stderr and "Dockerfile" in done.stderr


def test_in_the_image_the_container_is_the_sandbox():
    done = inside_walls("--ro-bind", "/dev/null", "/.dockerenv", variables={"DEFTLY_CONTAINER": "1"})
    assert '[menuitem#b "File"' in done.stdout, done.stderr


def test_the_dockerfiles_steps_name_things_that_exist():
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", " ")
    packages = re.search(r"--no-install-recommends (.*?) \$PROGRAMS", text)[1].split()
    assert subprocess.run(["apt-get", "install", "--simulate", *packages], capture_output=True).returncode == 0
    assert all((ROOT / name).exists() for line in re.findall(r"(?m)^COPY (.*) \S+$", text) for name in line.split())
    assert re.findall(r"(?m)^USER (\w+)", text) == ["deftly"]


def test_a_folder_that_would_undo_the_sandbox_is_not_shared():
    for folder in ("/", "/tmp"):
        with pytest.raises(deftly.BadInput, match="would undo"):
            deftly.desktop("mousepad", share=folder)
