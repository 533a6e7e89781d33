from django.urls import path

from annotation.releases import views

urlpatterns = [
    path("releases/", views.releases, name="releases"),
    path("releases/new/", views.new, name="new_release"),
    path("releases/compare/", views.comparison, name="compare_releases"),
    path("releases/<int:release_id>/", views.release, name="release"),
    path("releases/<int:release_id>/download/", views.download, name="download_release"),
]
