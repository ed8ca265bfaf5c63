"""Who may reach a page that can move a robot."""

import ipaddress
import os
import secrets
import socket
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from musher.base.files.documents import InputError

TOKEN_VARIABLE = "MUSHER_CONSOLE_TOKEN"  # and not a parameter, which any ROS client could read
MIN_TOKEN = 16
USUAL_PORTS = range(8740, 8780)
_claims: list[socket.socket] = []


@dataclass(frozen=True)
class Address:
    """Where the console listens."""

    host: str
    port: int

    @classmethod
    def of(cls, text: str) -> "Address":
        """Reads PORT or HOST:PORT. Without a host it is loopback."""
        host, _, port = text.strip().rpartition(":")
        if not port.isdecimal() or int(port) > 65535:
            raise InputError(f"the console's address is PORT or HOST:PORT, not '{text[:60]}'")
        return cls(host.strip("[]") or "127.0.0.1", int(port))

    def __str__(self) -> str:
        if ":" in self.host:
            return f"[{self.host}]:{self.port}"
        return f"{self.host}:{self.port}"

    def listen(self) -> socket.socket:
        """Binds the address, or raises InputError with the cause."""
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            return socket.create_server((self.host, self.port), family=family)
        except OSError as error:
            raise InputError(f"the console cannot listen on {self}: {error.strerror}") from None


def prepare(text: str) -> tuple[str, str]:
    """The address with a free port in the place of 0, and its URL. Beyond loopback it makes a token, if none is set."""
    address = Address.of(text)
    if not _is_loopback(address.host) and not os.environ.get(TOKEN_VARIABLE):
        os.environ[TOKEN_VARIABLE] = secrets.token_urlsafe(24)
    token = Access(address).token
    if not address.port:
        address = _claim_usual_port(address)
    with address.listen() as probe:
        address = Address(address.host, probe.getsockname()[1])
    shown = address
    if address.host in ("0.0.0.0", "::"):
        shown = Address(socket.gethostname(), address.port)
    url = f"http://{shown}/"
    if token:
        url += f"?token={quote(token)}"
    return str(address), url


def _claim_usual_port(address: Address) -> Address:
    """The first that is free, so that the same command gets the same port, and an open page finds the new run.

    The port itself may be bound only later, by another process. So the claim is a name that ends with this process.
    """
    for port in USUAL_PORTS:
        claim = socket.socket(socket.AF_UNIX)
        try:
            claim.bind(f"\0musher-console-{port}")
            Address(address.host, port).listen().close()
        except (OSError, InputError):
            claim.close()
        else:
            _claims.append(claim)
            return Address(address.host, port)
    return address


class Access:
    """Checks each request's host name, origin and token."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self.token = os.environ.get(TOKEN_VARIABLE, "")
        if (self.token or not _is_loopback(address.host)) and len(self.token) < MIN_TOKEN:
            raise InputError(f"{TOKEN_VARIABLE} must have at least {MIN_TOKEN} characters")

    def refusal(self, headers: Mapping[str, str], token: str) -> str:
        """Why a request with these headers and this token is turned away, or nothing if it is let in."""
        host = headers.get("Host", "")
        if not self._is_own(host):
            return "This is not the console's host name."
        origin = f"http://{host}"
        if headers.get("Origin", origin) != origin or headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
            return "A page from elsewhere may not use the console. Type its address into the browser."
        if self.token and not secrets.compare_digest(token.encode(errors="replace"), self.token.encode()):
            return "This needs the console's token."
        return ""

    def _is_own(self, host: str) -> bool:
        """A stranger's name that points here is how a web page reaches into a network."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        if "@" in host:
            return False
        if _is_loopback(self._address.host):
            return _is_loopback(name)
        own = socket.gethostname().lower()
        return name in ("localhost", self._address.host.lower(), own, f"{own}.local") or _ip(name) is not None


def _ip(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _is_loopback(host: str) -> bool:
    address = _ip(host)
    return host == "localhost" or (address is not None and address.is_loopback)
