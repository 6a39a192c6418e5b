from django.urls import include, path

urlpatterns = [
    path("", include("tables.lobby.urls")),
    path("", include("tables.chronicle.urls")),
    path("", include("tables.notices.urls")),
    path("", include("tables.play.urls")),
    path("", include("tables.profiles.urls")),
    path("", include("tables.transfers.urls")),
    path("", include("tables.world.urls")),
]

handler404 = "tables.lobby.dead_ends.not_found"
