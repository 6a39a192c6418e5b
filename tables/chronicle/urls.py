from django.urls import URLPattern, path

from tables.chronicle import book, captioning, vault, views


def _pages(home: str, name: str) -> list[URLPattern]:
    return [
        path(home, views.overview, name=name),
        path(f"{home}characters/<int:which>/", views.character, name=f"{name}_character"),
        path(f"{home}characters/<int:which>/sheet/", views.sheet, name=f"{name}_sheet"),
        path(f"{home}nights/<int:which>/", views.night, name=f"{name}_night"),
        path(f"{home}nights/<int:which>.md", views.night_markdown, name=f"{name}_markdown"),
        path(f"{home}book/", book.book, name=f"{name}_book"),
        path(f"{home}book.zip", vault.download_vault, name=f"{name}_vault"),
        path(f"{home}web/", views.relationships, name=f"{name}_web"),
        path(f"{home}log/", views.log, name=f"{name}_log"),
    ]


urlpatterns = [
    *_pages("t/<slug:slug>/history/", "history"),
    *_pages("chronicle/<slug:token>/", "chronicle"),
    path("t/<slug:slug>/history/previously/", views.previously, name="previously"),
    path("t/<slug:slug>/history/caption/", captioning.caption, name="caption"),
    path("t/<slug:slug>/share/", views.share, name="share"),
]
