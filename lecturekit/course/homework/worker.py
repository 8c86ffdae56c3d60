"""Inside the sandbox: a warm Python that forks a copy of itself for each run of a notebook.

The warm process never reads a notebook. It passes each run's socket to the copy, which moves to
new namespaces with an empty /tmp. So one student's run leaves nothing for the next to find.
"""

import ctypes
import gc
import json
import os
import resource
import select
import shutil
import signal
import socket
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from .limits import DISK, MEMORY, PROCESSES, RELAYED
from .remote import Peer
from .shell import Shell, warm_shell

# CLONE_NEWUSER, NEWPID, NEWNS, NEWNET and NEWIPC. Python has os.unshare only from 3.12.
NAMESPACES = 0x10000000 | 0x20000000 | 0x00020000 | 0x40000000 | 0x08000000
NO_SUID_NO_DEVICES = 2 | 4
CAPABILITY_VERSION = 0x20080522


def spawn(task: Callable[[], object]) -> int:
    """Run a task in a forked process, and return its id."""
    if child := os.fork():
        return child
    status = 1
    try:
        task()
        status = 0
    finally:
        os._exit(status)


def isolate() -> None:
    """Enter new namespaces, cover every writable folder with an empty one, and drop privileges."""
    libc = ctypes.CDLL(None, use_errno=True)

    def must(status: int) -> None:
        if status:
            raise OSError(ctypes.get_errno(), "cannot isolate the run")

    user, group = os.getuid(), os.getgid()
    must(libc.unshare(NAMESPACES))
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, text in maps.items():
        Path("/proc/self", name).write_text(text, encoding="ascii")
    options, flags = f"size={DISK},nr_inodes=10000".encode(), ctypes.c_ulong(NO_SUID_NO_DEVICES)
    for folder in (b"/tmp", b"/dev/shm"):
        must(libc.mount(b"tmpfs", folder, b"tmpfs", flags, options))
    must(libc.capset((ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()))


def converse(shell: Shell, connection: socket.socket, folder: str, sandboxed: bool) -> None:
    """Run cells as they arrive, one line of JSON each way."""
    Path(folder).mkdir(exist_ok=True)
    os.chdir(folder)
    sys.path.insert(0, "")
    limits = {resource.RLIMIT_AS: MEMORY, resource.RLIMIT_FSIZE: DISK, resource.RLIMIT_CORE: 0}
    if sandboxed:
        limits[resource.RLIMIT_NPROC] = 2 * PROCESSES
    for kind, limit in limits.items():
        with suppress(ValueError):  # the limit is already lower, or macOS has none
            resource.setrlimit(kind, (limit, limit))
    me = os.getpid()

    def send(line: bytes) -> None:
        if os.getpid() != me:  # the student's code forked, and only one process may reply
            os._exit(0)
        connection.sendall(line)

    peer = Peer(connection.makefile("rb"), send)
    send(b"{}\n")
    for line in peer.lines:
        if line.startswith(RELAYED):  # only a student's process is asked anything between cells
            peer.variables = shell.user_ns
            peer.answer(json.loads(line.removeprefix(RELAYED))[1])
            continue
        source, seconds, fetch = json.loads(line)
        for name in fetch:
            shell.user_ns.pop(name, None)
            with suppress(Exception):  # the check then fails where it uses the name
                shell.user_ns[name] = peer.ask("variable", name)
        send(json.dumps(shell.answer(source, seconds)).encode() + b"\n")


def run(talk: Callable[[], None], control: socket.socket, nested: bool) -> None:
    """Hold one run in a process group of its own, out of reach of the warm process."""
    control.close()
    os.setsid()
    if not nested:
        talk()
        return
    isolate()
    # The first child is the namespace's init, whose end kills whatever the student started.
    os.waitpid(spawn(lambda: os.waitpid(spawn(talk), 0)), 0)


def overgrown() -> bool:
    """Return whether the sandbox's processes are too many, or too large together."""
    pages = []
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            _, resident, shared, *_ = map(int, (path / "statm").read_bytes().split())
            pages.append(resident - shared)
    return len(pages) > PROCESSES or sum(pages) * resource.getpagesize() > 2 * MEMORY


def serve(control: socket.socket) -> None:
    """Start a run for each socket received, and end it at the next byte."""
    sandboxed = os.getpid() == 1
    nested = sandboxed and os.waitpid(spawn(isolate), 0)[1] == 0
    shell = warm_shell()
    gc.freeze()  # or each copy's first collection would copy every page
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    control.sendall(b"N" if nested else b"-")
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        folder = tempfile.mkdtemp()
        with socket.socket(fileno=descriptors[0]) as connection:
            talk = partial(converse, shell, connection, folder, sandboxed)
            child = spawn(partial(run, talk, control, nested))
        while not select.select([control], [], [], 0.1)[0]:
            if sandboxed and overgrown():
                return  # which takes the whole sandbox down
        for kill in (os.kill, os.killpg):
            with suppress(OSError):
                kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        with suppress(ChildProcessError):
            while nested:  # until the run's init has gone, and with it all that the run started
                os.wait()
        shutil.rmtree(folder, ignore_errors=True)
        control.recv(1)


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
    os._exit(0)
