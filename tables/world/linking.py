"""Renders a page that shows people's writing, with its mentions as its reader knows them."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from rules.core.story import Line
from rules.core.text import one_line
from tables.prose import as_text
from tables.world import mentions
from tables.world.viewer import Viewer

EXCERPT = 240  # characters


def render_linked(
    request: HttpRequest, viewer: Viewer, template: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    follow, campaign = mentions.follower(viewer), viewer.campaign
    shared = {"campaign": campaign, "game": campaign.rules, "excerpt": lambda line: _excerpt(follow(line))}
    response = render(request, template, context | shared, status=status)
    response.content = str(mentions.linked(response.content.decode(), viewer))
    return response


def _excerpt(line: Line) -> str:
    """Its beginning, cut after a sentence if one ends near the limit, and otherwise after a word."""
    text = one_line(as_text(line))
    if len(text) <= EXCERPT:
        return text
    whole, stop, _ = text[:EXCERPT].rpartition(". ")
    return whole + stop.strip() if len(whole) > EXCERPT / 3 else f"{text[:EXCERPT].rsplit(' ', 1)[0]}…"
