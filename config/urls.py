from django.urls import include, path

urlpatterns = [
    path("", include("tables.accounts.urls")),
    path("", include("tables.campaigns.urls")),
    path("", include("tables.chronicle.urls")),
    path("", include("tables.play.urls")),
    path("", include("tables.transfers.urls")),
]
