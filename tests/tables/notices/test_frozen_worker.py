"""A worker stops at some point of its turn for longer than its lease, while another carries on."""

import pytest

from rules.shared.writing.revisions import DeleteWords, EditWords
from rules.shared.writing.talk import Say
from tables.notices import discord as posting
from tables.notices import webhook
from tests.tables.readers import Reader

# What it was about to do, or had just done.
POINTS = [(posting.load, "latest"), (webhook, "post"), (webhook, "revise")]


@pytest.mark.parametrize("done", [False, True], ids=["before", "after"])
@pytest.mark.parametrize(("module", "name"), POINTS, ids=[name for _, name in POINTS])
def test_a_frozen_worker_leaves_one_message_which_follows_its_words(
    stored, discord, later, monkeypatch, module, name, done
):
    gm, step = Reader(stored.campaign, 1), getattr(module, name)
    gm.client.post(f"{gm.table}notices/discord/", {"address": discord.address, "topics": ["story"]})
    stored.move(2, Say("/narrate The old words."))
    said = stored.head.seq

    def frozen(*args):
        monkeypatch.setattr(module, name, step)
        result = step(*args) if done else None
        stored.move(2, EditWords(said, 0, "text", "The new words."))
        later()
        assert "The new words." in discord.text
        return result if done else step(*args)

    monkeypatch.setattr(module, name, frozen)
    later()
    assert list(discord.messages.values()) == ["The new words."]
    stored.move(2, DeleteWords(said, 0, "text"))
    later()
    assert discord.messages == {}
