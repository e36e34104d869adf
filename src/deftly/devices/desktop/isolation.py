"""What a sandbox may see: bubblewrap's arguments, and the environment inside."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from deftly.data.errors import BadInput, SetupError

PATH = "/usr/local/bin:/usr/bin:/bin:/usr/games"
HOME = "/home/deftly"
SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/var/cache/fontconfig")
# LibreOffice and D-Bus keep a part of their installation here.
INSTALLED_STATE = ("/var/lib/libreoffice", "/var/spool/libreoffice", "/var/lib/dbus", "/var/lib/aspell")
# These may hold a proxy's or a registry's password.
SETTINGS_OF_THE_HOST = ("environment", "pip.conf", "npmrc", "apt", "profile.d", "NetworkManager")
PACKAGES = "bubblewrap xvfb openbox dbus at-spi2-core"
_BUS_LAUNCHERS = (
    "/usr/libexec/at-spi-bus-launcher",
    "/usr/lib/at-spi2-core/at-spi-bus-launcher",
    "/usr/lib/at-spi-bus-launcher",
)


@dataclass(frozen=True)
class Access:
    # The folder that serves as the home.
    home: Path
    shares: tuple[Path, ...] = ()
    network: bool = False


def shared(folders: Sequence[str | Path]) -> tuple[Path, ...]:
    found = tuple(Path(os.path.abspath(Path(folder).expanduser())) for folder in folders)  # noqa: PTH100
    for folder in found:
        if not folder.is_dir():
            raise BadInput(f"--share takes a folder, and {folder} is not one.")
        if any(Path(own).is_relative_to(folder.resolve()) for own in ("/tmp/.X11-unix", "/usr", "/run/user")):
            raise BadInput(f"Sharing {folder} would undo the sandbox. Share a folder inside it.")
    return found


def is_container_the_sandbox() -> bool:
    """Our image says so, and the engine's own mark confirms it."""
    return os.environ.get("DEFTLY_CONTAINER") == "1" and any(map(os.path.exists, ("/.dockerenv", "/run/.containerenv")))


def bus_launcher() -> str:
    """Also checks for everything else that a sandbox is made of."""
    if sys.platform != "linux":
        raise SetupError("The sandbox needs Linux. Use the Dockerfile, or --host for your own desktop.")
    needed = ("Xvfb", "openbox", "dbus-daemon", *["bwrap"] * (not is_container_the_sandbox()))
    missing = [name for name in needed if not shutil.which(name, path=PATH)]
    launcher = next(filter(os.path.exists, _BUS_LAUNCHERS), "")
    if missing or not launcher:
        raise SetupError(
            f"The sandbox needs {(missing or ['at-spi2-core'])[0]}. On Debian or Ubuntu: apt install {PACKAGES}"
        )
    return launcher


def refusal(said: str) -> SetupError:
    return SetupError(
        f"Programs can't be isolated here, so none was started ({said.strip() or 'bwrap failed'})."
        " Allow unprivileged user"
        " namespaces (on Ubuntu, give bwrap an AppArmor profile), or use Deftly's Dockerfile."
    )


def bubblewrap(access: Access, info_fd: int) -> list[str]:
    command = [
        str(shutil.which("bwrap", path=PATH)),
        "--unshare-all",
        "--unshare-user",
        "--die-with-parent",
        "--new-session",
    ]
    command += ["--as-pid-1", "--cap-drop", "ALL", "--hostname", "deftly", "--info-fd", str(info_fd)]
    for folder in map(Path, (*SYSTEM, *INSTALLED_STATE)):
        command += (
            ["--symlink", str(folder.readlink()), str(folder)]
            if folder.is_symlink()
            else ["--ro-bind-try", *[str(folder)] * 2]
        )
    for private in _private_settings():
        command += ["--tmpfs", str(private)] if private.is_dir() else ["--ro-bind", "/dev/null", str(private)]
    command += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", "/run", "--tmpfs", "/var/tmp"]
    command += ["--bind", str(access.home), HOME]
    for folder in access.shares:
        command += ["--bind", str(folder), str(folder)]
    if access.network:
        names = Path("/etc/resolv.conf").resolve()
        command += ["--share-net", *["--ro-bind-try", str(names), str(names)] * (not names.is_relative_to("/etc"))]
    here = Path.cwd()
    is_shared = any(here.is_relative_to(folder) for folder in access.shares)
    return [*command, "--remount-ro", "/", "--chdir", str(here) if is_shared else HOME]


def _private_settings() -> Iterator[Path]:
    """What not everyone may read. Root could, even without its capabilities."""
    yield from (
        path for name in SETTINGS_OF_THE_HOST if (path := Path("/etc", name)).exists() and not path.is_symlink()
    )
    for folder, folders, files in os.walk("/etc") if os.geteuid() == 0 else ():
        folders[:] = [name for name in folders if folder != "/etc" or name not in SETTINGS_OF_THE_HOST]
        for name in (*folders, *files):
            if not (path := Path(folder, name)).lstat().st_mode & 0o004:
                folders[:] = [other for other in folders if other != name]
                yield path


def environment(run: str, home: str, display: int) -> dict[str, str]:
    """Settings and caches go to the run's own folder, so that the home holds only what the user would want."""
    folders = {f"XDG_{kind}_HOME": f"{run}/{kind.lower()}" for kind in ("CONFIG", "CACHE", "DATA", "STATE")}
    return folders | {
        **{"PATH": PATH, "HOME": home, "LANG": "C.UTF-8", "DISPLAY": f":{display}", "XAUTHORITY": f"{run}/authority"},
        **{
            "XDG_RUNTIME_DIR": run,
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={run}/session",
            "GSETTINGS_BACKEND": "memory",
        },
        **{
            "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
            "GTK_OVERLAY_SCROLLING": "0",
            "GIO_USE_VFS": "local",
            "QT_HASH_SEED": "0",
        },
        **{"SAL_USE_VCLPLUGIN": "gtk3", "GSK_RENDERER": "cairo", "GTK_USE_PORTAL": "0", "ADW_DISABLE_PORTAL": "1"},
    }
