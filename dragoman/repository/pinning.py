"""Makes libgit2 connect to addresses that were checked, and not ask the DNS a second time.

It has no option for that, and TLS needs the name. So for HTTPS it is given a proxy, which
lives for one connection and leads nowhere else.
"""

import select
import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from urllib.request import getproxies, proxy_bypass

# In seconds. The second is for each read and write, so a transfer may last while it keeps moving.
CONNECT_TIMEOUT, SILENCE_TIMEOUT = 15, 120
_CHUNK = 256 * 1024
_LONGEST_LINE = 16 * 1024


def has_proxy(host: str, *schemes: str) -> bool:
    """Whether the operator's proxy serves the host. That one resolves the name itself."""
    return not getproxies().keys().isdisjoint(schemes) and not proxy_bypass(host)


def _connect_to_any(addresses: Sequence[str], port: int) -> socket.socket:
    for address in addresses[:-1]:
        with suppress(OSError):
            return socket.create_connection((address, port), CONNECT_TIMEOUT)
    return socket.create_connection((addresses[-1], port), CONNECT_TIMEOUT)


@contextmanager
def proxy_to(addresses: Sequence[str]) -> Iterator[str]:
    """The URL of a proxy that tunnels to these addresses, whichever host it is asked for."""
    ended, ending = socket.socketpair()
    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"

    def accept() -> None:
        with listener, ended, suppress(OSError):
            while _readable(listener, ended) == [listener]:
                arguments = listener.accept()[0], ended.dup(), addresses
                threading.Thread(target=_relay, args=arguments, daemon=True).start()

    with ending:
        threading.Thread(target=accept, daemon=True).start()
        yield url


def _relay(client: socket.socket, ended: socket.socket, addresses: Sequence[str]) -> None:
    with client, ended, suppress(OSError, ValueError):
        client.settimeout(CONNECT_TIMEOUT)
        # Unbuffered, so that nothing is read beyond the lines.
        with client.makefile("rb", buffering=0) as lines:
            _, target, _ = lines.readline(_LONGEST_LINE).split()
            while lines.readline(_LONGEST_LINE).strip():
                pass
        port = int(target.rpartition(b":")[2])
        with _connect_to_any(addresses, port) as server:
            client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            _pass_on(client, server, ended)


def _pass_on(client: socket.socket, server: socket.socket, ended: socket.socket) -> None:
    for each in (client, server):
        each.settimeout(SILENCE_TIMEOUT)
        each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    while ended not in (ready := _readable(client, server, ended)):
        for each in ready:
            if not (data := each.recv(_CHUNK)):
                return
            (server if each is client else client).sendall(data)


def _readable(*sockets: socket.socket) -> list[socket.socket]:
    poll = select.poll()
    for each in sockets:
        poll.register(each, select.POLLIN)
    ready = dict(poll.poll())
    return [each for each in sockets if each.fileno() in ready]
