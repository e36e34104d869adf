import json
import os
import signal
import socket
import subprocess
import sys

import psutil
import pytest
from support import records

COMMAND = [sys.executable, "-m", "deftly"]


def cli(*arguments, **variables):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, env=os.environ | variables)


def test_the_demo_answers_and_logs(tmp_path):
    done = cli("run", "--demo", DEFTLY_HOME=str(tmp_path))
    assert (done.returncode, done.stdout) == (0, "42.50\n")
    assert "done 2. Search for kettle" in done.stderr
    (log,) = tmp_path.glob("runs/*/run.jsonl")
    first, *_, last = records(log)
    assert (first["format"], first["version"], last["status"]) == ("deftly-run", 1, "done")
    assert "tulip-7" not in done.stderr + log.read_text()


def test_a_step_file_as_saved_on_windows(tmp_path):
    file = tmp_path / "steps.txt"
    file.write_bytes("\ufeff1. Type “ada” as the username\r\n\r\n2. What is the username?\r\n".encode())
    assert cli("run", "--demo", "-f", file).stdout == "ada\n"


@pytest.mark.parametrize(
    ("task", "code", "status"),
    [("Sign in as ada with the password wrong-1", 1, "failed"), ("Buy me the nicest kettle", 3, "unsure")],
)
def test_exit_status(task, code, status):
    done = cli("run", "--demo", "--json", task)
    assert (done.returncode, json.loads(done.stdout)["status"]) == (code, status)


def test_look_find_and_doctor():
    assert "Username" in [element["name"] for element in json.loads(cli("look", "--demo", "--json").stdout)["elements"]]
    assert json.loads(cli("find", "the sign-in button", "--demo", "--json").stdout)[0]["name"] == "Log in"
    assert "step model: works" in cli("doctor").stdout


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        (["run", "--demo", " "], {}, "empty"),
        (["run", "--demo", "-f", "absent.txt"], {}, "absent.txt"),
        (["run", "--demo", "--fast"], {}, "--fast"),
        (["run", "Click Save"], {}, "--url"),
        (["look", "--url", "CLOSED"], {}, "connection refused"),
        (["look", "--url", "not an address"], {}, "neither"),
        (["look", "--demo"], {"DEFTLY_BROWSER": "/no/such/browser"}, "DEFTLY_BROWSER"),
        (["look", "--demo"], {"DEFTLY_BROWSER": "false"}, "did not start"),
    ],
)
def test_bad_input_gets_one_line(arguments, variables, cause):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        closed = f"http://127.0.0.1:{unused.getsockname()[1]}"
        done = cli(*(closed if each == "CLOSED" else each for each in arguments), **variables)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout, cause in line) == (2, "", True)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_leaves_a_whole_log_and_no_browser(tmp_path, how):
    command = [*COMMAND, "run", "--demo", 'Type ada as the username\nWait until "Never" appears']
    environment = os.environ | {"DEFTLY_HOME": str(tmp_path)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment, start_new_session=True) as run:
        assert any(line.startswith("done 1.") for line in run.stderr)
        family = psutil.Process(run.pid).children(recursive=True)
        # A terminal sends Ctrl-C to the whole group.
        (os.killpg if how == signal.SIGINT else os.kill)(run.pid, how)
        assert "Traceback" not in run.stderr.read()
    _, alive = psutil.wait_procs(family, timeout=10, callback=None)
    assert family
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
    (log,) = tmp_path.glob("runs/*/run.jsonl")
    assert records(log)[-1]["status"] == ("done" if how == signal.SIGKILL else "interrupted")


def test_any_text_is_printed_in_any_locale(site):
    done = cli("look", "--url", site.add("Zoë ✅"), LC_ALL="C", PYTHONIOENCODING="ascii")
    assert (done.returncode, "Zoë ✅" in done.stdout) == (0, True)


def test_a_password_in_an_address_is_masked(site):
    done = cli("run", "--url", site.add("Total: 5").replace("//", "//ada:tulip-7@"), "--json", "What is the total?")
    assert "tulip-7" not in done.stdout + done.stderr + str(records(json.loads(done.stdout)["log"]))


def test_help_imports_nothing_heavy():
    probe = (
        "import sys, deftly.cli; print([name for name in ('numpy', 'playwright', 'pydantic') if name in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True).stdout == "[]\n"
