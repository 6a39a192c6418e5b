from tables.lobby.seats import *  # noqa: F403
