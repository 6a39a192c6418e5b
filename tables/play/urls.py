from django.urls import path

from tables.play import views

urlpatterns = [path("t/<slug:slug>/", views.table, name="table")]
