"""The product's settings, in a throwaway folder and database."""

import atexit
import os
import shutil
import tempfile

os.environ["DRUGREVIEWS_HOME"] = tempfile.mkdtemp(prefix="drugreviews-test-")
atexit.register(shutil.rmtree, os.environ["DRUGREVIEWS_HOME"], ignore_errors=True)
# Playwright keeps an event loop in the tests' thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from drugreviews.settings import *  # noqa: F403
from drugreviews.settings import DATABASES, HOME

# SQLite on disk, not in memory, so that threads lock as they do for users.
on_sqlite = DATABASES["default"]["ENGINE"].endswith("sqlite3")
DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3") if on_sqlite else f"test_{os.getpid()}"}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
