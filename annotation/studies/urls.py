from django.urls import path

from annotation.studies import views

urlpatterns = [path("", views.overview, name="study")]
