"""A real `twentyone serve` on loopback, and a visitor who reads its pages and sends its forms."""

import html
import re
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import program

# With known secrets, each of these nonces deals such a first round of blackjack.
DOUBLE_WINS = "2"
A_PAIR_AGAINST_AN_ACE = "18"
TWENTY_AGAINST_A_NATURAL = "319"
THREE_SPLITS_AND_FOUR_HITS = "5851"


def with_known_secrets(folder):
    """Gives a table's folder a fixed key."""
    (hidden := Path(folder, ".table")).mkdir(parents=True)
    (hidden / "key").write_bytes(bytes(32))
    return folder


class Server:
    def __init__(self, folder, flags="", port=0):
        self.folder = Path(folder).absolute()
        self.process = program.start(f"serve {self.folder} --port {port} {flags}")
        lines = [self.process.stdout.readline() for _ in range(2)]
        assert all(lines), self.process.stderr.read()
        self.link, self.teachers_link = (line.split()[-1] for line in lines)
        self.port, self.sign_in = urlsplit(self.link).port, urlsplit(self.teachers_link).path

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        errors = self.process.communicate(timeout=30)[1]
        assert "Traceback" not in errors, errors

    def log_of(self, visitor):
        return next(self.folder.glob(f"*{visitor.game[-16:-8]}.t21"))


@dataclass
class Page:
    status: int
    path: str
    body: bytes
    headers: dict

    @property
    def text(self):
        return self.body.decode()

    @property
    def words(self):
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", self.text)).split())

    @property
    def hidden(self):
        return dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', self.text))

    @property
    def moves(self):
        return re.findall(r'name="move" value="(\w+)"', self.text)

    @property
    def tiles(self):
        return re.findall(r'role="img" aria-label="(.*?)"', self.text)

    def code(self, name):
        return re.search(rf'<code id="{name}">(\w+)', self.text)[1]


@dataclass
class Visitor:
    server: Server
    cookie: str = ""
    game: str = ""
    page: Page = field(init=False)
    session: str = ""
    """The cookie that holds the teacher's sign-in, and any notice for the next page."""

    @classmethod
    def knowing_the_secrets(cls, server):
        """A secret follows from the table's key, this cookie and the nonce."""
        return cls(server, "twentyone=" + "0" * 32)

    @classmethod
    def dealt(cls, server, nonce, **more):
        (visitor := cls.knowing_the_secrets(server)).start(
            "blackjack", nonce=nonce, word="x", **more
        )
        return visitor

    def get(self, path, form=None, **headers):
        """Follows redirects, as a browser does."""
        headers = {
            "Cookie": f"{self.cookie}; {self.session}",
            "Content-Type": "application/x-www-form-urlencoded",
        } | headers
        connection = HTTPConnection("127.0.0.1", self.server.port, timeout=120)
        connection.request(
            "GET" if form is None else "POST", path, form and urlencode(form), headers
        )
        answer = connection.getresponse()
        page = self.page = Page(answer.status, path, answer.read(), dict(answer.getheaders()))
        connection.close()
        for header in answer.headers.get_all("Set-Cookie", []):
            if (cookie := header.split(";")[0]).startswith("twentyone="):
                self.cookie = cookie
            else:
                self.session = cookie
        return self.get(page.headers["Location"]) if "Location" in page.headers else page

    def start(self, game="dice", name="Ada", **more):
        self.first_page = self.get("/")
        page = self.get("/", self.first_page.hidden | {"name": name, "game": game, **more})
        self.game = page.path
        return self.go_on()

    def move(self, move, page=None):
        self.get(self.game, (page or self.page).hidden | {"move": move})
        return self.go_on()

    def go_on(self):
        """Presses on through any pauses. Their pages are left in `paused`."""
        self.paused = []
        while stage := re.search(r'name="stage" value="(\d+)"', self.page.text):
            self.paused.append(self.page)
            self.get(f"{self.game}?turn={self.page.hidden['turn']}&stage={stage[1]}")
        return self.page

    def play(self, rounds):
        """Stops at once in each round. Ends on the last one's outcome."""
        while rounds := rounds - ("deal" in self.page.moves):
            self.move(next(m for m in ("hold", "stand", "decline", "deal") if m in self.page.moves))
        return self.page

    def end(self):
        """Ends the game, and says yes when the table asks first."""
        page = self.get(f"{self.game}/end")
        return self.get(page.path, page.hidden) if "asked" in page.hidden else page
