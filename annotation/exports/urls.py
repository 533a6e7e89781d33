from django.urls import path

from annotation.exports import views

urlpatterns = [
    path("export/", views.page, name="export"),
    path("export/file/", views.file, name="export_file"),
]
