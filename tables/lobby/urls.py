from django.urls import path

from tables.lobby import accounts, evening, managing, views

urlpatterns = [
    path("", views.home, name="home"),
    path("account/", accounts.account, name="account"),
    path("login/", accounts.login, name="login"),
    path("logout/", accounts.logout, name="logout"),
    path("rules/<slug:slug>/", views.rules, name="rules"),
    path("join/<slug:token>/", views.join, name="join"),
    path("seat/<slug:token>/", views.claim_seat, name="claim_seat"),
    path("t/<slug:slug>/rules/", views.rules_of_table, name="rules_of_table"),
    path("t/<slug:slug>/my-seat/", managing.my_link, name="seat_link"),
    path("t/<slug:slug>/evening/", evening.evening, name="evening"),
    path("t/<slug:slug>/evening.ics", evening.calendar, name="calendar"),
    path("t/<slug:slug>/manage/", managing.manage, name="manage"),
    path("t/<slug:slug>/archive/", managing.archive, name="archive"),
    path("t/<slug:slug>/invitation/", managing.invitation, name="invitation"),
    path("t/<slug:slug>/seats/<int:number>/reissue/", managing.reissue, name="reissue"),
    path("t/<slug:slug>/seats/<int:number>/link/", managing.reissued, name="reissued"),
    path("t/<slug:slug>/delete/", managing.delete, name="delete"),
]
