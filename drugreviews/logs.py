import logging
import traceback
from typing import Any


class WithoutMessages(logging.Formatter):
    """Logs where an exception arose and its type. Its message may quote a review."""

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # another handler may have spelt it out
        return super().format(record)

    def formatException(self, exc_info: Any) -> str:
        parts: list[str] = []
        error = exc_info[1]
        while error and len(parts) < 5:
            parts.insert(0, "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__)
            error = error.__cause__ or error.__context__
        return "\nwhich led to:\n".join(parts)
