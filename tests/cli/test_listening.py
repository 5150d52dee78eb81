import socket
import subprocess
import sys
from contextlib import ExitStack
from http.client import HTTPConnection
from unittest.mock import MagicMock

import program
import pytest
from web_table import Server, Visitor

from twentyone.cli.web import server

needs_ulimit = pytest.mark.skipif(sys.platform == "win32", reason="it has no ulimit")


def serve_under(limit, monkeypatch):
    def start(line):
        shell = ["sh", "-c", f'ulimit {limit} && exec "$0" {line}', program.PROGRAM]
        return subprocess.Popen(shell, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    monkeypatch.setattr(program, "start", start)
    return Server("class", "--game dice")


def leave_idle(connections, table, stack):
    for _ in range(connections):
        stack.enter_context(socket.create_connection(("127.0.0.1", table.port)))


@needs_ulimit
def test_a_low_limit_on_open_files_is_raised_where_the_system_lets_it(monkeypatch):
    with serve_under("-Sn 256", monkeypatch) as table, ExitStack() as stack:
        leave_idle(260, table, stack)
        last = HTTPConnection("127.0.0.1", table.port, timeout=10)
        stack.callback(last.close)
        last.request("GET", "/")
        assert last.getresponse().status == 200


@needs_ulimit
def test_idle_connections_leave_files_for_pages_and_open_games(monkeypatch):
    with serve_under("-n 256", monkeypatch) as table, ExitStack() as stack:
        (signed_in := Visitor(table)).get(table.sign_in)
        assert all(Visitor(table).start().status == 200 for _ in range(35))
        stack.callback((teacher := HTTPConnection("127.0.0.1", table.port, timeout=30)).close)
        teacher.connect()
        leave_idle(260, table, stack)
        assert "Ctrl-C" in table.process.stderr.readline()
        assert "reached the connection limit" in table.process.stderr.readline()
        teacher.request("GET", "/class", headers={"Cookie": signed_in.session})
        page = teacher.getresponse()
        assert page.status == 200 and b"Too many open files" not in page.read()


@pytest.mark.parametrize(
    ("host", "has_route", "link"),
    [
        ("::", True, "http://[2001:db8::7]:8021/"),
        ("::", False, "http://[::1]:8021/"),
        ("0.0.0.0", True, "http://192.0.2.7:8021/"),
    ],
)
def test_the_link_is_of_the_family_that_the_table_listens_on(host, has_route, link, monkeypatch):
    own = {socket.AF_INET: "192.0.2.7", socket.AF_INET6: "2001:db8::7"}

    def fake_socket(family=socket.AF_INET, *_, **__):
        probe = MagicMock()
        probe.__enter__.return_value = probe
        probe.getsockname.return_value = own[family], 1
        probe.connect.side_effect = None if has_route else OSError
        return probe

    monkeypatch.setattr(socket, "socket", fake_socket)
    monkeypatch.setattr(socket, "gethostbyname", lambda _: own[socket.AF_INET])
    listener = MagicMock(family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.getsockname.return_value = host, 8021
    assert server._link(host, listener) == link


def test_the_host_may_be_copied_from_a_link_with_its_brackets(cli, monkeypatch):
    monkeypatch.setattr(server, "listen", listen := MagicMock())
    monkeypatch.setattr(server, "serve", MagicMock())
    assert cli("serve class --host [::1] --port 0").code == 0
    listen.assert_called_once_with("::1", 0)
