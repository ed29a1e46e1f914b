"""The time of each kind of edit in `recon-srl review`, from the click to the rendered page, in Chromium.

Usage: python benchmarks/review.py MODEL

The edits use the model's most frequent frames, which cost the most. CPU time is read from Linux's /proc.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from measurement import COMMAND
from playwright.sync_api import Page, sync_playwright
from tables import print_table

FRAME_COUNT = 5
# Resolves after the first paint that shows the next revision, and the next suggestion if the queue is open.
CLICK_SCRIPT = """async button => {
    const [startTime, { revision }] = [performance.now(), reviewStatus];
    button.click();
    while (reviewStatus.revision === revision || document.querySelector(".queue:not(:has(.answers))")) {
        const message = document.querySelector("p.error:not(:empty)")?.textContent;
        if (message) throw new Error(message);
        await new Promise(requestAnimationFrame);
    }
    await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
    return (performance.now() - startTime) / 1000;
}"""


class EditTimer:
    """Edits in `page`, and their wall and CPU seconds in `timings`. `process_id` is that of the server."""

    def __init__(self, page: Page, process_id: int) -> None:
        self.page, self.process_id = page, process_id
        self.timings: dict[str, list[tuple[float, float]]] = defaultdict(list)
        self.browser_session = page.context.browser.new_browser_cdp_session()

    def read_cpu_seconds(self) -> float:
        """Return the user and system time of the server and of all of the browser's processes."""
        fields = Path(f"/proc/{self.process_id}/stat").read_text().rpartition(")")[2].split()
        server_seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        processes = self.browser_session.send("SystemInfo.getProcessInfo")["processInfo"]
        return server_seconds + sum(process["cpuTime"] for process in processes)

    @contextmanager
    def measure_stage(self, name: str) -> Iterator[None]:
        """Record the duration of the block as `name`."""
        start_time, start_cpu_seconds = time.perf_counter(), self.read_cpu_seconds()
        yield
        self.timings[name].append(
            (time.perf_counter() - start_time, self.read_cpu_seconds() - start_cpu_seconds)
        )

    def measure_click(self, name: str, selector: str = "form .primary") -> None:
        """Click the button `selector`, and record the duration of its edit as `name`."""
        button = self.page.wait_for_selector(selector)
        start_cpu_seconds = self.read_cpu_seconds()
        seconds = button.evaluate(CLICK_SCRIPT)
        self.timings[name].append((seconds, self.read_cpu_seconds() - start_cpu_seconds))

    def prepare_edit(self, name: str, *selectors: str) -> None:
        """Click each of `selectors`, and enter `name` in the form that they open."""
        for selector in selectors:
            self.page.click(selector)
        self.page.locator("form.edit-form input[type=text]").first.fill(name)

    def measure_frame_edits(self, frame_index: int) -> None:
        """Make and undo each kind of edit on the frame at `frame_index`."""
        verb_menu, slot_menu = ".sense-chip button", "[aria-label^='Merge or split']"
        edits = {
            "rename a frame": ["text='Rename'"],
            "rename a slot": ["[aria-label^='Rename the slot']"],
            "merge two frames": ["text=Merge with…", ".choice", "dialog h3"],
            "split a frame": ["text=Split…", "[type=checkbox]"],
            "merge two slots": [slot_menu, ".choice", "[type=checkbox]"],
            "split a slot": [slot_menu, "text=Split by filler…", "[type=checkbox]"],
            "divide a sense": [verb_menu, "text=Divide by examples…", "button:text-is('New sense')"],
        }
        for name, selectors in edits.items():
            self.show_frame(frame_index)
            self.prepare_edit("Benchmark", *selectors)
            self.measure_click(name)
            self.measure_click("undo", "header >> text=Undo")
        self.show_frame(frame_index)
        for selector in verb_menu, "text=Move…":
            self.page.click(selector)
        self.measure_click("move a verb", ".choice")

    def show_frame(self, frame_index: int) -> None:
        """Open the page of the frame at `frame_index`."""
        self.page.evaluate("index => { location.hash = `frame=${data.frames[index].id}`; }", frame_index)

    def measure_edits(self) -> None:
        """Measure the edits of frames and roles, the answers in the queue, and edits during a save."""
        for frame_index in range(FRAME_COUNT):
            self.measure_frame_edits(frame_index)
            self.page.click("nav >> text=Roles")
            self.prepare_edit(f"Role{frame_index}", "[aria-label^='Rename the role']")
            self.measure_click("name a role")
        self.page.click("nav >> text=Merges")
        for _ in range(2 * FRAME_COUNT):
            self.measure_click("answer yes, and rank again", "[aria-keyshortcuts=y]")
            self.measure_click("answer no, and rank again", "[aria-keyshortcuts=n]")
        self.page.click("text=Save model")
        for _ in range(FRAME_COUNT):
            self.measure_click("answer yes during a save", "[aria-keyshortcuts=y]")
        self.page.wait_for_selector("text=model not saved yet", timeout=0)


def main() -> None:
    """Review the model in `sys.argv` into a temporary directory, and print the timings."""
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page()
        command = [COMMAND, "review", sys.argv[1], "--out", directory, "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            timer = EditTimer(page, process.pid)
            try:
                with timer.measure_stage("start"):
                    address = process.stdout.readline().strip()
                with timer.measure_stage("load the page"):
                    page.goto(address)
                timer.measure_edits()
            finally:
                process.kill()
    rows = []
    for name, timings in timer.timings.items():
        seconds, cpu_seconds = zip(*timings, strict=True)
        figures = statistics.median(seconds), max(seconds), max(cpu_seconds)
        rows.append([name, str(len(timings)), *(f"{figure:.2f} s" for figure in figures)])
    print_table(["action", "runs", "median", "slowest", "most CPU time"], rows)


if __name__ == "__main__":
    main()
