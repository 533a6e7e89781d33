from django.urls import path

from annotation.agreement import downloads, views

urlpatterns = [
    path("agreement/", views.summary, name="agreement"),
    path("agreement/labels/", views.labels, name="agreement_labels"),
    path("agreement/labels/clauses/", views.clauses, name="agreement_clauses"),
    path("agreement/boundaries/", views.boundaries, name="agreement_boundaries"),
    path("agreement/coders/", views.coders, name="agreement_coders"),
    path("agreement/trends/", views.trends, name="agreement_trends"),
    path("agreement/report/", views.report, name="agreement_report"),
    path("agreement/report.<suffix>", downloads.report, name="agreement_download"),
    path("agreement/matrix.csv", downloads.matrix, name="agreement_matrix"),
]
