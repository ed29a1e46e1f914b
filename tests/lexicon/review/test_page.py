import pytest
from playwright.sync_api import expect

from recon_srl.lexicon import Corrections
from recon_srl.lexicon.corrections.state import CorrectionState


class ReviewPage:
    """Page object for the review that `server` serves."""

    def __init__(self, page, server):
        self.page, self.server = page, server

    @property
    def lexicon(self):
        return self.server.session.snapshot.state.lexicon

    def get_button(self, name):
        """Return the last button named `name` in the open dialog, or else in the page."""
        dialog = self.page.get_by_role("dialog")
        return (dialog if dialog.count() else self.page).get_by_role("button", name=name, exact=True).last

    def open_fragment(self, fragment):
        self.page.goto(f"{self.server.address}#{fragment}")

    def choose_item(self, text):
        self.page.locator("dialog .choice", has_text=text).first.click()

    def submit_name(self, name):
        self.page.locator("form input[required]").fill(name)
        self.page.keyboard.press("Enter")

    def wait_for_edits(self, edit_count):
        expect(self.page.locator(".save-status")).to_contain_text(f"{edit_count or 'No'} edit")

    def get_slot_names(self, verb):
        """Return the slot name of each function of `verb`."""
        labels = self.server.session.snapshot.state.get_all_labels()
        return {
            argument.function: argument.slot_name
            for label in labels
            if label.predicate.lemma == verb
            for argument in label.arguments
        }


@pytest.fixture
def open_page(browser):
    """Return a function that opens a tab. An uncaught exception or a request to another address fails."""
    exceptions, foreign_urls = [], []

    def open_tab(server, fragment="", width=1280):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("pageerror", lambda error: exceptions.append(error))
        page.on(
            "request", lambda event: event.url.startswith(server.address) or foreign_urls.append(event.url)
        )
        review_page = ReviewPage(page, server)
        review_page.open_fragment(fragment)
        return review_page

    with browser.new_context() as context:
        yield open_tab
    assert exceptions == foreign_urls == []


@pytest.fixture
def review(open_page, start_server, initial_state, corrections_path):
    """The page of frame f1. Afterwards, the corrections file must reproduce the session's lexicon."""
    review_page = open_page(start_server(initial_state), "frame=f1")
    yield review_page
    assert initial_state.apply(Corrections.read(corrections_path)).lexicon == review_page.lexicon


def test_rename_undo_and_save(review):
    page = review.page
    review.get_button("Rename").click()
    review.submit_name("  ")
    expect(page.locator("form input:invalid")).to_have_count(1)
    review.submit_name("f2")
    expect(page.locator("form .error")).to_contain_text("is an id")
    review.submit_name("Buying/Renting")
    expect(page.locator("h1")).to_have_text("Buying/Renting")
    expect(review.get_button("Rename")).to_be_focused()
    review.get_button("Rename the slot subject").click()
    review.submit_name("Buyer")
    expect(page.locator("mark[data-slot=Buyer]").first).to_be_visible()
    review.open_fragment("roles")
    review.get_button("Rename the role object").click()
    review.submit_name("Theme")
    review.wait_for_edits(3)
    assert review.lexicon.get_role_name("r2") == "Theme"

    review.open_fragment("history")
    page.reload()
    expect(page.locator(".history li").first).to_contain_text("Renamed the role object to Theme")
    page.keyboard.press("Control+z")
    expect(page.locator(".history li")).to_have_count(2)
    review.get_button("Save model").click()
    expect(page.locator(".save-status")).to_have_text("2 edits saved · model saved")
    [snapshot] = review.server.saved_snapshots
    assert snapshot.state.lexicon["Buying/Renting"].slot("subject").name == "Buyer"
    assert snapshot.state.lexicon.get_role_name("r2") == "object"


def test_rename_role_whose_id_is_the_name_of_another(open_page, start_server, build_lexicon, parse_labels):
    state = CorrectionState.create(*build_lexicon(parse_labels("f1 she|subject|r1 go now|adverb|when")))
    state = state.apply(Corrections.from_json({"role_names": {"Time": "when", "When": "r1"}}))
    review = open_page(start_server(state), "roles")
    review.get_button("Rename the role Time").click()
    review.submit_name("Date")
    review.wait_for_edits(1)
    assert {role.id: role.name for role in review.lexicon.roles} == {"r1": "When", "when": "Date"}


def test_merge_pairs_slots_verb_by_verb(review):
    page = review.page
    review.open_fragment("frame=f7")
    review.get_button("Merge with…").click()
    page.get_by_label("Search frames").fill("buy")
    page.keyboard.press("Enter")
    page.get_by_label("Name of the merged frame").fill("Trading")
    page.get_by_label("Name of the slot subject").fill("Buyer")
    for name in "Buyer", "buyer":
        page.get_by_label("Name of the slot oblique:from").fill(name)
        review.get_button("Merge").click()
        expect(page.locator("dialog .form-actions .error")).to_contain_text(f"Two slots are named {name}")
    page.get_by_label("Name of the slot oblique:from").fill("Seller")
    page.get_by_label("subject of sell goes to").select_option(label="Seller")
    page.get_by_label("oblique:to of sell goes to").select_option(label="Buyer")
    review.get_button("Merge").click()
    expect(page.locator("h1")).to_have_text("Trading")
    assert review.get_slot_names("sell") == {"subject": "Seller", "object": "object", "oblique:to": "Buyer"}
    assert review.get_slot_names("buy").items() >= {"subject": "Buyer", "oblique:from": "Seller"}.items()

    review.get_button("Pair slots…").click()
    page.get_by_label("object of sell goes to").select_option(label="New slot…")
    page.keyboard.type("Stock")
    review.get_button("Apply").click()
    review.wait_for_edits(2)
    assert [review.get_slot_names(verb)["object"] for verb in ("buy", "sell")] == ["object", "Stock"]


