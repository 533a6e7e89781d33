"""The coding screen on a served site, beside the best of Label Studio, doccano and Potato."""

import json
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import psutil
import requests
from playwright.sync_api import Page, sync_playwright

from annotation.clauses import Clause, cut
from benchmarks.figures import Figure
from tests.site import Site, new_site

SIZES = (5_000, 200_000)
CALLS, SUBMISSIONS, COLD_LOADS = 200, 30, 3
HERE = Path(__file__).parent

# The best that any of the three did, on two shared cores.
PEER_SCREEN_MS, PEER_HTTP_MS, PEER_LOAD_MS = 75, 48, 480
MOST_SCRIPT_KB, MOST_INPUTS = 100, 8

Json = dict[str, Any]


def run(data: Path | None) -> Iterator[Figure]:
    for size in SIZES:
        with tempfile.TemporaryDirectory() as home, new_site(Path(home)) as site:
            site.run("migrate")
            study = _in_shell(site, f"fill({size})")
            first, second = study["coders"]
            with site.serving():
                url, name = site.url + study["path"], f"{size:,} reviews"
                _wait_for_quiet(site)
                yield _http(f"{name}: save and fetch the next", site, study, first)
                yield from _browser(name, url, first)
                if size == SIZES[0]:
                    yield from _inputs(site, url, first, data)
                yield _http(f"{name}: the same, when the coding makes gold", site, study, second)


def _in_shell(site: Site, call: str) -> Any:
    command = f"from benchmarks import coding_study; coding_study.{call}"
    return json.loads(site.run("shell", "--no-imports", "--command", command).stdout)


def _cpu_ms(site: Site) -> float:
    return 1000 * sum(
        sum(each.cpu_times()[:2]) for each in psutil.Process(site.process.pid).children(recursive=True)
    )


def _wait_for_quiet(site: Site) -> None:
    """The worker goes on loading after the site is up."""
    for _ in range(60):
        before = _cpu_ms(site)
        time.sleep(1)
        if _cpu_ms(site) - before < 100:
            return


def _timing(name: str, milliseconds: list[float], at_most: float | None = None, note: str = "") -> Figure:
    slow = quantiles(milliseconds, n=20, method="inclusive")[-1]
    spread = f"median of {len(milliseconds)}; 95th percentile {slow:.0f}"
    return Figure(name, median(milliseconds), "ms", at_most=at_most, note=spread + note)


def _http(name: str, site: Site, study: Json, coder: Json) -> Figure:
    url = site.url + study["path"]
    session = requests.Session()
    session.trust_env = False
    session.cookies.update(coder["cookies"])
    session.get(url).raise_for_status()
    session.headers.update({"X-CSRFToken": session.cookies["drugreviews_csrf"], "Accept": "application/json"})
    call = {"coder": coder["id"], "scheme": study["scheme"]}
    answer = session.post(f"{url}next/", json=call).json()
    times, done, cpu = [], answer["done"], _cpu_ms(site)
    for _ in range(CALLS):
        start = time.perf_counter()
        task = answer["tasks"][0]
        clauses = [clause | {"polarity": "neutral"} for clause in task["clauses"]]
        work = {"clauses": clauses, "revision": 0, "seconds": 9, "submission": uuid.uuid4().hex}
        answer = session.post(f"{url}{task['id']}/submit/?more", json=call | work).json()
        times.append(1000 * (time.perf_counter() - start))
    assert answer["done"] == done + CALLS
    return _timing(name, times, PEER_HTTP_MS / 3, f"; server CPU {(_cpu_ms(site) - cpu) / CALLS:.0f}")


@contextmanager
def _cold_page(url: str, coder: Json) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
            args=["--disable-background-networking", "--disable-component-update", "--no-proxy-server"],
        )
        context = browser.new_context(viewport={"width": 1440, "height": 900})
        context.add_cookies(
            [{"name": key, "value": value, "url": url} for key, value in coder["cookies"].items()]
        )
        yield context.new_page()
        browser.close()


