from django.urls import path

from tables.notices import catching_up, views

urlpatterns = [
    path("service-worker.js", views.service_worker, name="service_worker"),
    path("t/<slug:slug>/manifest.json", views.manifest, name="manifest"),
    path("t/<slug:slug>/notices/", views.notices, name="notices"),
    path("t/<slug:slug>/notices/discord/", views.set_webhook, name="set_webhook"),
    path("t/<slug:slug>/notices/push/", views.subscription, name="subscription"),
    path("t/<slug:slug>/since/", catching_up.since, name="since"),
]