def test_split_move_and_divide_verbs(review):
    page = review.page
    review.get_button("Split…").click()
    review.submit_name("Renting")
    expect(page.locator("dialog .error")).to_contain_text("Select at least one")
    for verb in "rent", "lease":
        page.get_by_role("checkbox", name=verb).check()
    review.submit_name("Renting")
    review.wait_for_edits(1)
    assert review.lexicon["Renting"].verbs.keys() == {"rent", "lease"}

    review.get_button(f"Edit purchase in {review.lexicon['f1'].name}").click()
    review.choose_item("Move…")
    review.choose_item("acquire")
    review.wait_for_edits(2)
    assert review.lexicon["f4"].verbs.keys() == {"acquire", "purchase"}

    review.open_fragment("verb=buy")
    review.get_button("Divide by examples…").click()
    for word, mark in ("bread", "New sense"), ("dealer", "Stays"):
        page.locator("dialog .example", has_text=word).get_by_role("button", name=mark).click()
    review.submit_name("Shopping")
    review.wait_for_edits(3)
    expect(page.locator("main section.card", has_text="Shopping").locator(".example")).to_contain_text(
        "bread"
    )
    assert [frame.count for frame in review.lexicon.senses("buy")] == [2, 1]


def test_merge_and_split_slots(review):
    review.get_button("Merge or split the slot oblique:at").click()
    review.choose_item("Merge with…")
    review.page.get_by_role("checkbox", name="oblique:in").check()
    review.submit_name("Location")
    review.wait_for_edits(1)
    assert review.lexicon["f1"].slot("Location").fillers.keys() == {"auction", "town"}
    for slot, term, option, filler in [
        ("Location", "function", "oblique:at", "auction"),
        ("object", "verb", "rent", "flat"),
        ("object", "filler", "bread", "bread"),
    ]:
        review.get_button(f"Merge or split the slot {slot}").click()
        review.choose_item(f"Split by {term}")
        review.page.get_by_role("checkbox", name=option).check()
        review.submit_name(term.title())
        expect(review.page.get_by_role("dialog")).to_have_count(0)
        assert list(review.lexicon["f1"].slot(term.title()).fillers) == [filler]


def test_queue_takes_answers_from_the_keyboard(review):
    page, titles = review.page, review.page.locator(".compared-frame h3")

    def answer_pair(key):
        """Press `key`, wait for another pair, and return the names of the answered pair."""
        expect(titles).to_have_count(2)
        names = titles.all_text_contents()
        page.keyboard.press(key)
        expect(titles).not_to_have_text(names)
        expect(titles).to_have_count(2)
        return names

    review.open_fragment("merges")
    first_names = answer_pair("s")
    answer_pair("u")
    assert answer_pair("n") == first_names
    assert review.lexicon.distinct_pairs == {frozenset(review.lexicon[name].id for name in first_names)}
    page.reload()
    frame_count, merged_names = len(review.lexicon), answer_pair("y")
    assert merged_names != first_names
    assert len(review.lexicon) == frame_count - 1
    answer_pair("u")
    expect(titles).to_have_text(merged_names)
    assert len(review.lexicon) == frame_count


def test_outdated_tab_cannot_edit(review, open_page):
    review.get_button("Rename").click()
    other_tab = open_page(review.server, "frame=f1")
    other_tab.get_button("Rename").click()
    other_tab.submit_name("First")
    other_tab.wait_for_edits(1)
    review.submit_name("Second")
    expect(review.page.locator(".notification")).to_contain_text("Another tab has changed")
    expect(review.page.locator("h1")).to_have_text("First")
    assert review.lexicon["f1"].name == "First"

    review.server.stop_server()
    review.get_button("Undo").click()
    expect(review.page.locator(".save-status")).to_contain_text("The review has stopped")


def test_other_origin_cannot_edit_read_or_frame(browser, start_server, initial_state):
    server = start_server(initial_state)
    script = """async address => {
        const body = JSON.stringify({revision: 0, round: {frames: {Buying: ["f1"]}}});
        await fetch(`${address}edit`, {method: "POST", mode: "no-cors", body}).catch(() => {});
        const frame = Object.assign(document.createElement("iframe"), {src: address});
        await new Promise(onload => document.body.append(Object.assign(frame, {onload})));
        return fetch(address).then(response => response.text(), () => null);
    }"""
    with browser.new_page() as page:
        page.goto(f"http://localhost:{server.port}/")  # another origin on the same server
        assert page.evaluate(script, server.address) is None
        assert "Lexicon review" not in page.frames[1].content()
    assert server.session.revision == 0


def test_text_stays_text_at_phone_width(
    open_page, start_server, edge_case_lexicon_and_labels, edge_case_words
):
    server = start_server(CorrectionState.create(*edge_case_lexicon_and_labels, {}))
    review = open_page(server, "frame=f0", width=360)
    page = review.page
    for name in [*edge_case_words[:2], "__proto__"]:
        review.get_button("Rename").click()
        review.submit_name(name)
        expect(page.locator("h1")).to_have_text(name)
    for fragment, selector in ("history", ".history"), ("merges", ".compared-frame"):
        review.open_fragment(fragment)
        page.wait_for_selector(selector)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.keyboard.press("p")
    assert page.get_by_role("dialog").evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth")
    review.get_button("Merge").click()
    review.wait_for_edits(4)
    page.reload()
    assert page.evaluate("[window.broken, document.images.length]") == [None, 0]
