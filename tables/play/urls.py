from django.urls import path

from tables.play import rewording, views

urlpatterns = [
    path("t/<slug:slug>/", views.table, name="table"),
    path("t/<slug:slug>/words/<int:seq>/", rewording.narration, name="narrate"),
    path("t/<slug:slug>/words/<int:seq>/<int:event>/<slug:field>/", rewording.words, name="words"),
]
