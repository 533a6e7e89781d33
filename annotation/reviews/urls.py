from django.urls import path

from annotation.erasure.views import erase
from annotation.reviews import views

urlpatterns = [
    path("reviews/", views.reviews, name="reviews"),
    path("reviews/<int:review_id>/", views.review, name="review"),
    path("reviews/<int:review_id>/undo-skips/", views.undo_skips, name="undo_skips"),
    path("reviews/<int:review_id>/erase/", erase, name="erase_review"),
]
