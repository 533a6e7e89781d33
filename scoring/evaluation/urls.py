from django.urls import path

from scoring.evaluation import side_views, views

urlpatterns = [
    path("scorer/evaluation/", views.development, name="evaluation"),
    path("scorer/evaluation/test/", views.on_test, name="test_evaluation"),
    path(
        "scorer/evaluation/<int:evaluation_id>/tables.<slug:suffix>",
        views.download_tables,
        name="evaluation_tables",
    ),
    path("scorer/evaluation/<int:evaluation_id>/clauses/", side_views.clauses, name="evaluation_clauses"),
    path("scorer/evaluation/rules/", side_views.rules, name="rule_table"),
    path("scorer/evaluation/rules.csv", side_views.rules_csv, name="rule_table_csv"),
    path("scorer/evaluation/predictions/", side_views.predictions, name="predictions"),
    path("scorer/evaluation/predictions/remove/", side_views.remove, name="remove_predictions"),
]
