"""Django's file storage, on the database: every worker sees a file, and transactions and backups cover it."""

from typing import Any

from django.core.files.base import ContentFile, File
from django.core.files.storage import Storage

from tables.pictures.models import StoredFile


class DatabaseStorage(Storage):
    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        content = StoredFile.objects.filter(name=name).values_list("content", flat=True).first()
        if content is None:
            raise FileNotFoundError(name)
        return ContentFile(bytes(content), name)

    def _save(self, name: str, content: "File[Any]") -> str:
        name = name.replace("\\", "/")  # On Windows, Django has rejoined it with a backslash.
        return StoredFile.objects.create(name=name, content=b"".join(content.chunks())).name

    def delete(self, name: str) -> None:
        StoredFile.objects.filter(name=name).delete()

    def exists(self, name: str) -> bool:
        return StoredFile.objects.filter(name=name).exists()
