"""The editor in a real browser, with the keyboard, the mouse and a finger."""

from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from annotation.clauses import cut
from annotation.gold import examples
from annotation.models import Coding, Review, Split, Suggestion
from tests.coding.driving import publish, saved
from tests.making import MIXED, add_member, add_review, add_reviews, clauses_of, code

FIRST, SECOND = "It works", "but I wake up groggy."
JOINED = f"{FIRST} {SECOND}"


def add_hinted(manager, marked, *words):
    review = add_review(manager, marked)
    Suggestion.objects.filter(review=review).update(split_hints=[review.text.index(word) for word in words])
    return review


def test_five_clauses_with_one_missing_boundary_take_seven_keys(manager, cai, screen_of):
    add_hinted(
        manager, "I was sleepless. |I take one. |It works and fast but I am groggy. |Cheap.", "but", "and"
    )
    screen_of(cai).submit("1 2 Space 3 1 3")
    assert saved(cai, "aspect", "polarity") == [
        ("I was sleepless.", "overall", "negative"),
        ("I take one.", "overall", "neutral"),
        ("It works and fast", "overall", "positive"),
        ("but I am groggy.", "overall", "negative"),
        ("Cheap.", "overall", "positive"),
    ]


def test_a_clause_with_no_polarity_stops_the_submission_and_is_shown(manager, cai, screen_of):
    add_review(manager)
    screen = screen_of(cai)
    screen.press("ArrowDown s 1 ArrowDown Enter")
    expect(screen.current).to_contain_text(FIRST)
    expect(screen.current).to_be_focused()
    expect(screen.current).to_have_accessible_name("1 of 2: It works. Aspect: Overall. Polarity: not chosen")
    expect(screen.page.get_by_text("This clause still needs its polarity.")).to_be_visible()
    screen.says("Saved")
    assert not Coding.objects.exists()


def test_the_keyboard_moves_the_scissors_and_a_boundary(manager, cai, screen_of):
    add_hinted(manager, JOINED, "up", "but")
    screen = screen_of(cai)
    screen.press("Shift+Space ArrowRight ArrowRight ArrowLeft Space")
    screen.shows("It works but", "I wake up groggy.")
    screen.press("Shift+ArrowRight")
    screen.shows("It works but I", "wake up groggy.")
    screen.press("Shift+ArrowLeft " * 5)
    screen.shows("It", "works but I wake up groggy.")
    screen.press("Delete")
    screen.shows(JOINED)
    screen.press("Space")
    screen.shows("It", "works but I wake up groggy.")


def test_undoing_a_merge_brings_back_both_clauses_with_their_labels(manager, cai, screen_of):
    add_review(manager)
    screen = screen_of(cai)
    screen.press("e 3 s 1 Shift+U Backspace")
    screen.shows(JOINED)
    expect(screen.current.get_by_text("Unsure")).to_be_visible()
    screen.press("Control+z")
    screen.shows(FIRST, SECOND)
    assert screen.labels() == ["Effectiveness, Positive", "Side effects, Negative"]
    screen.press("Control+Shift+Z")
    screen.shows(JOINED)


def test_keys_typed_in_a_note_change_no_label(manager, cai, screen_of):
    add_review(manager)
    screen = screen_of(cai)
    screen.press("Shift+N")
    screen.page.keyboard.type("See 3 doses? <b>")
    screen.press("Backspace Enter Shift+U")
    screen.shows(FIRST, SECOND)
    assert screen.labels() == ["Overall", "Overall"]
    screen.submit("2 2")
    assert saved(cai, "meta") == [(FIRST, {"note": "See 3 doses? <b", "unsure": True}), (SECOND, None)]


def test_the_codebook_opens_beside_the_text_and_loses_nothing(manager, study, cai, cleo, screen_of):
    example = add_review(manager, "Worth every penny.")
    for coder in (cleo, add_member(study, "dev")):
        code(coder, example, clauses_of(example.text, "cost positive"))
    Review.objects.update(split=Split.DEVELOPMENT)
    examples.add(manager, example.pk, 0, len(example.text))
    add_review(manager)
    screen = screen_of(cai)
    screen.press("e 3 ?")
    expect(screen.page.locator(".guide")).to_contain_text("What the patient pays")
    expect(screen.page.locator(".guide")).to_contain_text("Worth every penny.")
    screen.press("s Shift+K")
    expect(screen.page.locator(".guide")).to_contain_text("Split at the scissors")
    screen.submit("Escape 1")
    assert saved(cai, "aspect") == [(FIRST, "effectiveness"), (SECOND, "side_effects")]


def test_a_long_review_keeps_its_focus_scroll_and_other_rows(manager, cai, screen_of):
    add_review(manager, " |".join(f"Night {number} was calm, and I slept." for number in range(80)))
    screen = screen_of(cai)
    screen.press("2 " * 50 + "ArrowUp ArrowUp")
    scroll = screen.page.evaluate("scrollY")
    far_row = screen.texts.first.locator("span").first.element_handle()
    screen.press("e Space Space Control+z")
    screen.says("Saved")
    expect(screen.current).to_be_focused()
    expect(screen.current).to_contain_text("Night 48 ")
    assert screen.page.evaluate("scrollY") == scroll > 0
    assert far_row.evaluate("node => node.isConnected")
    row = screen.current.bounding_box()
    assert 0 < row["y"] < screen.page.locator(".dock").bounding_box()["y"] - row["height"]


