import json
from dataclasses import replace

import pytest
from lxml import html

from recon_srl.lexicon import write_report
from recon_srl.lexicon.report import data as report
from recon_srl.lexicon.report.page import render_page

EVALUATION = {
    "predicates": 15,
    "arguments": 31,
    "baseline": {"roles_per_verb": [80, 70, 74.67], "frames_bcubed": [90, 50, 64.29]},
    "system": {"roles_per_verb": [90, 70, 78.75], "frames_bcubed": [60, 60, 60]},
    "clusters": {source: {"roles": 7, "frames": 6} for source in ("gold", "baseline", "system")},
    "role_contents": {"r1": {"A1": 1, "<i>A0</i>": 9}},
    "cautions": ["A <b>small</b> corpus."],
    "identification": [91, 92, 91.5],
}


def test_write_report_limits_examples_to_byte_budget(sample_lexicon_and_labels, tmp_path, monkeypatch):
    def get_example_counts():
        write_report(tmp_path / "report.html", *sample_lexicon_and_labels)
        data = json.loads(html.parse(tmp_path / "report.html").getroot().get_element_by_id("data").text)
        return [len(sense["examples"]) for frame in data["frames"] for sense in frame["senses"]]

    assert sum(get_example_counts()) == 14
    monkeypatch.setattr(report, "MAX_PAGE_BYTES", 1)
    monkeypatch.setattr(report, "MIN_EXAMPLE_BYTES", 1)
    assert get_example_counts() == [1] * 11


def test_frame_page_shows_slots_and_filters_examples(open_report, sample_lexicon_and_labels):
    page = open_report(sample_lexicon_and_labels)
    page.navigate_to(frame="f1")
    assert page.get_texts("h1") == ["buy/lease/purchase"]
    assert page.get_texts(".slots .tag")[:3] == ["subject", "object", "oblique:from"]
    assert page.get_texts(".pattern")[0] == "subjectVobject"
    assert page.get_texts("aside a")[0] == "manage/run"
    assert len(page.get_texts(".sentence")) == 6
    page.click_element(".filler-button:has-text('bread')")
    assert page.get_texts(".sentence") == ["we buy bread town ."]
    assert page.get_texts("mark.c1[data-slot=object]") == ["bread"]
    assert "filler=bread" in page.evaluate_script("location.hash")


def test_verb_page_lists_senses(open_report, sample_lexicon_and_labels):
    page = open_report(sample_lexicon_and_labels)
    page.navigate_to(verb="run")
    assert page.get_texts("h2") == ["Sense 1: manage/run", "Sense 2: walk/run", "Sense 3: run/engine"]


def test_search_supports_keyboard_and_history(open_report, sample_lexicon_and_labels):
    page = open_report(sample_lexicon_and_labels)
    page.press_keys("/", *"Car")
    assert page.get_texts(".chip bdi") == ["car"] and page.get_texts("h3") == ["buy/lease/purchase"]
    page.press_keys("Enter")
    assert page.get_texts("h1") == ["car"] and len(page.get_texts(".sentence")) == 2
    page.go_back()
    assert page.evaluate_script("document.getElementById('query').value") == "Car"


def test_map_supports_keyboard_navigation(open_report, sample_lexicon_and_labels):
    page = open_report(sample_lexicon_and_labels)
    assert len(page.get_texts(".map circle")) == 6
    page.evaluate_script("document.querySelector('.map a').focus()")
    assert page.get_texts(".tooltip h3") == ["buy/lease/purchase"]
    page.press_keys("ArrowLeft" if sample_lexicon_and_labels[0][0].position[0] > 0.5 else "ArrowRight")
    [name] = page.get_texts(".tooltip h3")
    page.press_keys("Enter")
    assert page.get_texts("h1") == [name] != ["buy/lease/purchase"]


