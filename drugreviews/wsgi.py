import gc
import os
from importlib import import_module

from django.core.wsgi import get_wsgi_application

from drugreviews.processes import end_with_starter

end_with_starter()
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "drugreviews.settings")
application = get_wsgi_application()
# Loaded before the server forks, so that its processes share the pages' code and answer at once.
import_module("drugreviews.urls")
gc.freeze()  # or each full collection would hold up a save while it went through all that code
