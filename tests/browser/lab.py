"""Real JupyterLab in real Chromium, for the browser tests and the benchmarks."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import nbformat
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

CHROMIUM = os.environ.get("MELSIM_CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none", "kernelShutdown": True},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}
NOTEBOOK = "jupyterapp.shell.currentWidget"

expect.set_options(timeout=30_000)  # for a busy machine; only a failure waits this long


class Lab:
    def __init__(self, browser, url, token, folder):
        self.browser, self.url, self.token, self.folder = browser, url, token, folder

    @contextmanager
    def open(self, name=None, run=True):
        """A page showing a notebook, or whatever `melsim lab` opens. It fails on script errors."""
        context = self.browser.new_context(viewport={"width": 1280, "height": 720})
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda request: self._local(request.url) or faults.append(request.url))
        where = f"lab/workspaces/{secrets.token_hex(4)}/tree/{name}" if name else ""
        page.goto(f"{self.url}/{where}?token={self.token}")
        session = "window.jupyterapp?.shell.currentWidget?.sessionContext"
        page.wait_for_function(f"{session}?.session?.kernel?.status === 'idle'", timeout=60_000)
        if run:
            page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
            errors = page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
            assert "Traceback" not in (text := "".join(errors.all_inner_texts())), text
        try:
            yield page
        finally:
            page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")
            context.close()
        ours = [fault for fault in faults if "blob:" in fault or fault.startswith("http")]
        assert not ours, ours

    @contextmanager
    def running(self, *cells):
        """A page on which these cells have run."""
        name = f"{secrets.token_hex(4)}.ipynb"
        header = "import melsim_core as ms\nfrom melsim_core.ui import *"
        notebook = nbformat.v4.new_notebook(
            cells=[*map(nbformat.v4.new_code_cell, [header, *cells])]
        )
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)
        with self.open(name) as page:
            page.locator(".melsim :is(svg, table):visible").first.wait_for()
            yield page

    @contextmanager
    def with_flags(self, flags):
        """The same server, seen by another browser."""
        browser = launch(self.browser.browser_type, flags)
        yield Lab(browser, self.url, self.token, self.folder)
        browser.close()

    def _local(self, url):
        return url.startswith((self.url, "blob:", "data:"))


@contextmanager
def serve(home, melsim=(sys.executable, "-m", "melsim_core")):
    """Start `melsim lab` on a folder under `home`, with settings of its own, and a browser."""
    for plugin, values in SETTINGS.items():
        path = home / "settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token, url = secrets.token_hex(16), f"http://127.0.0.1:{port}"
    environment = os.environ | {
        "PYTHONHASHSEED": "1",  # sends a slider's value before its range: the harder order
        "JUPYTER_TOKEN": token,
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        "JUPYTER_DATA_DIR": str(home / "jupyter"),
    }
    options = ["--no-browser", f"--port={port}", "--LabApp.expose_app_in_browser=True"]
    options += ["--LabApp.extension_manager=readonly"]
    options += ["--allow-root"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    with (home / "lab.log").open("w") as log:
        command = [*melsim, "lab", str(home / "lessons"), *options]
        server = subprocess.Popen(command, env=environment, cwd=home, stdout=log, stderr=log)
    try:
        _await(server, url, home / "lab.log")
        with sync_playwright() as playwright:
            browser = launch(playwright.chromium)
            yield Lab(browser, url, token, home / "lessons")
            browser.close()
    finally:
        server.terminate()
        server.wait(30)


def launch(chromium, flags=()):
    return chromium.launch(executable_path=CHROMIUM, args=[*QUIET, *flags])


@contextmanager
def from_disk(browser, path):
    """An exported page, with no network. It fails on script errors, or a request for elsewhere."""
    page, faults = browser.new_page(offline=True, viewport={"width": 1280, "height": 720}), []
    own = path.parent.as_uri(), "data:", "blob:"
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    page.goto(path.as_uri())
    try:
        yield page
    finally:
        page.close()
    assert not faults, [fault[:80] + fault[-300:] for fault in faults]


def _await(server, url, log):
    for _ in range(900):
        assert server.poll() is None, log.read_text()
        try:
            return build_opener(ProxyHandler({})).open(f"{url}/api", timeout=5).close()
        except (URLError, TimeoutError):
            time.sleep(0.2)
    raise TimeoutError(log.read_text())


def control(panel, label):
    """The ipywidgets control with this label."""
    return panel.locator(f".widget-inline-hbox:has(> .widget-label:text-is('{label}')):visible")


def slide(panel, label, steps):
    """Move a slider by so many steps, from the keyboard."""
    handle = control(panel, label).locator(".noUi-handle")
    for _ in range(abs(steps)):
        handle.press("ArrowRight" if steps > 0 else "ArrowLeft")


def select(panel, label, choice):
    control(panel, label).locator("select").select_option(label=choice)


def press(panel, name):
    panel.get_by_role("button", name=name, exact=True).click()


def use_theme(page, theme):
    """Switch to "Light" or "Dark". The server remembers it for later pages."""
    name = f"JupyterLab {theme}"
    page.evaluate("theme => jupyterapp.commands.execute('apputils:change-theme', {theme})", name)
    page.locator(f"body[data-jp-theme-name='{name}']").wait_for(state="attached")
    page.locator("#jupyterlab-splash").wait_for(state="detached")


def serious_violations(page, selector):
    """A line for each serious or critical fault that axe-core finds inside these elements."""
    # JupyterLab's body has no height, so axe would take all text for hidden and check no contrast.
    page.evaluate("document.body.style.minHeight = '100vh'")
    results = Axe().run(page, selector, {"resultTypes": ["violations"]}).response
    return {
        f"{rule['id']}: {node['html'][:160]} {node['failureSummary'].splitlines()[1][:200]}"
        for rule in results["violations"]
        for node in rule["nodes"]
        if node["impact"] in ("serious", "critical")
    }
