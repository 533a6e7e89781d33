import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil

from tests.site import new_site

DOCS = (Path(__file__).parents[2] / "docs/api.md").read_text()


def test_the_script_in_the_docs_runs_a_whole_study(tmp_path):
    [script] = re.findall(r"```python\n(.*?)```", DOCS, re.S)
    with new_site(tmp_path / "home") as site:
        commands = re.findall(r"export (\w+)=\$\(drugreviews (.*)\)", DOCS)
        tokens = {name: site.run(*command.split()).stdout.strip() for name, command in commands}
        with site.serving():
            environment = os.environ | tokens | {"SITE": site.url}
            run = subprocess.run(
                [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True
            )
            web = [
                each
                for each in psutil.Process(site.process.pid).children(True)
                if "gunicorn" in str(each.cmdline())
            ]
            loaded = {part.path for process in web for part in process.memory_maps()}
    assert not run.returncode, run.stderr
    added, agreement, accuracy, scored = run.stdout.splitlines()
    assert added.startswith("Added 4 reviews")
    assert (agreement, scored) == ("Agreement: 0.75", "Scored: positive negative")
    assert float(accuracy.removeprefix("Accuracy: ")) >= 0.5
    release = zipfile.ZipFile(tmp_path / "v1.zip")
    gold = next(name for name in release.namelist() if name.endswith("gold.jsonl"))
    assert len(release.read(gold).splitlines()) == 4
    assert loaded
    assert not any("/spacy/" in path for path in loaded)
