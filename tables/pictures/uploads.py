"""Taking a picture from a form."""

from django.http import HttpRequest

from rules.core.refusal import found
from tables.limits import quotas
from tables.pictures import album
from tables.pictures.converter import Converted


def posted_picture(request: HttpRequest) -> Converted:
    """The form's `picture`, counted against its sender's limit and converted. Raises a `Refusal`."""
    upload = found(request.FILES.get("picture"), "Choose a picture first.")
    quotas.PICTURES.use(quotas.visitor(request))
    return album.convert(upload)