def test_show_more_button_extends_list(open_report, build_lexicon, parse_labels):
    page = open_report(
        build_lexicon(parse_labels("\n".join(f"f1 go place{index}|object|r1" for index in range(30))))
    )
    page.navigate_to(frame="f1")
    assert len(page.get_texts(".sentence")) == 12
    page.click_element(".show-more:not([hidden])")
    assert len(page.get_texts(".sentence")) == 30 and not page.get_texts(".show-more:not([hidden])")


def test_scores_page_shows_evaluation(open_report, sample_lexicon_and_labels):
    page = open_report(sample_lexicon_and_labels, evaluation=EVALUATION)
    page.navigate_to(scores="")
    assert page.get_texts(".scores .tag") == ["+4.1", "\N{MINUS SIGN}4.3"]
    assert page.get_texts(".role-composition li")[0] == "<i>A0</i> 90%"
    assert page.get_texts(".caution") == EVALUATION["cautions"] and "91.5" in page.get_texts("td")


def test_scores_page_fits_phone_width(open_report, sample_lexicon_and_labels):
    page = open_report(sample_lexicon_and_labels, evaluation=EVALUATION, width=320)
    page.navigate_to(scores="")
    assert page.evaluate_script(
        """[...document.querySelectorAll("html, .scroll-container, .stacked-bar")]
            .every(element => element.scrollWidth <= element.clientWidth)"""
    )
    baseline_cell = page.page.locator("[data-heading='Baseline F1']").first
    assert baseline_cell.is_visible() and baseline_cell.text_content() == "74.7"


def test_theme_button_changes_background_and_survives_reload(open_report, sample_lexicon_and_labels):
    page = open_report(sample_lexicon_and_labels)
    background_expression = "getComputedStyle(document.body).backgroundColor"
    initial_background = page.evaluate_script(background_expression)
    page.click_element("#theme")
    new_background = page.evaluate_script(background_expression)
    assert new_background != initial_background
    page.page.reload()
    assert page.evaluate_script(background_expression) == new_background


def test_report_escapes_edge_case_words_and_fits_narrow_viewport(
    open_report, edge_case_lexicon_and_labels, edge_case_words
):
    page = open_report(
        edge_case_lexicon_and_labels, title=edge_case_words[0], evaluation=EVALUATION, width=360
    )
    assert page.get_texts("h1") == [edge_case_words[0]]
    is_page_intact = """!window.broken && !document.querySelector("img")
        && document.documentElement.scrollWidth <= innerWidth"""
    routes = [{kind: ""} for kind in ("frames", "verbs", "roles", "scores", "constructor")]
    routes += [{"role": role} for role in ("r1", "r2", "__proto__")]
    routes += [{"frame": frame.id} for frame in edge_case_lexicon_and_labels[0]]
    routes += [{kind: word} for kind in ("filler", "search", "frame") for word in edge_case_words[::7]]
    for route in routes:
        page.navigate_to(**route)
        assert page.evaluate_script(is_page_intact), route
    for word in edge_case_words:
        page.navigate_to(verb=word)
        assert page.get_texts("h1, .sentence b, mark") == [word] * 4 and page.evaluate_script(is_page_intact)
    page.navigate_to(verb="كتب")
    assert page.evaluate_script("getComputedStyle(document.querySelector('.sentence')).direction") == "rtl"


def test_overview_shows_zero_counts_for_empty_lexicon(open_report, build_lexicon):
    assert open_report(build_lexicon([])).get_texts(".summary-counts b") == ["0"] * 4


def test_report_distinguishes_nouns_from_verbs(open_report, build_lexicon, parse_labels):
    page = open_report(build_lexicon(parse_labels("f1 it|subject|r1 bid\nf1 its|subject|r1 bid.n")))
    page.navigate_to(frame="f1")
    assert page.get_texts("a.chip bdi") == ["bid", "bid.n"]
    assert "2 predicates" in page.get_texts("main")[0]
    page.navigate_to(verb="bid.n")
    assert page.get_texts("main")[0].startswith("Nounbid.n")
    assert page.get_texts(".sentence") == ["its bid.n ."]


