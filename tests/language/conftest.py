import pytest

from annotation.files.reviews import Record
from scoring.language.prepare import prepare


@pytest.fixture(scope="session")
def prepared():
    """What the real parser and rules make of one text."""

    def prepared(text, **context):
        (result,) = prepare([Record(text, **context)])
        return result

    return prepared
