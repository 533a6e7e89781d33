from django.urls import include, path

from scoring.proposals import lexicon_views, views

pages = [
    path("", views.proposals, name="proposals"),
    path("mine/", views.mine, name="mine"),
    path("progress/", views.progress, name="mining_progress"),
    path("top/", views.top, name="top_proposals"),
    path("decide/", views.decide, name="decide_proposals"),
    path("tallies/", views.tallies, name="proposal_tallies"),
    path("preview/", views.preview, name="preview_proposals"),
    path("lexicon/", lexicon_views.lexicon, name="induced_lexicon"),
    path("lexicon/export/", lexicon_views.export, name="export_lexicon"),
]

urlpatterns = [path("scorer/proposals/", include(pages))]
