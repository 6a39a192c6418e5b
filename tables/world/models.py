import secrets
from collections.abc import Iterable

from django.db import models
from django.utils import timezone

from rules.core.text import one_line
from rules.core.words import searchable
from tables.campaigns.models import Campaign
from tables.play.index import labels

PAGE_NAME_LIMIT = 120
PAGE_LIMIT = 10_000
SEGMENTS = (4, 6, 8)
MARKS = 512
BATCH = 200  # rows written by one statement


class PageKind(models.TextChoices):
    PERSON = "person"
    PLACE = "place"
    FACTION = "faction"
    THREAD = "thread"
    SCENE = "scene"
    CLOCK = "clock"
    HANDOUT = "handout"
    NOTE = "note"


def new_key() -> str:
    """Random, because a gap in a run of numbers would betray a hidden page."""
    return secrets.token_hex(6)


def thread_key(number: int) -> str:
    """The `Origin.key` of a thread that play opened."""
    return f"thread:{number}"


def thread_numbers(keys: Iterable[str]) -> tuple[int, ...]:
    return tuple(int(key.removeprefix("thread:")) for key in keys if key.startswith("thread:"))


def mentionable(name: str) -> str:
    """A name as it can stand inside "@[...]"."""
    return one_line(name).replace("[", "(").replace("]", ")")


def lookup(name: str) -> str:
    """The form in which names are compared, short enough for an index."""
    return searchable(mentionable(name))[:300]


def mark(name: str) -> str:
    """Such as "(403)". Names share the marks, so that those of any text are short enough for an index."""
    return f"({labels.bucket(name) % MARKS})"


def mention_marks(*texts: str) -> str:
    return "".join(sorted({mark(name) for text in texts for name in labels.mentioned(text)}))


class Page(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pages", db_index=False)
    key = models.CharField(max_length=12, default=new_key)
    kind = models.CharField(max_length=12, choices=PageKind)
    name = models.TextField()
    lookup = models.TextField()
    hidden = models.BooleanField(default=False)
    author = models.IntegerField(default=0)  # a seat, or 0 for a page that play made
    locked = models.BooleanField(default=False)  # only its author and GMs may edit it
    untouched = models.BooleanField(default=False)  # all of it came from play, so it goes if that move is undone
    # Of a thread, a clock or a scene. A scene is "open" while it is queued, and "picked up" while it is played.
    progress = models.CharField(max_length=12, default="open")
    position = models.IntegerField(default=0)  # in the queue of scenes
    segments = models.IntegerField(default=6)
    filled = models.IntegerField(default=0)
    shown = models.BooleanField(default=False)  # on the table
    picture = models.CharField(max_length=12, default="")  # its version
    text = models.TextField(default="")  # the table's part
    secret = models.TextField(default="")  # the GMs' part
    # Folded, for search.
    words = models.TextField(default="")
    secret_words = models.TextField(default="")
    mentions = models.TextField(default="", db_default="")  # a `mark` for each name in either part

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="one_page_a_key")]
        indexes = [
            models.Index(fields=["campaign", "lookup", "hidden"], name="pages_by_name"),
            models.Index(fields=["campaign", "kind", "hidden"], name="pages_by_kind"),
            # It holds all that a search for backlinks reads.
            models.Index(fields=["campaign", "mentions", "id"], name="pages_by_mentions"),
            models.Index(fields=["campaign"], condition=models.Q(shown=True), name="pages_shown"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def owner(self) -> str:
        """As `tables.pictures` knows it."""
        return f"page-{self.key}"

    def indexed(self) -> "Page":
        """Call before saving a change to its name or either part."""
        self.lookup = lookup(self.name)
        self.words, self.secret_words = searchable(f"{self.name}\n{self.text}"), searchable(self.secret)
        self.mentions = mention_marks(self.text, self.secret)
        return self


class PageVersion(models.Model):
    page = models.ForeignKey(Page, models.CASCADE, related_name="versions")
    at = models.DateTimeField(default=timezone.now)
    by = models.TextField()
    public = models.BooleanField()  # players could read the page, and what they read had changed
    name = models.TextField()
    text = models.TextField()
    secret = models.TextField()

    class Meta:
        db_table = "world_version"

    def __str__(self) -> str:
        return f"{self.name} at {self.at}"


class Alias(models.Model):
    """A former name of a page or a character. Mentions of it still lead there."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, db_index=False)
    page = models.ForeignKey(Page, models.CASCADE, null=True, related_name="aliases")
    character = models.IntegerField(default=0)
    name = models.TextField()
    lookup = models.TextField()
    secret = models.BooleanField(default=False)  # it was given up while the page was hidden

    class Meta:
        indexes = [models.Index(fields=["campaign", "lookup"], name="aliases_by_name")]

    def __str__(self) -> str:
        return self.name


class Origin(models.Model):
    """A person, thread or note in the log, and its page. It outlives the page, so that a rebuild makes no other."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, db_index=False)
    key = models.CharField(max_length=40)  # "person:<hash of the name>", "thread:3" or "note:-1"
    page = models.ForeignKey(Page, models.SET_NULL, null=True, related_name="origins")
    name = models.TextField(default="")  # as the log has it
    figures = models.TextField(default="")  # how it came up in play, a line each

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="one_origin_a_key")]

    def __str__(self) -> str:
        return self.key


class PageTie(models.Model):
    """Reads as a sentence: the page, the label, the other page."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="ties")
    other = models.ForeignKey(Page, models.CASCADE, related_name="+")
    label = models.TextField()
    secret = models.BooleanField(default=False)

    class Meta:
        db_table = "world_tie"

    def __str__(self) -> str:
        return self.label
