from django.urls import path

from tables.transfers import views

urlpatterns = [
    path("t/<slug:slug>/export/", views.export, name="export"),
    path("import/", views.import_campaign, name="import"),
]
