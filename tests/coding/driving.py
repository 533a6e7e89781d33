"""Two ways to act as a coder: by the editor's calls, and on its screen."""

import uuid

from django.urls import reverse
from playwright.sync_api import expect

from annotation.models import Coding, Study


def publish(manager, scheme):
    """Makes `scheme` the study's newest edition."""
    versions = manager.study.scheme_versions
    version = versions.create(number=versions.count() + 1, definition=scheme.to_json(), author=manager)
    vars(manager.study).pop("scheme_version", None)
    return version


def saved(coder, *keys):
    """The coder's newest coding, as the text of each clause followed by its values for `keys`."""
    coding = Coding.objects.filter(coder=coder).latest("pk")
    return [
        (coding.review.text[clause["start"] : clause["end"]], *(clause.get(key) for key in keys))
        for clause in coding.clauses
    ]


class Caller:
    def __init__(self, client, member):
        self.client, self.member = client, member
        self.url = reverse("code", args=[member.study_id])
        self.scheme = Study.objects.get(pk=member.study_id).scheme_version.pk

    def post(self, path, **fields):
        body = {"coder": self.member.pk, "scheme": self.scheme} | fields
        return self.client.post(
            self.url + path, body, "application/json", headers={"Accept": "application/json"}
        )

    def tasks(self):
        return self.post("next/").json()["tasks"]

    def send(self, action, task, **fields):
        return self.post(
            f"{task['id']}/{action}/?more", **{"revision": task["revision"], "seconds": 4} | fields
        )

    def submit(self, task, clauses, **fields):
        return self.send("submit", task, **{"clauses": clauses, "submission": uuid.uuid4().hex} | fields)


class Screen:
    def __init__(self, page, member):
        self.page, self.member = page, member
        self.clauses = page.locator(".clause")
        self.texts = page.locator(".clause > .review-text")
        self.current = page.locator(".clause[aria-current=true]")
        self.status = page.locator("#save-status")

    def open(self):
        self.page.goto(reverse("code", args=[self.member.study_id]))
        self.page.locator(".editor.open, .empty:not([hidden])").wait_for()
        return self

    def another_tab(self):
        return Screen(self.page.context.new_page(), self.member).open()

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def submit(self, keys=""):
        self.press(f"{keys} Enter")
        self.says("Saved")

    def says(self, status):
        expect(self.status).to_have_text(status, timeout=20_000)

    def shows(self, *texts):
        expect(self.texts).to_have_text(list(texts), timeout=20_000)

    def labels(self):
        """The names on each clause's chips, without their symbols."""
        names = "chips => chips.map(chip => chip.lastChild.textContent).join(', ')"
        return [clause.locator(".chip:not(.blank)").evaluate_all(names) for clause in self.clauses.all()]
