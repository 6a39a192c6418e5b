from tables.lobby.urls import *  # noqa: F403
