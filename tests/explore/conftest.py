"""One real JupyterLab, started by `famhap lab` on loopback, and one Chromium to drive it."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

PICTURES = Path(__file__).parents[2] / "nbs" / "tutorials" / "images"


class Shown:
    """An explorer, as a user of the browser meets it."""

    def __init__(self, root, folder):
        self.root, self.folder = root, folder
        self.message, self.code = root.locator(".famhap-message"), root.locator(".famhap-code pre")

    def fact(self, name):
        """The cell beside `name` in the numbers under the figure."""
        header = self.root.page.get_by_role("rowheader", name=name, exact=True)
        return self.root.locator(".famhap-numbers tr").filter(has=header).locator("td").first

    def control(self, label):
        name = self.root.page.get_by_text(label, exact=True)
        return self.root.locator(".widget-inline-hbox").filter(has=name)

    def slide(self, label, notches):
        """Move a slider with the arrow keys; to the left if `notches` is negative."""
        for _ in range(abs(notches)):
            self.control(label).locator(".noUi-handle").press("ArrowRight" if notches > 0 else "ArrowLeft")

    def type(self, label, text):
        box = self.control(label).locator("input")
        box.fill(text)
        box.press("Enter")

    def click(self, label):
        self.root.get_by_role("button", name=label).click()

    def upload(self, *paths, box=0):
        with self.root.page.expect_file_chooser() as chooser:
            self.root.locator(".widget-upload").nth(box).click()
        chooser.value.set_files(paths)

    def save(self, label, name):
        """Press a button that saves, and return the file."""
        self.click(label)
        self.root.locator(".famhap-saved").get_by_text(name, exact=True).wait_for()
        return self.folder / name

    def picture(self, name):
        """With FAMHAP_SAVE_PICTURES set, keep a still picture for the tutorial."""
        if os.environ.get("FAMHAP_SAVE_PICTURES"):
            from PIL import Image

            path = PICTURES / f"{name}.png"
            self.root.screenshot(path=path)
            Image.open(path).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("needs Chromium on PATH")
    playwright.expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-background-networking"])


@pytest.fixture(scope="session")
def server(tmp_path_factory, browser):
    """The address of the starter notebook in a running JupyterLab, and the folder that it serves."""
    pytest.importorskip("jupyterlab")
    folder, home = tmp_path_factory.mktemp("lab"), tmp_path_factory.mktemp("jupyter")
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    command = [sys.executable, "-c", "from famhap.cli.main import main; main()", "lab", "--no-browser"]
    command += ["--ip=127.0.0.1", "--port=0", "--allow-root", "--LabApp.expose_app_in_browser=True"]
    # Without these, JupyterLab asks the internet for news and extensions.
    command += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    settings = home / "lab" / "user-settings" / "@jupyterlab" / "apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    with subprocess.Popen(command, cwd=folder, env=os.environ | dict.fromkeys(names, str(home))) as process:
        try:
            deadline = time.monotonic() + 120
            # The server writes this page after its details.
            while not any(home.glob("jpserver-*-open.html")):
                assert process.poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
                time.sleep(0.1)
            details = json.loads(next(home.glob("jpserver-*.json")).read_text())
            yield f"{details['url']}lab/tree/famhap-explorers.ipynb?token={details['token']}", folder
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def lab(browser, server):
    """Run the starter notebook. `lab(title)` is then the explorer with that title."""
    address, folder = server
    page = browser.new_page(viewport={"width": 1250, "height": 1400})
    page.set_default_timeout(120_000)
    page.goto(address)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    page.evaluate("jupyterapp.shell.collapseLeft()")
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")

    def show(title):
        # JupyterLab draws only the cells in view.
        page.evaluate(
            """title => {
                const notebook = jupyterapp.shell.currentWidget.content;
                const sources = notebook.widgets.map(cell => cell.model.sharedModel.source);
                return notebook.scrollToItem(sources.findIndex(text => text.startsWith(title)) + 1, 'start');
            }""",
            f"## {title}",
        )
        root = page.locator(".famhap-explorer").filter(has=page.get_by_role("heading", name=title))
        root.wait_for()
        return Shown(root, folder)

    return show
