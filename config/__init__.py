"""Settings, URLs, the ASGI application and the `smallhours` command."""

__version__ = "0.4.0"
