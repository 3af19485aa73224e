"""The exported app in Chromium, on a second visit.

    uv run python benchmarks/offline.py

It needs `chromium` on the PATH.
"""

import gzip
import shutil
import tarfile
import threading
import time
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from playwright.sync_api import BrowserContext, Page, sync_playwright

from measure import in_turn, report
from yacht_solver import Reporter, Rules
from yacht_web import export_app
from yacht_web.offline.runtime import fetch_runtime

ROUNDS = 5
BARE = """\
import { loadPyodide } from "./pyodide.mjs";
(await loadPyodide()).runPython("1");
postMessage(1);
"""
# From a press to the server's page being on the screen.
TAP = """async (selector) => {
    const [start, busy] = [performance.now(), document.getElementById("busy")];
    document.querySelector(selector).click();
    while (!busy.hidden) await new Promise((done) => setTimeout(done, 1));
    return performance.now() - start;
}"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def seconds_until(context: BrowserContext, url: str, wait: Callable[[Page], object]) -> float:
    with context.new_page() as page:
        start = time.perf_counter()
        page.goto(url, wait_until="commit")
        wait(page)
        return time.perf_counter() - start


def advised(page: Page) -> None:
    page.wait_for_function("() => document.querySelector('.moves')", timeout=200_000, polling=10)


def started_bare(page: Page) -> None:
    page.evaluate(
        "new Promise((done) => (new Worker('bare.js', {type: 'module'}).onmessage = () => done()))"
    )


def taps(page: Page, root: str) -> list[float]:
    """Keeps and rolls in a game with virtual dice, each one saved and advised on."""
    page.goto(f"{root}play")
    page.fill("#name-0", "Ann")
    page.check("#way-virtual")
    page.click("text=Start the game")
    advised(page)
    times = []
    while not page.locator("[data-finished]").count():
        times.append(page.evaluate(TAP, ".move"))
        page.wait_for_timeout(300)
    return times


def measure(context: BrowserContext, host: str) -> None:
    root = f"{host}/app/"
    seconds_until(context, f"{root}?dice=11666", advised)
    first, advice, bare = in_turn(
        ROUNDS,
        partial(
            seconds_until,
            context,
            root,
            lambda page: page.wait_for_selector("#busy", state="hidden"),
        ),
        partial(seconds_until, context, f"{root}?dice=11666", advised),
        partial(seconds_until, context, f"{host}/package/package.json", started_bare),
    )
    report("the first screen, taking taps", f"{first:.2f} s", "")
    report(
        "the first advice", f"{advice:.2f} s", f"{advice / bare:.2f}× bare Pyodide's {bare:.2f} s"
    )

    page = context.new_page()
    times = taps(page, root)
    report("a tap at the table", f"{median(times):.0f} ms", f"{max(times):.0f} ms at worst")
    page.goto(f"{root}?dice=11666")
    advised(page)
    rules = Rules.load().with_settings(["upper_bonus.threshold=60"]).to_toml()
    start = time.perf_counter()
    address = f"{root}?{urlencode({'rules': rules, 'dice': '11666'})}"
    page.evaluate("async (url) => (await import('./static/screen.js')).go(url)", address)
    advised(page)
    memory = page.workers[-1].evaluate("heapBytes()") / 1e6
    report(
        "solving Yahtzee with house rules",
        f"{time.perf_counter() - start:.1f} s",
        f"a heap of {memory:.0f} MB",
    )


def main() -> None:
    with TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        export_app(folder / "app", Rules.load(), False, Reporter())
        files = filter(Path.is_file, (folder / "app").rglob("*"))
        size = sum(len(gzip.compress(path.read_bytes(), 6)) for path in files)
        report("the download, compressed", f"{size / 1e6:.1f} MB", "")
        with tarfile.open(fetch_runtime(Reporter())[0]) as archive:
            archive.extractall(folder, filter="data")
        (folder / "package" / "bare.js").write_text(BARE)

        with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=name)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            measure(browser.new_context(), f"http://127.0.0.1:{server.server_address[1]}")


if __name__ == "__main__":
    main()
