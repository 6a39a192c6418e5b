"""This computer's addresses on the local network."""

import socket
from ipaddress import IPv4Address, IPv4Network

import psutil

HOME_NETWORKS = IPv4Network("192.168.0.0/16")


def addresses() -> list[str]:
    running = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    return likeliest_first(
        [
            address.address
            for name, found in psutil.net_if_addrs().items()
            for address in found
            if name in running and address.family == socket.AF_INET
        ]
    )


def likeliest_first(candidates: list[str]) -> list[str]:
    """Rank the Wi-Fi address first: container and VM bridges end in .1, and VPNs avoid 192.168.0.0/16."""

    def unlikeliness(address: IPv4Address) -> tuple[bool, ...]:
        return address.is_link_local, address.packed[-1] == 1, address not in HOME_NETWORKS, not address.is_private

    reachable = [address for address in map(IPv4Address, candidates) if not address.is_loopback]
    return [str(address) for address in sorted(reachable, key=unlikeliness)]
