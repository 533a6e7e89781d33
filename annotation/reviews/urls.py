from django.urls import path

from annotation.reviews import views

urlpatterns = [
    path("reviews/", views.reviews, name="reviews"),
    path("reviews/<int:review_id>/", views.review, name="review"),
    path("reviews/<int:review_id>/undo-skips/", views.undo_skips, name="undo_skips"),
]
