"""Settings, URLs, the ASGI application and the `smallhours` command."""

__version__ = "0.5.0"
