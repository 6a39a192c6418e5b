from django.urls import path

from tables.accounts import views

urlpatterns = [
    path("account/", views.account, name="account"),
    path("login/", views.login, name="login"),
    path("logout/", views.logout, name="logout"),
]
