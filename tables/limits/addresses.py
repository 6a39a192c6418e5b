"""Groups network addresses, so that limits count each household once."""

from functools import lru_cache
from ipaddress import IPv4Address, IPv6Network, ip_address


@lru_cache(maxsize=1024)
def household(address: str) -> str:
    """An IPv4 address, or the network of an IPv6 one: a home is given a whole /64, and may use any of it."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(parsed, IPv4Address):
        return str(parsed)
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
