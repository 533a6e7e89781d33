"""spaCy's DocBin. It is made in a process of its own, since the web process never loads spaCy."""

import subprocess
import sys
import tempfile
from typing import IO

from annotation.exports.snapshots import Snapshot
from annotation.files.codings import json_lines


def write(snapshot: Snapshot, file: IO[bytes]) -> None:
    with tempfile.TemporaryFile() as lines:
        lines.writelines(json_lines(snapshot.lines()))
        lines.seek(0)
        maker = [sys.executable, "-P", "-m", "annotation.exports.docbin_maker"]
        subprocess.run(maker, stdin=lines, stdout=file, check=True)
