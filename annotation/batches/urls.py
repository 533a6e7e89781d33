from django.urls import path

from annotation.batches import views

urlpatterns = [
    path("batches/", views.batches, name="batches"),
    path("batches/new/", views.draw, name="draw_batch"),
    path("batches/<int:batch_id>/", views.batch, name="batch"),
    path("batches/<int:batch_id>/share/", views.share, name="share_batch"),
    path("batches/<int:batch_id>/close/", views.close, name="close_batch"),
]
