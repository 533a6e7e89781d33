"""The keys that a dispute takes in a real browser, and the speed of a long queue."""

import json
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.figures import Figure
from tests.site import new_site

DISPUTES = 50_000
SENTENCES = [
    "I took it for a month.",
    "It stopped the headaches.",
    "I slept badly.",
    "It was cheap.",
    "Try it.",
]
ADDRESSES = {
    "Queue, first page": "",
    "Queue, last page": f"?page={DISPUTES}",
    "Queue, with every filter": "?kind=question:polarity&label=label:polarity:negative&names=on&coder=2",
    "Opening the next review": "next/",
}


def run(data: Path | None) -> Iterator[Figure]:
    yield keys_for_one_label()
    with _queue_of(DISPUTES) as page:
        queue = page.url
        for name, address in ADDRESSES.items():
            times = [_milliseconds(page, queue + address) for _ in range(15)]
            yield Figure(f"{name}, {DISPUTES:,} disputes", statistics.median(times), "ms", at_most=200)


def keys_for_one_label() -> Figure:
    """Counts every key that goes down, Shift included, from a dispute's opening until it is saved."""
    with _queue_of(1) as page:
        keys: list[str] = []
        page.expose_function("countKey", lambda key: keys.append(key))
        page.add_init_script("addEventListener('keydown', ({ key }) => countKey(key), true)")
        page.get_by_role("link", name="Start adjudicating").click()
        shown = page.locator("[aria-current=true] .version", has_text="Negative").locator("kbd").inner_text()
        page.keyboard.press(shown.replace(" ", "+") if " " in shown else shown.lower())
        page.keyboard.press("Enter")
        page.get_by_role("link", name="See it").click()
        page.get_by_role("row", name=SENTENCES[2]).get_by_text("Negative").wait_for()
    return Figure(
        "A one-label dispute, settled and saved", len(keys), "keys", at_most=2, note=", ".join(keys)
    )


@contextmanager
def _queue_of(disputes: int) -> Iterator[Page]:
    """A browser on the queue of a new site."""
    with tempfile.TemporaryDirectory() as scratch, new_site(Path(scratch) / "home") as site:
        path = Path(scratch) / "codings.jsonl"
        path.write_text("".join(line for number in range(disputes) for line in _codings(number)))
        site.run("import_codings", "Disputes", path)
        # Parsing these reviews would take the processor for minutes, and the queue does not need it.
        site.run("shell", "--command", "Job.objects.all().delete(); Review.objects.update(prepared=True)")
        with site.serving(), sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
                args=["--disable-background-networking", "--disable-component-update", "--no-proxy-server"],
            )
            page = browser.new_page()
            page.goto(site.first_account_link)
            page.locator("[name=username]").fill("ada")
            for field in page.locator("[type=password]").all():
                field.fill("a long benchmark password")
            page.keyboard.press("Enter")
            page.get_by_role("link", name="Disputes").click()
            page.get_by_role("navigation", name="Study").get_by_role("link", name="Adjudicate").click()
            page.get_by_role("link", name="Start adjudicating").wait_for()
            yield page


def _codings(number: int) -> Iterator[str]:
    """Two coders' readings of a made-up review, which differ in the polarity of its third clause."""
    sentences = [*SENTENCES, f"That was review {number}."]
    text = " ".join(sentences)
    for coder, third in [("one", "negative"), ("two", "neutral")]:
        clauses = [
            {
                "start": text.index(sentence),
                "end": text.index(sentence) + len(sentence),
                "aspect": "overall",
                "polarity": third if index == 2 else "positive",
            }
            for index, sentence in enumerate(sentences)
        ]
        yield json.dumps({"text": text, "coder": coder, "clauses": clauses}) + "\n"


def _milliseconds(page: Page, address: str) -> float:
    start = time.perf_counter()
    response = page.request.get(address)
    elapsed = time.perf_counter() - start
    assert response.ok and "I took it for a month" in response.text()
    return elapsed * 1000
