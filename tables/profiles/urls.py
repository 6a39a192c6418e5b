from django.urls import path

from tables.profiles import views

_CHARACTER = "t/<slug:slug>/history/characters/<int:which>/"

urlpatterns = [
    path("t/<slug:slug>/history/undone/", views.undone, name="undone_characters"),
    path(f"{_CHARACTER}profile/", views.profile, name="profile"),
    path(f"{_CHARACTER}notes/", views.private_notes, name="private_notes"),
    path(f"{_CHARACTER}picture/", views.set_portrait, name="set_portrait"),
    path(f"{_CHARACTER}<slug:size>.webp", views.portrait, name="portrait"),
    path("chronicle/<slug:token>/characters/<int:which>/<slug:size>.webp", views.portrait, name="shared_portrait"),
]
