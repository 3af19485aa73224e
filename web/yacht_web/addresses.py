"""The addresses at which phones may reach this computer."""

import re
from ipaddress import IPv4Address

import ifaddr

# The usual names of tunnels, and of networks that exist only inside this computer.
_NOT_FOR_PHONES = re.compile(
    r"^(u?tun|tap|wg|ppp|ipsec|zt|docker|br-|veth|virbr|bridge|vmnet|vboxnet)|"
    r"vpn|wireguard|wintun|tailscale|zerotier|nordlynx|hyper-v|virtualbox|vmware|anyconnect",
    re.IGNORECASE,
)
_TOO_NARROW = 30  # From this prefix on, a network has no room for a phone.


def network_addresses() -> list[str]:
    """List addresses, the likeliest first. The default route won't do: a VPN takes it over."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        for each in (ip for ip in adapter.ips if ip.is_IPv4):
            address = IPv4Address(each.ip)
            is_virtual = bool(_NOT_FOR_PHONES.search(adapter.nice_name))
            is_unlikely = is_virtual or each.network_prefix >= _TOO_NARROW
            is_a_homes = str(address).startswith("192.168.")
            if not (address.is_loopback or address.is_link_local):
                ranked.append((is_unlikely, not address.is_private, not is_a_homes, str(address)))
    return [address for *_, address in sorted(ranked)]
