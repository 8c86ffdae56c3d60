"""The system's Firefox, driven by WebDriver BiDi. Playwright drives only a build of its own."""

import json
import shutil
import socket
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import lab
import websocket

PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")
ENTER, LEFT = "\ue006", "\ue012"


class Tab:
    def __init__(self, port):
        self.socket = websocket.create_connection(
            f"ws://127.0.0.1:{port}/session", suppress_origin=True, timeout=lab.PATIENCE / 1000
        )
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.send("browsingContext.activate", context=self.context)
        size = {"width": 1280, "height": 2400}
        self.send("browsingContext.setViewport", context=self.context, viewport=size)

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self.socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        """Return the value of some JavaScript, or None if it fails."""
        source = f"(async () => JSON.stringify(await ({expression})))()"
        target = {"context": self.context}
        reply = self.send("script.evaluate", expression=source, target=target, awaitPromise=True)
        return json.loads(reply.get("result", {}).get("value", "null"))

    def wait(self, expression):
        deadline = time.monotonic() + lab.PATIENCE / 1000
        while not self.evaluate(expression):
            assert time.monotonic() < deadline, expression
            time.sleep(0.1)

    def wait_for_text(self, text):
        self.wait(f"document.body.innerText.includes({json.dumps(text)})")

    def drag(self, selector, right):
        """Press the middle of an element, and move some pixels to the right."""
        box = self.evaluate(f"document.querySelector({selector!r}).getBoundingClientRect()")
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        moves = [{"type": "pointerMove", "x": x + dx, "y": y, "duration": 50} for dx in (0, right)]
        press, lift = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._perform("pointer", [moves[0], press, moves[1], lift])

    def type(self, keys):
        self._perform("key", [{"type": t, "value": k} for k in keys for t in ("keyDown", "keyUp")])

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])


@contextmanager
def tab():
    """Yield a tab in a new Firefox."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        socket.socket() as shut,
    ):
        # Firefox's own requests to other hosts go to this port, which takes no connection.
        shut.bind(("127.0.0.1", 0))
        proxy = {"type": 1, "socks": "127.0.0.1", "socks_port": shut.getsockname()[1]}
        lines = (f'user_pref("network.proxy.{k}", {json.dumps(v)});\n' for k, v in proxy.items())
        Path(profile, "user.js").write_text("".join(lines), encoding="utf-8")
        port = lab.free_port()
        arguments = ["--headless", "--profile", profile, f"--remote-debugging-port={port}"]
        with lab.running([PROGRAM, *arguments], port, Path(profile, "log")):
            yield Tab(port)
