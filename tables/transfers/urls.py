from django.urls import path

from tables.limits.progress import progress
from tables.transfers import pack_views, views

urlpatterns = [
    path("t/<slug:slug>/export/", views.export, name="export"),
    path("import/", views.import_campaign, name="import"),
    path("progress/", progress, name="progress"),
    path("t/<slug:slug>/world/packs/", pack_views.packs, name="packs"),
    path("t/<slug:slug>/world/packs/add/", pack_views.add, name="add_pack"),
    path("t/<slug:slug>/world/packs/export/", pack_views.export, name="export_pack"),
]
