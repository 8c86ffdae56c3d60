"""A real Jupyter server on 127.0.0.1, and Chromium to use it as a reader would."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE = 60_000  # milliseconds; generous, because no test here is about speed
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(arguments, port, folder, settings=None):
    """Run a Python module that listens on the port, with none of the user's Jupyter settings."""
    with tempfile.TemporaryDirectory() as home:
        names = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
        environment = os.environ | {name: str(Path(home, name)) for name in names}
        for name, text in (settings or {}).items():
            file = Path(home, "JUPYTER_CONFIG_DIR/lab/user-settings", f"{name}.jupyterlab-settings")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8")
        command = [sys.executable, "-m", *arguments]
        with running(command, port, Path(home, "log"), cwd=folder, env=environment):
            yield


@contextmanager
def running(command, port, log, **options):
    """Start a program, wait until it listens on the port, and end it after the block."""
    with log.open("w", encoding="utf-8") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, **options)
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while not _listening(port):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield
    finally:
        process.terminate()
        process.wait()


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def jupyterlab(folder, *more, app="jupyterlab"):
    """Serve a folder, and yield a function from a notebook's name to its address."""
    port, token = free_port(), secrets.token_hex()
    arguments = [
        *(app, "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"),
        f"--IdentityProvider.token={token}",
        "--LabApp.expose_app_in_browser=True",
        "--JupyterNotebookApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
        "--LabApp.news_url=",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        *more,
    ]
    settings = {"@jupyterlab/apputils-extension/notification": '{"fetchNews": "false"}'}
    with serve(arguments, port, folder, settings):
        route = "lab/tree" if app == "jupyterlab" else "notebooks"
        yield lambda name: f"http://127.0.0.1:{port}/{route}/{name}?token={token}&reset"


@contextmanager
def chromium(width=1280, height=720, density=1, touch=False):
    """Yield a page in a new browser."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page = browser.new_page(
            viewport={"width": width, "height": height},
            device_scale_factor=density,
            has_touch=touch,
        )
        page.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        yield page
        browser.close()


def command(page, name, arguments=None):
    """Run one of JupyterLab's commands, as its menus do, and wait for it to finish."""
    script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
    page.evaluate(script, [name, arguments or {}])


def open_notebook(page, address):
    page.goto(address)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )


def stop_kernel(page):
    """Save the notebook and stop its kernel, as at the end of a day."""
    command(page, "docmanager:save")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")


def execute(page, code, wait=True):
    """Run code as a cell would. Return what it prints: all of it, or else the first words."""
    script = """async ([code, wait]) => {
        const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
        const future = kernel.requestExecute({ code });
        let printed = "";
        const heard = new Promise((resolve) => {
            future.onIOPub = ({ content }) => content.text && resolve(printed += content.text);
        });
        await (wait ? future.done : heard);
        return printed.trim();
    }"""
    return page.evaluate(script, [code, wait])


def run_all(page):
    command(page, "notebook:run-all-cells")
    expect(page.locator(".lk-live .lk-picture").first).to_be_attached()


def drag(page, slider, fraction):
    """Press the middle of a slider with the mouse, and drag to a fraction of its track."""
    place = None
    while place != slider.bounding_box():  # the page shifts as widgets replace their stored forms
        slider.hover()
        place = slider.bounding_box()
        page.wait_for_timeout(300)
    page.mouse.down()
    track = slider.bounding_box()
    page.mouse.move(track["x"] + fraction * track["width"], track["y"] + 9, steps=5)
    page.mouse.up()
