"""Taking a large file from a form."""

from io import BytesIO

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest


def in_memory(request: HttpRequest, upload: "UploadedFile[bytes]") -> BytesIO:
    """Closes the request's temporary files, which after a quick upload the kernel has yet to write out.

    A move's commit would wait behind that write, and again when the files were freed.
    """
    content = BytesIO(upload.read())
    request.close()
    return content
