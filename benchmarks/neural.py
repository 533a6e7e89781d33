"""`neural`, trained on the tuning part and tested on the held-out part. It takes about half an hour."""

from collections.abc import Iterator
from pathlib import Path
from time import perf_counter, process_time

from huggingface_hub import snapshot_download

from benchmarks.figures import Figure
from benchmarks.learned import figures, labelled
from scoring.learners.catalogue import ENCODER
from scoring.learners.model import Training


def run(data: Path | None) -> Iterator[Figure]:
    """The time holds for the whole file: all of it is read, and tuning takes a set number of tokens."""
    snapshot_download(ENCODER, allow_patterns=["model.safetensors"])  # so that it is not timed
    for name, alone in (("dev", False), ("psytar", True)):
        tuning, held_out = labelled(data, name, alone)
        began, processor = perf_counter(), process_time()
        training = Training("neural", tuning + held_out)
        model = training.model(range(len(tuning)))
        yield Figure(
            f"Training neural on {name}.jsonl, parsing aside",
            (perf_counter() - began) / 60,
            "min",
            at_most=15,
            note=f"{(process_time() - processor) / 60:.1f} minutes of processor time",
        )
        scores = training.scores(model, range(len(tuning), len(training.reviews)))
        yield from figures("neural", model.task, held_out, scores)
