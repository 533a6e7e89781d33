"""The wheel, away from the checkout, so that a file which it lacks is missed."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import requests

from tests.site import new_site

ROOT = Path(__file__).parents[2]


def test_the_wheel_serves_pages_and_scores_reviews(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    installed = tmp_path / "installed"
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), installed, "zip")
    (tmp_path / "reviews.csv").write_text("review\nIt gave me a rash.\n")

    program = (sys.executable, "-P", "-m", "drugreviews")
    with new_site(tmp_path / "home", program, PYTHONPATH=str(installed)) as site, site.serving("--demo"):
        assert (
            str(installed) in site.run("shell", "-v0", "-c", "import scoring; print(scoring.__file__)").stdout
        )
        assert "Make the first account" in requests.get(site.first_account_link, timeout=30).text
        assert requests.get(f"{site.url}/static/js/editor/editor.js", timeout=30).ok
        assert len(site.run("export", "Demo study").stdout.splitlines()) > 20
        (clause,) = json.loads(site.run("analyze", tmp_path / "reviews.csv").stdout)["clauses"]
    assert (clause["aspect"], clause["polarity"]) == ("side_effects", "negative")
