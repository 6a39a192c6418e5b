"""Web Push and Discord. The log is the outbox: each receiver has a cursor in it, so no move writes or waits."""
