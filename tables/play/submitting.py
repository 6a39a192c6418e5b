"""Commits a move from a page or the command line, rather than from a socket. Each function raises its `Refusal`."""

from rules.engine.commands import Command
from tables.campaigns.models import Campaign, Seat, new_token
from tables.play.live.rooms import announce
from tables.play.log import commit, load
from tables.play.log.commit import Submission


def play(campaign: Campaign, move: Submission) -> load.Version:
    """Make no `Revision` inside a transaction: it may search or replay the log, and SQLite has one write lock."""
    version, refusal = commit.submit(load.empty(campaign.pk, campaign.rules), move)
    if refusal:
        raise refusal
    announce([campaign.pk])
    return version


def play_as(seat: Seat, command: Command) -> None:
    play(seat.campaign, Submission(command, seat.number, new_token(), seat.reissues))