def test_slot_share_counts_each_use_once(open_report, build_lexicon, parse_labels):
    lines = "f1 go now|adverb|r1 fast|adverb|r1 home|oblique:to|r1\nf1 go\nf1 walk far|adverb|r1\nf1 walk"
    lexicon, labels = build_lexicon(parse_labels(lines))
    page = open_report((lexicon, labels))
    page.navigate_to(frame="f1")
    assert page.get_texts(".slots td[title='2 of 4 uses']") == ["50%"]
    page.navigate_to(verb="go")
    assert page.get_texts(".slots td")[1:3] == ["50%", "adverb\xa067%, oblique:to\xa033%"]
    assert html.fromstring(lexicon["go"]._repr_html_()).xpath("//th/text()")[1] == "Arguments"


def test_slot_and_filler_buttons_keep_verb_filter(open_report, sample_lexicon_and_labels):
    page = open_report(sample_lexicon_and_labels)
    page.navigate_to(frame="f1", verb="rent")
    page.click_element("button.tag:text-is('object'), button.tag:has(:text-is('object'))")
    assert page.get_texts(".sentence") == ["she rent flat ."]
    page.click_element(".filler-button:has-text('she')")
    assert page.get_texts(".sentence") == ["she rent flat ."]


def test_role_page_shows_examples_and_frames(open_report, sample_lexicon_and_labels):
    page = open_report(sample_lexicon_and_labels)
    page.navigate_to(roles="")
    page.click_element("a[href='#role=r3']")
    assert "3 arguments · 2 frames · r3" in page.get_texts(".heading p")
    assert sorted(page.get_texts("mark:not(.dimmed)")) == ["dealer", "home", "park"]
    assert page.get_texts("aside a") == ["walk/run", "buy/lease/purchase"]
    page.click_element("aside a:has-text('buy')")
    assert page.get_texts(".sentence") == ["she buy car dealer ."]


def test_report_shows_names_that_differ_within_role(open_report, build_lexicon, parse_labels):
    lexicon, labels = build_lexicon(parse_labels("f1 she|subject|r1 go\nf1 it|subject|r1 go"))
    argument = replace(labels[0].arguments[0], role_name="ARG0", slot_name="Mover")
    page = open_report((lexicon, [replace(labels[0], arguments=(argument,)), labels[1]]))
    page.navigate_to(search="arg0")
    page.click_element("a.chip")
    assert page.get_texts("dd")[-1] == "subject\xa050%, ARG0\xa050%"
    assert page.get_texts("mark[data-slot=Mover][title$=ARG0], mark[data-slot=subject]") == ["she", "it"]


def test_search_finds_ids_references_forms_and_names(open_report, sample_lexicon_and_labels):
    lexicon, labels = sample_lexicon_and_labels
    inflected_label = replace(labels[0], predicate=replace(labels[0].predicate, text="Bought"))
    page = open_report((lexicon, [inflected_label, *labels[1:]]))
    expected_fragments = {
        "f3": "#frame=f3",
        "buy/rent": "#frame=f1",
        "Run / Company": "#frame=f2",
        "run/walk": "#frame=f3",
        "bought": "#verb=buy",
        "r4": "#role=r4",
        "oblique:for": "#role=r7",
        "oblique:to": "#frame=f3&slot=f3.r3",
        "f2.r2": "#frame=f2&slot=f2.r2",
        "subject/museum": "#frame=f4&slot=f4.r2",
    }
    for query, expected_fragment in expected_fragments.items():
        page.navigate_to(search=query)
        assert page.page.locator("main a").first.get_attribute("href") == expected_fragment, query
    page.navigate_to(search="Bread town")
    assert page.get_texts(".sentence") == ["we buy bread town ."]
    page.navigate_to(search="buy/walk (")
    assert "Nothing matches." in page.get_texts(".heading p")


