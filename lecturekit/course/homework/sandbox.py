"""Outside the sandbox: starting a worker, and talking to a run that cannot be trusted."""

import base64
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from . import HomeworkError, bubblewrap
from .limits import MESSAGE_BYTES, PICTURE_BYTES, PICTURES, RELAYED, TEXT

GRACE = 2  # seconds for a cell to notice that its time is up, before it is killed
START_SECONDS = 300
STOPS = {
    "time": "ran out of time",
    "stuck": "ran out of time and had to be killed",
    "memory": "ran out of memory",
    "crash": "killed the kernel",
    "skipped": "was skipped, because too many cells had to be stopped",
}


@dataclass(frozen=True)
class Outcome:
    """What a cell did. `stop` is empty or one of STOPS, and `value` is its last expression."""

    text: str = ""
    value: str = ""
    error: str = ""
    stop: str = ""
    pictures: tuple[str, ...] = ()

    @property
    def failed(self) -> bool:
        """Whether the cell did not reach its end."""
        return bool(self.error or self.stop)

    @property
    def fatal(self) -> bool:
        """Whether the run cannot go on after it."""
        return self.stop in ("stuck", "memory", "crash")


class Run:
    """One Python process: a student's notebook, or the judge of it."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.late = False

    @contextmanager
    def within(self, seconds: float, *others: "Run") -> Iterator[None]:
        """Hang up on this run and any others when the time is over."""

        def give_up() -> None:
            self.late = True
            for run in (self, *others):
                with suppress(OSError):
                    run.connection.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(seconds, give_up)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def exchange(self, request: bytes) -> bytes:
        """Return the next line, or nothing if no whole line comes."""
        with suppress(OSError), self.connection.makefile("rb") as replies:
            self.connection.sendall(request)
            if (line := replies.readline(MESSAGE_BYTES)).endswith(b"\n"):
                return line
        return b""

    def cell(self, source: str, seconds: float) -> Outcome:
        """Run a student's cell."""
        with self.within(seconds + GRACE):
            return self._outcome(self.exchange(_request(source, seconds, ())))

    def check(self, source: str, fetch: Sequence[str], student: "Run", seconds: float) -> Outcome:
        """Run the judge's code, passing on what it and the student's process ask each other."""
        with self.within(seconds + GRACE, student):
            line = self.exchange(_request(source, 0, fetch))
            while line.startswith(RELAYED):
                reply = student.exchange(line)
                line = self.exchange(reply) if reply.startswith(RELAYED) else b""
            return self._outcome(line)

    def _outcome(self, line: bytes) -> Outcome:
        """Read a reply. One in any other form than expected counts as a crash."""
        try:
            reply = json.loads(line)
            text, value, error = (
                reply[key][:TEXT].encode(errors="replace").decode()
                for key in ("text", "value", "error")
            )
            pictures = (base64.b64decode(p[:PICTURE_BYTES]) for p in reply["pictures"][:PICTURES])
            stop = reply["stop"] if reply["stop"] in STOPS else ""
            return Outcome(
                text, value, error, stop, tuple(base64.b64encode(p).decode() for p in pictures)
            )
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            return Outcome(stop="stuck" if self.late else "crash")


def _request(source: str, seconds: float, fetch: Sequence[str]) -> bytes:
    return json.dumps([source, seconds, fetch]).encode() + b"\n"


class Sandbox:
    """A warm worker that runs one notebook at a time, and is replaced if it dies."""

    def __init__(
        self, private: Iterable[Path] = (), protected: bool = True, trusted: bool = False
    ) -> None:
        if not hasattr(os, "fork"):
            raise HomeworkError("Grading needs Linux or macOS. On Windows, run it under WSL 2.")
        self.shareable = trusted or not protected
        plain = [sys.executable, *bubblewrap.WORKER]
        self.command = bubblewrap.command(private) if protected else plain
        self.process: subprocess.Popen[bytes] | None = None
        self.closed = False

    def _start(self) -> None:
        if self.closed:
            raise HomeworkError("Grading was stopped.")
        self.control, theirs = socket.socketpair()
        with tempfile.TemporaryFile() as log:
            with theirs:
                self.process = subprocess.Popen(
                    [*self.command, str(theirs.fileno())],
                    pass_fds=[theirs.fileno()],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=log,
                    env=os.environ | bubblewrap.SETTINGS,
                    start_new_session=True,
                )
            ready = self.control.recv(1)
            if not ready:
                self._stop()
                log.seek(0)
                said = log.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise HomeworkError(
                    f"The sandbox did not start ({said}). {bubblewrap.advice(said)}"
                )
        # Where the system forbids nested namespaces, each run gets a whole new sandbox.
        self.reusable = ready == b"N" or self.shareable

    def _stop(self) -> None:
        if process := self.process:
            self.process = None
            with suppress(OSError):
                self.control.shutdown(socket.SHUT_RDWR)  # the worker ends its run, and exits
            with suppress(subprocess.TimeoutExpired):
                process.wait(GRACE)
            process.kill()
            process.wait()
            self.control.close()

    @contextmanager
    def run(self) -> Iterator[Run]:
        """Start a fresh process for one notebook, and end all that it started afterwards."""
        for _ in range(2):
            if not self.process:
                self._start()
            ours, theirs = socket.socketpair()
            with ours:
                with theirs, suppress(OSError):
                    socket.send_fds(self.control, [b"+"], [theirs.fileno()])
                run = Run(ours)
                with run.within(START_SECONDS):
                    started = run.exchange(b"")
                if not started:
                    self._stop()
                    continue
                try:
                    yield run
                finally:
                    with suppress(OSError):
                        self.control.sendall(b"-")
                    if not self.reusable:
                        self._stop()
                return
        raise HomeworkError("The sandbox keeps stopping before it is given any code.")

    def close(self) -> None:
        """End the worker for good."""
        self.closed = True
        self._stop()


class Sandboxes:
    """One sandbox for students' code, and one for the judge, which that code cannot reach."""

    def __init__(self, private: Sequence[Path] = (), protected: bool = True) -> None:
        self.student = Sandbox(private, protected)
        self.judge = Sandbox(private, protected, trusted=True)

    def close(self) -> None:
        """End both workers for good."""
        self.student.close()
        self.judge.close()
