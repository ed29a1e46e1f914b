import pytest

from recon_srl.lexicon import write_report

NAVIGATE_SCRIPT = """parameters => new Promise(resolve => {
    const fragment = "#" + new URLSearchParams(parameters);
    addEventListener("hashchange", () => resolve(), {once: true});
    if ((location.hash || "#") === fragment) resolve(); else location.hash = fragment;
})"""


class ReportPage:
    """Page object for the report. Each action returns after the next frame is rendered."""

    def __init__(self, page):
        self.page = page

    def _wait_for_render(self):
        self.page.evaluate("new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)))")

    def evaluate_script(self, script, argument=None):
        result = self.page.evaluate(script, argument)
        self._wait_for_render()
        return result

    def navigate_to(self, **parameters):
        self.evaluate_script(NAVIGATE_SCRIPT, parameters)

    def get_texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def click_element(self, selector):
        self.page.locator(selector).click()
        self._wait_for_render()

    def go_back(self):
        self.evaluate_script("new Promise(resolve => { onpopstate = () => resolve(); history.back(); })")

    def press_keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self._wait_for_render()


@pytest.fixture(scope="module")
def shared_page(browser):
    """One page for all tests of a module, because a new page starts a renderer process."""
    with browser.new_page(has_touch=True, permissions=["clipboard-read", "clipboard-write"]) as page:
        yield page


@pytest.fixture
def browser_page(shared_page):
    """A page that fails the test on any uncaught exception, console message or network request."""
    exceptions, console_messages, request_urls = [], [], []
    listeners = {
        "pageerror": lambda error: exceptions.append(error),
        "console": lambda message: console_messages.append(message.text),
        "request": lambda request: request_urls.append(request.url),
    }
    for event, listener in listeners.items():
        shared_page.on(event, listener)
    yield shared_page
    for event, listener in listeners.items():
        shared_page.remove_listener(event, listener)
    assert not exceptions
    assert not console_messages
    assert all(url.startswith(("file:", "data:")) for url in request_urls)


@pytest.fixture
def open_html(browser_page, tmp_path_factory):
    """Return a function that opens HTML text from a file and returns its `ReportPage`."""

    def write_and_open(text, width=1280):
        path = tmp_path_factory.mktemp("page") / "report.html"
        path.write_text(text, "utf-8")
        browser_page.set_viewport_size({"width": width, "height": 800})
        browser_page.goto(path.as_uri())
        return ReportPage(browser_page)

    return write_and_open


@pytest.fixture
def open_report(open_html, tmp_path):
    """Return a function that writes the report of a (lexicon, labels) pair and returns its `ReportPage`."""

    def write_and_open(model, *, width=1280, **options):
        write_report(tmp_path / "report.html", *model, **options)
        return open_html((tmp_path / "report.html").read_text("utf-8"), width)

    return write_and_open


@pytest.fixture(scope="session")
def large_lexicon_and_labels(build_lexicon, parse_labels):
    """A lexicon of 40 frames with a crowded map, in which f1 has two verbs with 40 examples each."""
    lines = [f"f1 {verb} town{index}|object|r1" for verb in ("go", "walk") for index in range(40)]
    lines += [
        f"f{index} agent{index % 5}|subject|r2 predicate{index} item{index % 7}|object|r1"
        for index in range(2, 41)
    ]
    return build_lexicon(parse_labels("\n".join(lines)))
