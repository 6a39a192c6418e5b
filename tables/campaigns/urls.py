from django.urls import path

from tables.campaigns import keys, views

urlpatterns = [
    path("", views.home, name="home"),
    path("rules/<slug:slug>/", views.rules, name="rules"),
    path("join/<slug:token>/", views.join, name="join"),
    path("seat/<slug:token>/", views.claim_seat, name="claim_seat"),
    path("t/<slug:slug>/rules/", views.rules_of_table, name="rules_of_table"),
    path("t/<slug:slug>/my-seat/", keys.my_link, name="seat_link"),
    path("t/<slug:slug>/manage/", keys.manage, name="manage"),
    path("t/<slug:slug>/archive/", keys.archive, name="archive"),
    path("t/<slug:slug>/invitation/", keys.invitation, name="invitation"),
    path("t/<slug:slug>/seats/<int:number>/reissue/", keys.reissue, name="reissue"),
    path("t/<slug:slug>/delete/", keys.delete, name="delete"),
]
