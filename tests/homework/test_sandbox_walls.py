"""What students' code can reach, tried on files and a loopback server of the test's own."""

import socket
from pathlib import Path

import pytest
from classroom import needs_sandbox, sandboxes

from lecturekit.course.homework import HomeworkError, bubblewrap
from lecturekit.course.homework.sandbox import Sandbox
from lecturekit.course.material import notebooks_folder

pytestmark = needs_sandbox
LEAVE_TRACES = """
import numpy, pathlib, subprocess
numpy.trace_left = True
for folder in (".", "/tmp", "/dev/shm"):
    pathlib.Path(folder, "trace").write_text("x")
subprocess.Popen(["sleep", "60"], start_new_session=True)
"""
FIND_TRACES = """
import numpy, pathlib
files = [path for top in ("/tmp", "/dev") for path in pathlib.Path(top).rglob("trace")]
programs = [path.read_text().strip() for path in pathlib.Path("/proc").glob("[0-9]*/comm")]
hasattr(numpy, "trace_left"), files, "sleep" in programs
"""


def outcome(source, box=None):
    with (box or sandboxes().student).run() as run:
        return run.cell(source, 30)


def test_private_files_are_out_of_sight(tmp_path):
    master = notebooks_folder() / "homework/hw1.ipynb"
    paths = [str(path) for path in (tmp_path, Path.home(), master)]
    paths += [f"/python{path}" for path in (tmp_path, master)]
    assert outcome(f"import os; [p for p in {paths} if os.path.exists(p)]").value == "[]"


def test_only_scratch_folders_can_be_written():
    folders = "['/', '/dev', '/usr/lib', sys.prefix, *lecturekit.__path__, '/tmp']"
    source = f"import lecturekit, os, sys; [f for f in {folders} if os.access(f, os.W_OK)]"
    assert outcome(source).value == "['/tmp']"


def test_a_loopback_server_cannot_be_reached():
    with socket.create_server(("127.0.0.1", 0)) as server:
        source = f"import socket; socket.create_connection({server.getsockname()}, 2)"
        assert outcome(source).error.startswith(("OSError", "ConnectionRefusedError"))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_one_run_leaves_nothing_for_the_next():
    assert not outcome(LEAVE_TRACES).failed
    assert outcome(FIND_TRACES).value == "(False, [], False)"


def test_too_many_processes_end_the_run_but_not_the_next():
    crowd = "import subprocess; [subprocess.Popen(['sleep', '9']) for _ in range(70)][0].wait()"
    assert outcome(crowd).stop == "crash"
    assert outcome("1 + 1").value == "2"


def test_without_nested_namespaces_runs_are_still_apart_and_secrets_hidden(monkeypatch):
    monkeypatch.setenv("LECTURER_TOKEN", "made up")
    inside_package = bubblewrap.PACKAGE / "datasets/files"
    box = Sandbox(private=[inside_package])
    box.command.insert(1, "--disable-userns")
    look = f"import os; os.listdir('/python{inside_package}'), os.getenv('LECTURER_TOKEN')"
    try:
        assert outcome(LEAVE_TRACES + look, box).value == "([], None)"
        assert not box.reusable
        assert outcome(FIND_TRACES, box).value == "(False, [], False)"
    finally:
        box.close()


@pytest.mark.parametrize(
    "message",
    [
        "bwrap: setting up uid map: Permission denied",
        "bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted",
    ],
)
def test_apparmors_refusal_gets_its_cure(tmp_path, monkeypatch, message):
    stand_in = tmp_path / "bwrap"
    stand_in.write_text(f"#!/bin/sh\necho '{message}' >&2\nexit 1\n", encoding="utf-8")
    stand_in.chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(HomeworkError, match=r"(?s)AppArmor.*userns.*apparmor_parser") as refusal:
        outcome("1", Sandbox())
    assert str(stand_in.resolve()) in str(refusal.value)
    assert "--no-sandbox" not in str(refusal.value)
