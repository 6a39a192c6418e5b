"""`smallhours serve`: check the set-up, report any problem in one line, then start the workers."""

import errno
import io
import os
import socket
import sys
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path

import click
from django.conf import settings
from django.core import signing
from django.db import connection

from config import __version__, environment
from config.cli import locks, schema
from config.cli.startup import data_dir_option, load_settings
from config.server import assets, health
from config.server.workers import run


@click.command()
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    default=8000,
    show_default=True,
    envvar="SMALLHOURS_PORT",
    metavar="N",
    help="The port to listen on.",
)
@data_dir_option
@click.option("--lan", is_flag=True, help="Let others on this network join; prints the address and a QR code.")
@click.option("--public-url", metavar="URL", help="The address that players use, behind a tunnel or reverse proxy.")
@click.option("--host", metavar="ADDRESS", help="The interface to listen on. [default: 127.0.0.1; all with --lan]")
@click.option(
    "--workers",
    type=click.IntRange(min=1),
    default=1,
    show_default=True,
    metavar="N",
    help="Worker processes. More than one needs REDIS_URL.",
)
def serve(port: int, data_dir: Path | None, lan: bool, public_url: str | None, host: str | None, workers: int) -> None:
    """Run the server.

    With no options it serves this computer alone, and keeps its data in SQLite.
    Set DATABASE_URL and REDIS_URL to use Postgres and Redis.
    """
    if workers > 1 and not environment.variable("REDIS_URL"):
        raise click.ClickException("Several workers need Redis to reach each other. Set REDIS_URL, or use one worker.")
    host = host or ("0.0.0.0" if lan else "127.0.0.1")
    os.environ["SMALLHOURS_PORT"] = str(port)
    if public_url:
        os.environ["SMALLHOURS_PUBLIC_URL"] = public_url
    allow_hosts(local_name(host))
    lan_urls = open_to_lan(host, port) if lan else []
    with listen(host, port) as listener:
        load_settings(data_dir)
        busy = f"Another Small Hours is using {settings.DATA_DIR}. Stop it, or choose another --data-dir."
        with locks.hold(locks.SERVER, exclusive=settings.EMBEDDED, refusal=busy):
            check_and_migrate()
            print_addresses(f"http://{local_name(host)}:{port}", ip_address(listener.getsockname()[0]), lan_urls)
            run(listener, workers)


def local_name(host: str) -> str:
    """The name by which this computer reaches a server listening on `host`."""
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"[{name}]" if ":" in name else name


def allow_hosts(*names: str) -> None:
    os.environ["SMALLHOURS_OTHER_HOSTS"] = ",".join([environment.variable("SMALLHOURS_OTHER_HOSTS"), *names])


def open_to_lan(host: str, port: int) -> list[str]:
    from config.cli import lan

    addresses = lan.addresses()
    if not addresses:
        raise click.ClickException("This computer is on no network. Join one, or leave out --lan.")
    name = socket.gethostname().lower().removesuffix(".local")
    allow_hosts(*addresses, name, f"{name}.local")
    urls = [f"http://{address}:{port}" for address in ([host] if host in addresses else addresses)]
    public_url = environment.variable("SMALLHOURS_PUBLIC_URL") or urls[0]
    if not public_url.lower().startswith("http://"):
        raise click.ClickException(
            "--lan serves plain http, so it cannot go with an https public URL. Use one of them."
        )
    os.environ["SMALLHOURS_PUBLIC_URL"] = public_url
    return urls


def listen(host: str, port: int) -> socket.socket:
    """Take the port first: a second server must stop before it touches the first one's data."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            problem = f"Port {port} is in use. Stop the program that has it, or choose another with --port."
        else:
            problem = f"Cannot listen on {host} port {port}: {error.strerror}."
        raise click.ClickException(problem) from error
    # Connections inherit this; asyncio's own loop would not set it on a socket made here.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def check_and_migrate() -> None:
    from tables.play.log.discarding import clear_abandoned

    if settings.REDIS_URL and (problem := health.redis_problem()):
        raise click.ClickException(f"Cannot reach the Redis in REDIS_URL: {problem}")
    schema.migrate()
    clear_abandoned()
    refuse_another_key()
    assets.collect(settings.STATICFILES_DIRS[0], settings.STATIC_ROOT)


def refuse_another_key() -> None:
    """Under the wrong key every session reads as a stranger's, and each guest would lose their seat."""
    from django.contrib.sessions.backends.db import SessionStore
    from django.contrib.sessions.models import Session

    latest = Session.objects.order_by("-expire_date").first()
    connection.close()
    if latest is None:
        return
    try:
        # `key_salt` is undocumented, but the public `get_decoded` gives {} for a wrong key and an empty session alike.
        signing.loads(latest.session_data, salt=SessionStore().key_salt)
    except signing.BadSignature:
        raise click.ClickException(
            "This database's sessions were signed with another secret key. Set SECRET_KEY to it "
            "(a generated one is in its data directory's secret-key file), or run `smallhours sign-out-everyone`."
        ) from None


def print_addresses(local_url: str, interface: IPv4Address | IPv6Address, lan_urls: list[str]) -> None:
    url = settings.PUBLIC_URL or local_url
    click.echo(f"Small Hours {__version__} is at {click.style(url + '/', bold=True)}")
    if lan_urls:
        show_qr_code(f"{url}/")
        if interface.is_loopback or interface.is_unspecified:
            click.echo(f"On this computer, {local_url}/ keeps your seat even when the network changes.")
        if others := [other for other in lan_urls if other != url]:
            click.echo(f"If friends cannot connect, try {' or '.join(others)} as --public-url.")
    elif settings.PUBLIC_URL:
        click.echo(f"Point your tunnel or proxy at {local_url}")
    elif interface.is_loopback:
        click.echo("Only this computer can reach it. For friends, add --lan or --public-url.")
    elif interface.is_unspecified:
        click.echo("Other computers can connect. Add --lan or --public-url, so that it knows the address they use.")
    else:
        click.echo("Anyone on that network can reach it, over plain http.")
    kept_in = "Postgres" if environment.variable("DATABASE_URL") else settings.DATA_DIR
    click.echo(f"Tables are kept in {kept_in}. Ctrl+C stops the server.")


def show_qr_code(url: str) -> None:
    import segno

    drawing = io.StringIO()
    segno.make_qr(url).terminal(drawing, compact=True, border=2)
    # White on black whatever the terminal's theme; as bytes, since a Windows pipe's encoding has no block characters.
    for line in drawing.getvalue().splitlines():
        click.echo(click.style(line, fg="bright_white", bg="black") if sys.stdout.isatty() else line.encode())
