"""Short ways to import a file's content."""

import io
import json

from annotation.files.columns import guess_columns
from annotation.files.reviews import open_reviews
from annotation.files.sources import Source
from annotation.imports.codings import import_codings
from annotation.imports.reading import read_codings_file, read_review_file
from annotation.imports.reviews import import_reviews
from tests.making import MIXED, clauses_of

REVIEWS = """id,drug,review,rating,age
1,Somnex,"It works but I wake up groggy.",7,40
2,Somnex,,3,51
3,Dormil,"I&#039;m sleeping at last.",10,29
1,Somnex,It works but I wake up groggy.,6,41
4,Dormil,"It works, but I wake up GROGGY!",5,62
"""


def line(coder="ana", *labels, marked=MIXED, **fields):
    return {"coder": coder, "text": marked.replace("|", ""), "clauses": clauses_of(marked, *labels), **fields}


def without_meta(clauses):
    return [{key: value for key, value in clause.items() if key != "meta"} for clause in clauses]


def jsonl(*lines):
    return "\n".join(map(json.dumps, lines))


def source_of(content, name):
    content = content if isinstance(content, bytes) else content.encode()
    return Source(name, lambda: io.BytesIO(content))


def add_review_file(manager, content=REVIEWS, **options):
    table = open_reviews(source_of(content, "reviews.csv"))
    reading = read_review_file("reviews.csv", table, guess_columns(table))
    return import_reviews(manager, reading, **options)


def codings_reading(content):
    return read_codings_file("codings.jsonl", open_reviews(source_of(content, "codings.jsonl")))


def add_codings_file(manager, *lines, **options):
    return import_codings(manager, codings_reading(jsonl(*lines)), **options)
