from django.urls import path

from scoring.facts import browsing, views

urlpatterns = [
    path("scorer/facts/", views.facts, name="facts"),
    path("scorer/facts/files/<int:file_id>/remove/", views.remove_file, name="remove_drug_file"),
    path("scorer/facts/mine/", views.mine, name="mine_facts"),
    path("scorer/facts/progress/", views.progress, name="facts_progress"),
    path("scorer/facts/methods/", views.methods, name="fact_methods"),
    path("scorer/facts/list/", browsing.fact_list, name="fact_list"),
    path("scorer/facts/list/<int:fact_id>/", browsing.fact, name="fact"),
    path("scorer/facts/patterns/", browsing.patterns, name="fact_patterns"),
    path("scorer/facts/ambiguous/", browsing.concepts, name="ambiguous_concepts"),
    path("scorer/facts/ambiguous/<int:concept_id>/", browsing.concept, name="ambiguous_concept"),
]
