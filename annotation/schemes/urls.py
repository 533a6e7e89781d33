from django.urls import path

from annotation.schemes import views

urlpatterns = [
    path("codebook/", views.codebook, name="codebook"),
    path("codebook/<int:number>/", views.codebook, name="codebook_version"),
    path("codebook/edit/", views.edit, name="edit_codebook"),
]
