from django.urls import path

from scoring.patients import views

urlpatterns = [
    path("patients/", views.drugs, name="patients"),
    path("patients/drug/", views.drug, name="patients_drug"),
    path("patients/drug/<slug:name>.csv", views.chart_file, {"format": "csv"}, name="patients_csv"),
    path("patients/drug/<slug:name>.svg", views.chart_file, {"format": "svg"}, name="patients_svg"),
    path("patients/clauses/", views.clauses, name="patients_clauses"),
    path("patients/update/", views.update, name="update_patients"),
    path("patients/progress/", views.progress, name="patients_progress"),
]