def test_the_mouse_alone_can_code(manager, cai, screen_of):
    add_review(manager, "It |works but I wake up groggy.")
    screen = screen_of(cai)
    screen.clauses.nth(1).hover()
    screen.clauses.nth(1).locator(".join").click()
    word = screen.current.get_by_text("but").bounding_box()
    screen.page.mouse.click(word["x"] - 2, word["y"] + word["height"] / 2)
    screen.shows(FIRST, SECOND)
    for name in ["Effectiveness", "Positive", "Side effects", "Negative", "Submit"]:
        screen.click(name)
    screen.says("Saved")
    assert saved(cai, "polarity") == [(FIRST, "positive"), (SECOND, "negative")]


def test_a_finger_alone_can_code(manager, cai, screen_of):
    add_review(manager, JOINED)
    screen = screen_of(cai, has_touch=True, is_mobile=True, viewport={"width": 768, "height": 1024})
    screen.current.get_by_text("but").tap()
    word = screen.current.get_by_text("but").bounding_box()
    screen.page.touchscreen.tap(word["x"], word["y"] - 6)
    screen.shows(FIRST, SECOND)
    for name in ["Positive", "Negative", "Submit"]:
        screen.page.get_by_role("button", name=name).tap()
    screen.says("Saved")
    assert saved(cai, "polarity") == [(FIRST, "positive"), (SECOND, "negative")]


def test_keys_work_with_caps_lock_and_on_other_layouts_and_do_not_repeat(manager, cai, screen_of):
    add_review(manager, "One. |Two. |Three.")
    screen = screen_of(cai)
    for press in [
        {"key": "E", "code": "KeyE"},  # Caps Lock
        {"key": "&", "code": "Digit1"},  # French
        {"key": "ы", "code": "KeyS"},  # Russian
        {"key": "3", "code": "Digit3", "shiftKey": True},  # French
        {"key": "3", "code": "Digit3", "repeat": True},
        {"key": "d", "code": "KeyH"},  # Dvorak
        {"key": "c", "code": "KeyC", "ctrlKey": True},
    ]:
        screen.current.dispatch_event("keydown", press)
    assert screen.labels() == ["Effectiveness, Negative", "Side effects, Positive", "Dosage"]


def test_offsets_count_code_points(manager, cai, screen_of):
    add_review(manager, "💊 helped, but nausea")
    screen_of(cai).submit("ArrowLeft Space 3 1")
    assert [clause["start"] for clause in Coding.objects.get().clauses] == [0, 14]


def test_no_split_falls_inside_an_emoji_an_accented_letter_or_a_number(manager, cai, screen_of):
    review = add_review(manager, "👩‍👩‍👧 cafe\u0301s,didn't 2.5mg.Then\u0085👍🏽ok \ufeffend")
    screen = screen_of(cai)
    gaps = screen.page.locator(".gap").evaluate_all("gaps => gaps.map(gap => Number(gap.dataset.gap))")
    screen.submit("ArrowRight Space 2 " * len(gaps) + "2")
    assert [(clause["start"], clause["end"]) for clause in Coding.objects.get().clauses] == cut(
        review.text, gaps
    )
    pieces = ["👩‍👩‍👧", "cafe\u0301s,", "didn't", "2.5mg.", "Then", "👍🏽", "ok", "\ufeff", "end"]
    assert [text for (text,) in saved(cai)] == pieces


def test_a_merge_across_a_line_break_keeps_the_text_exact(manager, cai, screen_of):
    add_review(manager, "Works.\r\n|Bad rash.")
    screen_of(cai).submit("Delete 1")
    assert saved(cai) == [("Works.\r\nBad rash.",)]


def test_sections_are_named_terms_are_marked_and_markup_stays_text(manager, cai, screen_of):
    sections = [
        {"name": "mainBenefits", "start": 0, "end": 10},
        {"name": "<i>Harms</i>", "start": 11, "end": 39},
    ]
    add_review(manager, "Less pain.\n|<img src=x> </script> a rash", sections=sections, drug="<b>Somnex</b>")
    Suggestion.objects.update(terms=[[5, 9]])
    screen = screen_of(cai)
    expect(screen.page.locator(".section-name")).to_have_text(["main Benefits", "<i>Harms</i>"])
    expect(screen.page.locator(".term")).to_have_text(["pain"])
    expect(screen.page.locator(".sheet")).to_contain_text("<b>Somnex</b>")
    expect(screen.texts.last).to_contain_text("<img src=x> </script> a rash")
    screen.press("Delete")
    expect(screen.current.locator(".section-name")).to_have_count(2)


def test_axe_finds_nothing_in_light_or_dark(manager, cai, screen_of):
    add_review(manager, MIXED, condition="Insomnia")
    Suggestion.objects.update(terms=[[23, 29]], split_hints=[3])
    screen = screen_of(cai)

    def check():
        for scheme in ("light", "dark"):
            screen.page.emulate_media(color_scheme=scheme)
            results = Axe().run(screen.page)
            assert results.violations_count == 0, results.generate_report()

    for keys in ["? Shift+U Shift+N x Enter Enter", "Shift+K s 1 1 Shift+S"]:
        screen.press(keys)
        check()
    screen.submit("Escape")
    check()
    screen.page.goto(reverse("my_codings", args=[cai.study_id]))
    check()


def test_a_double_click_labels_one_clause(manager, cai, screen_of):
    add_review(manager)
    screen = screen_of(cai)
    screen.page.get_by_role("button", name="Positive").dblclick()
    expect(screen.page.get_by_text("1 of 2 labelled")).to_be_visible()


def test_a_coder_is_told_once_that_the_codebook_has_changed(manager, study, cai, screen_of):
    code(cai, add_review(manager), clauses_of(MIXED))
    add_reviews(manager, ["Fine.", "Good."])
    publish(manager, study.scheme)
    screen = screen_of(cai)
    notice = screen.page.get_by_text("The codebook has changed")
    expect(notice).to_be_visible()
    screen.submit("3")
    expect(notice).to_be_hidden()
