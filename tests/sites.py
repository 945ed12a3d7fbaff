"""Builds a site, serves it on loopback, and uses it as a learner would."""

import contextlib
import gzip
import shutil
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.helpers import FULL_SYSTEM, kata

RELEASED = Path(__file__).parent / "released/2.0.0/site"
"""What a site of 2.0.0 stored in its folder and in a browser."""
PATIENCE = 120_000
"""In ms. Nothing takes this long, unless the machine is very busy."""


def build(folder, *options, **settings):
    done = kata("site", "--out", folder, *options, **settings)
    assert done.returncode == 0, done.stderr
    return folder


def contents(site):
    """Every file of a site by its name, and those inside its zips. The .zst holds no code of ours."""
    files = {file.name: file.read_bytes() for file in site.rglob("*") if file.is_file()}
    for archive in site.rglob("*.zip"):
        with zipfile.ZipFile(archive) as zipped:
            files |= {name: zipped.read(name) for name in zipped.namelist()}
    return files


def gzipped_mb(files):
    """What a host that compresses would send."""
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) / 1e6


class Handler(SimpleHTTPRequestHandler):
    def copyfile(self, source, output):
        self.server.before_sending(Path(source.name))
        super().copyfile(source, output)

    def log_message(self, *_):
        pass

    def handle(self):
        with contextlib.suppress(ConnectionError):  # a tab may close in mid-download
            super().handle()


@contextlib.contextmanager
def serving(folder, before_sending=lambda file: None):
    """Gives the folder's address, which is a sub-path, as on GitHub Pages."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder.parent))
    server.before_sending = before_sending
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}/{quote(folder.name)}/"
    finally:
        server.shutdown()
        server.server_close()


@contextlib.contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    assert shutil.which("chromium"), "there is no chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


class Learner:
    def __init__(self, page, address):
        self.page, self.address = page, address
        page.set_default_timeout(PATIENCE)
        self.editor = page.get_by_role("textbox", name="Code")
        self.verdict = page.get_by_role("status")
        self.notice = page.locator("#notices")

    def open(self, name, panel=""):
        self.page.goto(f"{self.address}index.html#/{name}/{panel}")
        self.page.locator(f"#link-{name}[aria-current=page]").wait_for(state="attached")
        return self

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def write(self, code):
        self.editor.focus()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)

    def start_check(self, code=None):
        if code is not None:
            self.write(code)
        self.page.keyboard.press("Control+Enter")

    def outcome(self):
        """The verdict's text, once any search for the line has ended too."""
        self.page.locator("#outcome:is([data-stage=done], [data-stage=failed])").wait_for()
        return self.verdict.inner_text()

    def check(self, code=None):
        self.start_check(code)
        return self.outcome()

    def load(self, file):
        """What the page says of it."""
        with self.page.expect_file_chooser() as chooser:
            self.press("Load")
        self.page.evaluate("document.getElementById('notices').replaceChildren()")
        chooser.value.set_files(file)
        self.notice.locator(".notice").filter(has_not_text="Reading '").wait_for()
        return self.notice.inner_text()

    def download(self, file):
        with self.page.expect_download() as download:
            self.press("Download")
        download.value.save_as(file)
        return file

    def shows(self, text, within=None):
        (within or self.page).get_by_text(text).filter(visible=True).first.wait_for()

    def has_standing(self, name, standing):
        self.page.locator(f"#link-{name}[data-standing={standing}]").wait_for(state="attached")


@contextlib.contextmanager
def profile(browser, **settings):
    """A browser's storage, with any number of tabs. None of them may raise an error."""
    faults = []
    with browser.new_context(**{"viewport": {"width": 1280, "height": 800}, **settings}) as context:
        context.on("weberror", lambda fault: faults.append(fault.error))
        yield context
    assert faults == [], faults


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """The whole kata, built once for all modules. Without a browser it is not built."""
    if not shutil.which("npm") and not FULL_SYSTEM:
        pytest.skip("there is no npm on the PATH")
    folder = tmp_path_factory.getbasetemp() / "kata site"
    return folder if (folder / "index.html").exists() else build(folder)


@pytest.fixture(scope="module")
def address(site):
    with serving(site) as address:
        yield address
