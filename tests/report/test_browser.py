import os
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from typing import get_args

import pytest
from report.examples import AWKWARD_NAMES, result_of, source_of, table_of

from vitalfew.report.write import write_report
from vitalfew.result import FigureKind

MARKUP = '"><script>console.error("ran")</script>'
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs Chromium on PATH")
    api = pytest.importorskip("playwright.sync_api")
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium,
            chromium_sandbox=not as_root,
            # Chromium itself looks up its maker's hosts at every start.
            args=["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    names = [*AWKWARD_NAMES, MARKUP, "long" * 60]
    wide = table_of(MARKUP, **{name: [name, 1.5] for name in names})
    sentences = dict.fromkeys(["trust", "next_step", "methods_text", "evidence_meaning"], MARKUP)
    gp = result_of(
        names, names[::-1], response=MARKUP, kinds=get_args(FigureKind), tables=[wide], **sentences
    )
    other = result_of(names, names[:2], method="cp-bootstrap", response=MARKUP, warnings=[MARKUP])
    source = source_of(title=MARKUP, description=names, settings={MARKUP: MARKUP}, tables=[wide])
    folder = tmp_path_factory.mktemp("report")
    write_report(folder, source, [gp, other])
    return folder / "report.html"


@pytest.fixture
def own_server(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def load(browser, path, **options):
    """The page, and every console error, uncaught exception and request for anything else."""
    page, faults = browser.new_page(**options), []

    def on_console(message):
        if message.type == "error":
            faults.append(f"console: {message.text}")

    def on_request(request):
        if request.url != path.as_uri() and not request.url.startswith("data:"):
            faults.append(f"request: {request.url}")

    page.on("console", on_console)
    page.on("request", on_request)
    page.on("pageerror", lambda error: faults.append(f"exception: {error.message}"))
    page.goto(path.as_uri(), wait_until="networkidle")
    return page, faults


def test_the_report_loads_with_no_error_and_no_request(browser, report):
    page, faults = load(browser, report)
    assert faults == []
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == 6 * [True]
    assert page.locator("script").count() == 0
    assert page.locator("h1").inner_text() == MARKUP
    assert set(AWKWARD_NAMES) < set(page.locator(".ranking td").all_inner_texts())


def test_the_report_fits_a_phone(browser, report):
    page, _ = load(browser, report, viewport=PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_the_check_catches_each_kind_of_fault(browser, own_server, tmp_path):
    (tmp_path / "style.css").write_text("")
    path = tmp_path / "faulty.html"
    path.write_text(
        f'<link rel="stylesheet" href="{own_server}/style.css">'
        '<script>console.error("logged"); throw new Error("thrown")</script>'
    )
    _, faults = load(browser, path)
    assert {f"request: {own_server}/style.css", "console: logged", "exception: thrown"} <= set(
        faults
    )


def test_the_report_blocks_a_request_that_slips_in_and_the_check_sees_it(
    browser, report, own_server, tmp_path
):
    path = tmp_path / "spoilt.html"
    image = f'<img src="{own_server}/a.png">'
    path.write_bytes(report.read_bytes().replace(b"<main>", b"<main>" + image.encode()))
    _, faults = load(browser, path)
    assert any("Content Security Policy" in fault for fault in faults)
