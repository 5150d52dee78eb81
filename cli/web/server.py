"""Listens, prints the links, and closes idle games until it is stopped."""

import ipaddress
import logging
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from threading import Event, Thread

from waitress import create_server

from twentyone.engine import UsageError
from twentyone.replays import WriteError
from twentyone.replays.disk.locks import sole_writer

from .classroom import Classroom
from .limits import MAX_CONNECTIONS, MAX_OPEN_GAMES, MAX_REQUEST_BYTES
from .site import make_site

THREADS = 8
SWITCH_SECONDS = 0.0005  # for which a thread may keep the interpreter from others
QUIET_SECONDS = 30  # after which a connection is closed
NOWHERE = {socket.AF_INET: "192.0.2.1", socket.AF_INET6: "2001:db8::1"}  # kept for examples
FILES_A_GAME = 2  # its log and its lock
SPARE_FILES = 64  # for Python itself, and for what the threads read and write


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


def _own_address(family: socket.AddressFamily) -> str:
    """The address that this machine has on its network. Choosing a route sends nothing."""
    with suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as probe:
        probe.connect((NOWHERE[family], 9))
        return str(probe.getsockname()[0])
    if family == socket.AF_INET6:
        return "::1"
    with suppress(OSError):
        return socket.gethostbyname(socket.gethostname())
    return "127.0.0.1"


def _link(host: str, listener: socket.socket) -> str:
    bound, port, *_ = listener.getsockname()
    shown = _own_address(listener.family) if ipaddress.ip_address(bound).is_unspecified else host
    return f"http://[{shown}]:{port}/" if ":" in shown else f"http://{shown}:{port}/"


def _share_of_limits() -> float:
    """Asks the system for enough open files, and gives the share of them that it allows."""
    if sys.platform == "win32":
        return 1
    import resource

    wanted = SPARE_FILES + MAX_CONNECTIONS + FILES_A_GAME * MAX_OPEN_GAMES
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    now, most = (wanted if n == resource.RLIM_INFINITY else min(n, wanted) for n in limits)
    if now < most:
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, limits[1]))
    if most < 2 * SPARE_FILES:
        raise UsageError(f"the system allows only {most} open files; raise that with ulimit -n")
    return (most - SPARE_FILES) / (wanted - SPARE_FILES)


def _watch(classroom: Classroom, stopped: Event) -> None:
    while not stopped.wait(min(10, classroom.idle_seconds / 4)):
        classroom.close_idle_games()


def serve(
    classroom: Classroom, host: str, listener: socket.socket, announce: Callable[[str, str], None]
) -> None:
    """`announce` gets the players' link and the teacher's. Returns after Ctrl-C."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is normal
    # Judging the class keeps one thread busy, and a move must not wait for it at every step.
    sys.setswitchinterval(SWITCH_SECONDS)
    link, stopped, share = _link(host, listener), Event(), _share_of_limits()
    with ExitStack() as stack:
        try:
            stack.enter_context(sole_writer(classroom.store.folder))
        except WriteError as error:
            raise WriteError(
                f"cannot serve {classroom.folder}, which may be read-only or in use by another"
                f" table: {error}"
            ) from error
        classroom.pause()  # the last table may have been killed
        server = create_server(
            make_site(classroom, host, link),
            sockets=[listener],
            threads=THREADS,
            connection_limit=int(share * MAX_CONNECTIONS),
            channel_timeout=QUIET_SECONDS,
            max_request_body_size=8 * MAX_REQUEST_BYTES,  # below this, the refusal is a proper page
            max_request_header_size=2 * MAX_REQUEST_BYTES,
            asyncore_use_poll=True,
        )
        (watcher := Thread(target=_watch, args=(classroom, stopped))).start()
        for step in (classroom.pause, watcher.join, stopped.set):  # these run last to first
            stack.callback(step)
        announce(link, f"{link}class/{classroom.teachers_secret}")
        server.run()
