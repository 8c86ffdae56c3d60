"""The command that starts a worker where it sees Python, its packages and nothing else."""

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from ..material import notebooks_folder
from . import HomeworkError
from .limits import DISK

PACKAGE = Path(__file__).resolve().parents[2]
WORKER = ["-P", "-m", f"{__package__}.worker"]
SETTINGS = {
    "MALLOC_ARENA_MAX": "2",  # or each thread reserves a share of the memory limit
    "MPLBACKEND": "agg",
    "NBGRADER_EXECUTION": "autograde",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONUTF8": "1",
}
SYSTEM = [
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib"),
    *("/usr/share/zoneinfo", "/etc/alternatives", "/etc/ld.so.cache"),
]
ADVICE = (
    "Students' code is run only under bubblewrap, 0.7 or later, on Linux with user namespaces "
    "allowed (apt install bubblewrap, or conda-forge's bubblewrap). To run it unprotected, with "
    "all your own access to files and the network, pass --no-sandbox."
)
APPARMOR_MESSAGES = ("setting up uid map: Permission denied", "loopback: Failed RTM_NEW")
APPARMOR_CURE = """\
AppArmor does this on Ubuntu 23.10 and later. To let bubblewrap alone make its namespaces, run once:

sudo tee /etc/apparmor.d/lecturekit-bwrap <<'END'
abi <abi/4.0>,
profile lecturekit-bwrap "{}" flags=(unconfined) {{
  userns,
}}
END
sudo apparmor_parser --replace /etc/apparmor.d/lecturekit-bwrap"""


def advice(said: str) -> str:
    """Return what to do about the message with which the sandbox failed to start."""
    if any(message in said for message in APPARMOR_MESSAGES):
        return APPARMOR_CURE.format(Path(shutil.which("bwrap") or "/usr/bin/bwrap").resolve())
    return ADVICE


def _inside(path: Path) -> str:
    """Return where a part of Python appears, so that no folder above it need exist."""
    return f"/python{path}"


def command(private: Iterable[Path]) -> list[str]:
    """Return the command line. The private paths stay hidden even if they lie inside Python."""
    program = shutil.which("bwrap")
    if not program:
        raise HomeworkError(f"There is no sandbox: bwrap was not found. {ADVICE}")
    python, base = Path(sys.executable).resolve(), Path(sys.base_prefix).resolve()
    libraries = [base / "lib", base / "lib64"]
    # An editable install puts a whole checkout on the path. Only the package itself is shown.
    found = [Path(entry).resolve() for entry in sys.path]
    sites = [path for path in found if path.name in ("site-packages", "dist-packages")]
    shown = [(Path(path), path) for path in SYSTEM]
    shown += [(path, _inside(path)) for path in (python, *libraries, *sites, PACKAGE)]

    words = [program, "--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000"]
    words += ["--cap-drop", "ALL", "--as-pid-1", "--die-with-parent", "--new-session"]
    for outside, inside in shown:
        words += ["--ro-bind-try", str(outside), inside]
    masters = notebooks_folder() / "homework"
    for place, is_folder in _covers(shown, [*private, masters, Path.home()]).items():
        empty = ["--tmpfs", place, "--remount-ro"] if is_folder else ["--ro-bind", os.devnull]
        words += [*empty, place]
    words += ["--proc", "/proc", "--dev", "/dev"]
    for folder in ("/tmp", "/dev/shm"):
        words += ["--size", str(DISK), "--tmpfs", folder]
    words += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/", "--clearenv"]
    settings = {
        **SETTINGS,
        "HOME": "/tmp",
        "PATH": f"{_inside(python.parent)}:/usr/bin:/bin",
        "PYTHONHOME": _inside(base),
        "PYTHONPATH": ":".join(map(_inside, [*sites, PACKAGE.parent])),
        "LD_LIBRARY_PATH": ":".join(map(_inside, libraries)),
    }
    for name, value in settings.items():
        words += ["--setenv", name, value]
    return [*words, _inside(python), *WORKER]


def _covers(shown: list[tuple[Path, str]], private: list[Path]) -> dict[str, bool]:
    """Return each place where a private path would appear, and whether it is a folder."""
    paths = {path.resolve() for path in private if path.exists()}
    places = {
        Path(inside, path.relative_to(outside.resolve())): path.is_dir()
        for outside, inside in shown
        for path in paths
        if path.is_relative_to(outside.resolve())
    }
    return {
        str(place): is_folder
        for place, is_folder in places.items()
        if not any(parent in places for parent in place.parents)
    }
