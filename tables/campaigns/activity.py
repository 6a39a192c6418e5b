from tables.lobby.activity import *  # noqa: F403
