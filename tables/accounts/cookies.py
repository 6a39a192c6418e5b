from tables.accounts.sessions import LastingSessions as MovedSessions
from tables.accounts.sessions import moved_session

__all__ = ["MovedSessions", "moved_session"]
