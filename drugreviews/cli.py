"""`drugreviews X`, which is also `python manage.py X`."""

import os
import signal
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, execute_from_command_line, get_commands, load_command_class
from django.db import DatabaseError

from annotation.errors import Refusal
from annotation.outages import disk_is_full
from drugreviews.processes import end_with_starter

DISK_FULL = "The disk is full. What was saved before is safe. Make room, and run this again."
OUR_APPS = {"drugreviews", "scoring", "annotation"}
DJANGO_OPTIONS = "--version --verbosity --settings --pythonpath --traceback --no-color --force-color"


def main() -> None:
    end_with_starter()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "drugreviews.settings")
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]  # results are data, whatever the locale
    BaseCommand.suppressed_base_arguments = set(DJANGO_OPTIONS.split())  # they would clutter --help
    try:
        django.setup()
        if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
            print(usage())
        else:
            execute_from_command_line(["drugreviews", *sys.argv[1:]])
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os._exit(128 + signal.SIGPIPE)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except (Refusal, ImproperlyConfigured, OSError) as refusal:
        sys.exit(DISK_FULL if disk_is_full(refusal) else str(refusal))
    except DatabaseError as error:
        reason = str(error).partition("\n")[0]  # further lines may quote a row
        sys.exit(DISK_FULL if disk_is_full(error) else f"The database cannot be used: {reason}")


def usage() -> str:
    """Our own commands. Django's still work, but would bury them."""
    commands = {name: app for name, app in sorted(get_commands().items()) if app in OUR_APPS}
    lines = [f"  {name:<16}{load_command_class(app, name).help}" for name, app in commands.items()]
    return "\n".join(["Usage: drugreviews COMMAND [--help]", "", *lines])
