"""Listens, prints the links, and closes idle games until it is stopped."""

import ipaddress
import logging
import socket
from collections.abc import Callable
from contextlib import ExitStack, suppress
from threading import Event, Thread

from waitress import create_server

from twentyone.engine import UsageError
from twentyone.replays import WriteError
from twentyone.replays.disk.locks import sole_writer

from .guards import teachers_secret
from .hall import Hall
from .limits import MAX_CONNECTIONS, MAX_REQUEST_BYTES
from .site import make_site

THREADS = 8
QUIET_SECONDS = 30  # after which a connection is closed
NOWHERE = ("192.0.2.1", 9)  # an address that is kept for examples


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=MAX_CONNECTIONS)
    except (OSError, TypeError, ValueError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise UsageError(
            f"cannot listen on port {port} of {host}: {cause}. If the port is busy, choose another"
            " with --port, or a free one with --port 0"
        ) from error


def _own_address() -> str:
    """The address that this machine has on its network. Choosing a route sends nothing."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(NOWHERE)
        return str(probe.getsockname()[0])
    with suppress(OSError):
        return socket.gethostbyname(socket.gethostname())
    return "127.0.0.1"


def _link(host: str, listener: socket.socket) -> str:
    bound, port, *_ = listener.getsockname()
    shown = _own_address() if ipaddress.ip_address(bound).is_unspecified else host
    return f"http://[{shown}]:{port}/" if ":" in shown else f"http://{shown}:{port}/"


def _watch(hall: Hall, stopped: Event) -> None:
    while not stopped.wait(min(10, hall.idle_seconds / 4)):
        hall.close_idle_games()


def serve(
    hall: Hall, host: str, listener: socket.socket, announce: Callable[[str, str], None]
) -> None:
    """`announce` gets the players' link and the teacher's. Returns after Ctrl-C."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no news
    link, stopped = _link(host, listener), Event()
    with ExitStack() as stack:
        try:
            stack.enter_context(sole_writer(hall.office.folder))
        except WriteError as error:
            raise WriteError(
                f"cannot serve {hall.folder}, which may be read-only or in use by another table:"
                f" {error}"
            ) from error
        server = create_server(
            make_site(hall, host, link),
            sockets=[listener],
            threads=THREADS,
            connection_limit=MAX_CONNECTIONS,
            channel_timeout=QUIET_SECONDS,
            max_request_body_size=8 * MAX_REQUEST_BYTES,  # below this, the refusal is a proper page
            max_request_header_size=2 * MAX_REQUEST_BYTES,
            asyncore_use_poll=True,
        )
        (watcher := Thread(target=_watch, args=(hall, stopped))).start()
        for step in (hall.pause, watcher.join, stopped.set):  # these run last to first
            stack.callback(step)
        announce(link, f"{link}class/{teachers_secret(hall)}")
        server.run()