def _browser(name: str, url: str, coder: Json) -> Iterator[Figure]:
    loads = []
    for attempt in range(1, COLD_LOADS + 1):
        with _cold_page(url, coder) as page:
            page.add_init_script(path=HERE / "coding_watch.js")
            page.goto(url, wait_until="commit")
            loads.append(page.wait_for_function("() => window.watched?.shown", polling=100).json_value())
            if attempt == COLD_LOADS:
                yield _timing(f"{name}: cold load", loads, PEER_LOAD_MS / 2)
                yield from _submitting(name, page)


def _submitting(name: str, page: Page) -> Iterator[Figure]:
    page.wait_for_timeout(2500)
    resources = page.evaluate("performance.getEntriesByType('resource').map(each => each.toJSON())")
    kilobytes = sum(each["encodedBodySize"] for each in resources if each["name"].endswith(".js")) / 1000
    yield Figure(f"{name}: JavaScript transferred", kilobytes, "KB", at_most=MOST_SCRIPT_KB)
    shown, saved = [], []
    for _ in range(SUBMISSIONS):
        page.keyboard.type("2" * 5)
        page.wait_for_timeout(400)
        page.keyboard.press("Enter")
        both = "() => Math.min(watched.shown, watched.saved) > watched.pressed && watched"
        watched = page.wait_for_function(both, polling=100).json_value()
        shown.append(watched["shown"] - watched["pressed"])
        saved.append(watched["saved"] - watched["pressed"])
        page.wait_for_timeout(600)
    yield _timing(f"{name}: submit key to next review on screen", shown, PEER_SCREEN_MS / 3)
    yield _timing(f"{name}: submit key to acknowledgement", saved)


def _inputs(site: Site, url: str, coder: Json, data: Path | None) -> Iterator[Figure]:
    faults = _one_boundary_to_fix()
    real = _in_shell(site, f"suggest({str(data / 'clauses' / 'dev.jsonl')!r})") if data else []
    with _cold_page(url, coder) as page:
        page.route(
            "**/coder.js", lambda route: route.fulfill(content_type="text/javascript")
        )  # so as to save nothing
        page.goto(url)
        presses = page.evaluate((HERE / "coding_typist.js").read_text(), [*faults.values(), *real])
    for fault, count in zip(faults, presses, strict=False):
        yield Figure(f"Five clauses, one boundary {fault}", count, "keys", at_most=MOST_INPUTS)
    reached = [
        (count, len(case["wanted"]))
        for count, case in zip(presses[len(faults) :], real, strict=True)
        if count
    ]
    if reached:
        keys, clauses = map(sum, zip(*reached, strict=True))
        note = (
            f"{clauses:,} clauses, in the {len(reached)} of {len(real)} reviews with no split inside a word"
        )
        yield Figure("Real suggestions to the reference labels", keys / clauses, "keys a clause", note=note)


def _one_boundary_to_fix() -> dict[str, Json]:
    text = "I never slept. I take one at night. It works but it fades by four. The generic is cheap."
    aspects = {"I never": "condition", "I take": "dosage", "It works": "effectiveness", "The generic": "cost"}
    aspects |= dict.fromkeys(["but it", "it fades", "by four"], "effectiveness")

    def clauses(*openings: str) -> list[Clause]:
        spans = cut(text, map(text.index, ["I take", "It works", "The generic", *openings]))
        found = (
            next(name for words, name in aspects.items() if text.startswith(words, start))
            for start, _ in spans
        )
        return [
            {"start": start, "end": end, "aspect": name}
            for (start, end), name in zip(spans, found, strict=True)
        ]

    review = {"text": text, "sections": [], "terms": [], "hints": [text.index("but it")], "locked": False}
    wanted = [clause | {"polarity": "neutral"} for clause in clauses("but it")]
    given = {
        "missing": clauses(),
        "too many": clauses("but it", "by four"),
        "a word out": clauses("it fades"),
    }
    return {fault: {"review": review, "given": each, "wanted": wanted} for fault, each in given.items()}
