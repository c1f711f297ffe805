import os
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pytest
from report.examples import AWKWARD_NAMES, result_of, source_of, table_of, warnings_of

from vitalfew.report.write import write_report

MARKUP = """'}"></style><script>console.error("ran")</script>"""
NAMES = [*AWKWARD_NAMES, MARKUP, "long" * 60, *(f"x{number}" for number in range(700))]
PHONE = {"width": 390, "height": 740}
A4 = {"width": 673, "height": 1000}  # within its margins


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
def folder(tmp_path_factory):
    names = NAMES[:9]
    wide = table_of(MARKUP, **{name: [name, 1.5] for name in names})
    sentences = dict.fromkeys(["trust", "next_step", "methods_text", "evidence_meaning"], MARKUP)
    totals = 0.5 / np.arange(1, len(NAMES) + 1) ** 1.5
    gp = result_of(
        NAMES, names, response=MARKUP, kinds=["steps"], totals=totals, tables=[wide], **sentences
    )
    gp.figures[0].data = gp.figures[0].data.head(21)
    other = result_of(NAMES, names[:2], method="cp-bootstrap", response=MARKUP)
    other.findings = warnings_of(any="Folded away.")
    source = source_of(title=MARKUP, description=names, settings={MARKUP: MARKUP}, tables=[wide])
    folder = tmp_path_factory.mktemp("report")
    write_report(folder, source, [gp, other])
    return folder


@pytest.fixture(scope="module")
def report(folder, tmp_path_factory):
    """The page alone, as a colleague would get it."""
    return Path(shutil.copy(folder / "report.html", tmp_path_factory.mktemp("mail")))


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
    page.goto(path.as_uri(), wait_until="load")
    return page, faults


def test_the_report_loads_with_no_error_and_no_request(browser, report):
    page, faults = load(browser, report)
    assert faults == []
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == 2 * [True]
    assert page.locator("script").count() == 1
    assert page.locator("h1").inner_text() == MARKUP
    assert shown_inputs(page) == NAMES


def shown_inputs(page):
    return page.locator("#inputs tbody tr:not([hidden]) td:nth-child(2)").all_text_contents()


def test_any_input_can_be_searched_for_and_has_its_bound(browser, report):
    page, _ = load(browser, report)
    page.get_by_role("searchbox").fill("X699")
    assert shown_inputs(page) == ["x699"]
    assert page.locator("output").inner_text() == "1 of 709 inputs match"
    headings = page.locator("#inputs th").all_text_contents()
    cells = page.locator("#inputs tbody tr:not([hidden]) td").all_text_contents()
    assert cells[headings.index("At most")] == "0.01%"
    page.get_by_role("searchbox").fill("")
    assert len(shown_inputs(page)) == 709


def test_the_inputs_sort_by_number_and_by_name(browser, report):
    page, _ = load(browser, report)
    heading = page.locator("#inputs th")
    heading.get_by_text("Rank").click()
    assert shown_inputs(page) == NAMES[::-1]
    heading.get_by_text("Total").click()
    assert shown_inputs(page)[:20] == NAMES[:20]
    heading.get_by_text("Input").click()
    assert [name for name in shown_inputs(page) if name[0] == "x"] == NAMES[9:]


def test_figures_and_numbers_download_from_the_page_alone(browser, report, folder):
    page, _ = load(browser, report)
    saved = {path.name: path for path in folder.rglob("*")}
    links = page.locator("figure a[download], #inputs a[download]").all()
    assert len(links) == 7
    for link in links:
        with page.expect_download() as download:
            link.click()
        original = saved[download.value.suggested_filename]
        assert download.value.path().read_bytes() == original.read_bytes()


def test_without_scripts_the_page_reads_and_prints_in_full(browser, report):
    page, _ = load(browser, report, java_script_enabled=False)
    assert len(shown_inputs(page)) == 709
    assert page.locator("input").is_hidden()
    assert "Folded away." not in page.locator("main").inner_text()
    page.emulate_media(media="print")
    assert "Folded away." in page.locator("main").inner_text()


@pytest.mark.parametrize(("media", "viewport"), [("screen", PHONE), ("print", A4)])
def test_no_column_is_clipped(browser, report, media, viewport):
    page, _ = load(browser, report, viewport=viewport)
    page.emulate_media(media=media)
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    clipped = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth + 1).length"
    assert page.locator("html, .scroll").evaluate_all(clipped) == 0


def test_the_grid_leads_to_each_response(browser, tmp_path):
    results = [result_of(["parameter", "b"], ["parameter"], response=f"y_{k}") for k in range(11)]
    results.append(result_of(["parameter", "b"], ["b"], response="y_b"))
    write_report(tmp_path, source_of(), results)
    page, faults = load(browser, tmp_path / "report.html", viewport=PHONE)
    answer = page.get_by_text("1 of the 2 inputs matters for y_b: b.")
    assert answer.is_hidden()
    assert page.locator(".shares tbody tr").first.bounding_box()["height"] < 40
    page.locator(".shares").get_by_text("y_b").click()
    assert answer.is_visible()
    assert faults == []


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
