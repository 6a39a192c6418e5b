from django.urls import include, path

from tables.world.views import actions, reading, writing

_world = [
    path("", reading.index, name="world"),
    path("new/", writing.new, name="new_page"),
    path("names/", reading.names, name="page_names"),
    path("on-table/", reading.on_table, name="on_table"),
    path("screen/", reading.screen, name="gm_screen"),
    path("<slug:key>/", reading.page, name="page"),
    path("<slug:key>/edit/", writing.edit, name="edit_page"),
    path("<slug:key>/do/", actions.act, name="page_action"),
    path("<slug:key>/mentioned/", reading.mentioned, name="page_mentions"),
    path("<slug:key>/versions/", reading.versions, name="page_versions"),
    path("<slug:key>/picture/", writing.set_picture, name="set_page_picture"),
    path("<slug:key>/picture/<slug:size>.webp", reading.picture, name="page_picture"),
]

urlpatterns = [path("t/<slug:slug>/world/", include(_world))]
