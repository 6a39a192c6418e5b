from django.urls import path

from tables.play import erasing, freshness, rewording, views

urlpatterns = [
    path("t/<slug:slug>/", views.table, name="table"),
    path("t/<slug:slug>/earlier/", views.earlier, name="earlier_entries"),
    path("t/<slug:slug>/words/<int:seq>/", rewording.narration, name="narrate"),
    path("t/<slug:slug>/words/<int:seq>/<int:event>/<slug:field>/", rewording.words, name="words"),
    path("t/<slug:slug>/erase/", erasing.erase, name="erase"),
    path("t/<slug:slug>/stale/", freshness.stale, name="stale"),
    path("chronicle/<slug:token>/stale/", freshness.stale, name="shared_stale"),
]