def test_correction_template_changes_only_uncommented_lines(
    open_report, sample_lexicon_and_labels, parse_corrections
):
    lexicon, labels = sample_lexicon_and_labels
    page = open_report((lexicon, labels))

    def copy_and_apply(*replacements):
        text = page.page.input_value("textarea")
        for old_text, new_text in replacements:
            text = text.replace(old_text, new_text)
        page.page.fill("textarea", text)
        page.click_element("button:text('Copy')")
        page.page.wait_for_selector("[role=status]:text('Copied')")
        clipboard_text = page.evaluate_script("navigator.clipboard.readText()")
        return lexicon.corrected(parse_corrections(clipboard_text), labels)

    page.navigate_to(frame="f1")
    page.click_element("summary")
    assert copy_and_apply()[1] == labels
    frame = copy_and_apply(("#New_name", "Buying"), ("#Name_2", "Goods"))[0]["Buying"]
    expected_names = [slot.name.replace("object", "Goods") for slot in lexicon["f1"].slots]
    assert [slot.name for slot in frame.slots] == expected_names
    page.navigate_to(role="r1")
    page.click_element("summary")
    assert copy_and_apply(("#New_name", "Agent"))[0].get_role_name("r1") == "Agent"


def test_correction_template_is_valid_for_edge_case_words(
    open_report, edge_case_lexicon_and_labels, parse_corrections
):
    lexicon, labels = edge_case_lexicon_and_labels
    page = open_report((lexicon, labels))
    for frame in lexicon:
        page.navigate_to(frame=frame.id)
        text = page.page.input_value("textarea")
        assert lexicon.corrected(parse_corrections(text), labels)[1] == labels
        corrected_lexicon, _ = lexicon.corrected(parse_corrections(text.replace("  #N", "  N")), labels)
        assert corrected_lexicon["New_name"].id == frame.id
        assert [slot.name for slot in corrected_lexicon[frame.id].slots] == ["Name_1", "Name_2"]


# Returns the centre and link of each label, and of each circle that no label is near.
MAP_TARGETS_SCRIPT = """() => {
    const getBox = element => element.getBoundingClientRect();
    const labels = [...document.querySelectorAll(".map text:not(:empty)")];
    const circles = [...document.querySelectorAll(".map circle")];
    const isNear = ([x, y], box) =>
        x > box.left - 6 && x < box.right + 6 && y > box.top - 3 && y < box.bottom + 3;
    const describe = element => {
        const box = getBox(element);
        return [box.x + box.width / 2, box.y + box.height / 2, element.parentNode.getAttribute("href")];
    };
    return [
        labels.map(describe),
        circles.map(describe).filter(point => !labels.some(label => isNear(point, getBox(label)))),
    ];
}"""


@pytest.mark.parametrize("device", ["mouse", "touchscreen"])
def test_map_labels_and_circles_open_their_frames(open_report, large_lexicon_and_labels, device):
    page = open_report(large_lexicon_and_labels, width=375)
    page.evaluate_script("document.querySelector('.map').scrollIntoView()")
    map_box = page.page.locator(".map svg").bounding_box()
    assert page.page.locator(".zoom-controls").bounding_box()["y"] >= map_box["y"] + map_box["height"]
    labels, circles = page.evaluate_script(MAP_TARGETS_SCRIPT)
    assert len(labels) >= 10 and len(circles) >= 10
    activate_point = page.page.mouse.click if device == "mouse" else page.page.touchscreen.tap
    for x, y, expected_fragment in [*labels[:8], *circles[-4:]]:
        activate_point(x, y)
        page.page.wait_for_selector(".map", state="detached")
        assert page.page.url.endswith(expected_fragment)
        page.go_back()


