from django.urls import path

from scoring.trying.views import try_sentence

urlpatterns = [path("scorer/try/", try_sentence, name="try_sentence")]
