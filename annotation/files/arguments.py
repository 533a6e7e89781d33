"""How every command is told which file to read, and how."""

from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from annotation.files.reviews import open_reviews
from annotation.files.rows import Table

FORMATS = "CSV, TSV, Excel, ODS, JSON, JSON Lines or plain text, also in gzip or zip"


def add_file_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help=f"{FORMATS}; - is standard input")
    add_reading_arguments(parser)
    parser.add_argument(
        "--paragraphs",
        action=BooleanOptionalAction,
        help="plain text in which empty lines divide the reviews",
    )


def add_reading_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--sheet", default="", help="of a workbook, or a file in a zip; guessed unless given")
    parser.add_argument("--encoding", default="", help="such as cp1252 or mac-roman; detected unless given")


def opened(options: Mapping[str, Any], *, coded: bool = False) -> Table:
    how = {name: options[name] for name in ("sheet", "encoding", "paragraphs")}
    return open_reviews(options["file"], **how, coded=coded)