def test_back_and_reload_restore_map_view_list_length_and_scroll(open_report, large_lexicon_and_labels):
    page = open_report(large_lexicon_and_labels)
    circles_script = "[...document.querySelectorAll('.map circle')].map(circle => circle.outerHTML)"
    initial_circles = page.evaluate_script(circles_script)
    page.click_element("[aria-label='Zoom in']")
    x, y, _ = next(label for label in page.evaluate_script(MAP_TARGETS_SCRIPT)[0] if 100 < label[0] < 1100)
    page.page.mouse.move(x, y)
    page.page.mouse.down()
    page.page.mouse.move(x + 40, y, steps=2)
    page.page.mouse.up()
    zoomed_circles = page.evaluate_script(circles_script)
    assert zoomed_circles not in ([], initial_circles)
    page.navigate_to(frame="f1", verb="go")
    page.click_element(".show-more:not([hidden])")
    page.evaluate_script("scrollTo(0, 1000)")
    state_script = "[scrollY, document.querySelectorAll('.sentence').length]"
    page.navigate_to(frame="f1", verb="walk")
    assert page.evaluate_script(state_script) == [0, 12]
    page.go_back()
    assert page.evaluate_script(state_script) == [1000, 40]
    page.page.reload()
    assert page.evaluate_script(state_script) == [1000, 40]
    page.go_back()
    assert page.evaluate_script(circles_script) == zoomed_circles


EXTENSION_SCRIPT = """
addRoute("extra", (value) => renderHeading("", `Extra ${value}`), "Extra", { isInNavigation: true });
addControls("example", ({ labelIndex }) => createHtml("i.index", labelIndex));
for (const kind of ["toolbar", "frame", "sense", "senseChip", "nearest", "slot", "role"])
  addControls(kind, () => createHtml("i.kind", kind));
"""


def test_render_page_adds_routes_controls_and_styles(open_html, sample_lexicon_and_labels):
    lexicon, labels = sample_lexicon_and_labels
    data = report.ReportDataBuilder(lexicon, labels).build_page_data(lexicon, labels)
    assert "connect-src" not in render_page(data)
    assert "connect-src 'self'" in render_page(data, allow_fetch=True)
    page = open_html(render_page(data, scripts=[EXTENSION_SCRIPT], styles=["nav > a { order: 7; }"]))
    page.navigate_to(extra="page")
    assert page.get_texts("h1, [aria-current]") == ["Extra", "Extra page"]
    assert page.evaluate_script("getComputedStyle(document.querySelector('nav a')).order") == "7"
    page.navigate_to(frame="f2")
    assert [labels[int(index)].text for index in page.get_texts(".index")] == page.get_texts(".sentence")
    assert set(page.get_texts(".kind")) == {"toolbar", "frame", "senseChip", "nearest", "slot"}
    page.navigate_to(verb="run")
    assert set(page.get_texts("main .kind")) == {"sense", "slot"}
    page.navigate_to(role="r1")
    assert page.get_texts("main .kind") == ["role"]


def test_apply_update_equals_new_page_and_keeps_view_state(
    open_html, open_report, large_lexicon_and_labels, parse_corrections
):
    lexicon, labels = large_lexicon_and_labels
    builder = report.ReportDataBuilder(lexicon, labels)
    page = open_html(render_page(builder.build_page_data(lexicon, labels)))
    page.navigate_to(frame="f1", verb="go")
    page.click_element(".show-more:not([hidden])")
    page.evaluate_script("scrollTo(0, 1000)")
    corrections = "{frames: {Moving: [f1, f2], Third: f3}, slots: {f4: {Goods: object}}, role_names: {A: r2}}"
    corrected_model = lexicon.corrected(parse_corrections(corrections), labels)
    changed_labels = {index: label for index, label in enumerate(corrected_model[1]) if label.frame == "f1"}
    update = builder.build_update(corrected_model[0], changed_labels)
    assert [frame["id"] for frame in update["frames"]] == ["f1"]
    page.evaluate_script("text => applyUpdate(JSON.parse(text))", json.dumps(update))
    assert page.get_texts("h1") == ["Moving"] and len(page.get_texts(".sentence")) == 40
    assert page.evaluate_script("scrollY") == 1000

    def render_routes(page):
        pages = []
        for route in ["frames", "frame=f2", "frame=f4", "role=r2", "filler=item2", "search=third"]:
            name, _, value = route.partition("=")
            page.navigate_to(**{name: value})
            pages.append(page.page.inner_html("main"))
        return pages

    assert render_routes(page) == render_routes(open_report(corrected_model))
