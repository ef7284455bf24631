"""Edits many documents at random, with cancellations, closes and changes of settings.

python benchmarks/soak.py [EDITS [DOCUMENTS]]
"""

import random
import sys
from collections import Counter
from typing import Any

from timing import Client, Json, OpenText, resident_megabytes

_WORDS = (
    "the a we they was were go goes to of in house garden recieve letter old , . \n\n 🎉".split(" ")
)
_LANGUAGES = ("plaintext", "markdown", "latex", "restructuredtext", "html")
_REQUESTS = ("completion", "inlineCompletion", "hover", "codeAction")
LONGEST = 400  # characters of a document
BURST = 10  # edits
CATCH_UP_EVERY = 200


class Soak:
    """A client that is pushed its diagnostics, and checks each message that it gets."""

    def __init__(self, documents: int, seed: int = 0) -> None:
        self.random, self.client = random.Random(seed), Client()
        self.client.initialize()
        self.answers: Counter[int] = Counter()
        self.asked: list[int] = []
        self.floors: dict[str, int] = {}  # the version that the server is known to have reached
        self.closed: set[str] = set()
        self.latest: dict[str, Json] = {}
        self.documents = [self._open() for _ in range(documents)]

    def _text(self, words: int) -> str:
        # Made-up words too, so that every cache keeps filling.
        made_up = "".join(self.random.choices("abcdeilmnorst", k=7))
        return " ".join(self.random.choices([*_WORDS, made_up], k=words))

    def _open(self) -> OpenText:
        return self.client.open(self._text(30), self.random.choice(_LANGUAGES))

    def step(self) -> None:
        """A burst of edits in one document."""
        draw, place = self.random, self.random.randrange(len(self.documents))
        document = self.documents[place]
        start = draw.randint(0, len(document.text))
        cut = draw.randint(0, 60 if len(document.text) > LONGEST else 2)
        document.edit(start, min(start + cut, len(document.text)), self._text(1))
        for at, letter in enumerate(self._text(BURST)[: BURST - 1], start):
            document.edit(at, at, letter)
        if draw.random() < 0.7:
            where = document.range(start, start)
            context = {"triggerKind": 1, "diagnostics": []}
            params = {"position": where["start"], "range": where, "context": context}
            method = f"textDocument/{draw.choice(_REQUESTS)}"
            self.asked.append(
                self.client.ask(method, {"textDocument": {"uri": document.uri}, **params})
            )
            if draw.random() < 0.4:
                self.client.notify("$/cancelRequest", {"id": self.asked[-1]})
        if draw.random() < 0.02:
            self.client.notify("textDocument/didClose", {"textDocument": {"uri": document.uri}})
            self.floors[document.uri] = -1
            self.documents[place] = self._open()
        if draw.random() < 0.002:
            self.configure(draw.choice(["low", "high"]), draw.choice(["US", "GB"]))

    def configure(self, sensitivity: str, dialect: str) -> None:
        settings = {"sensitivity": sensitivity, "dialect": dialect}
        self.client.notify("workspace/didChangeConfiguration", {"settings": settings})

    def catch_up(self) -> None:
        """After the answer to this request, nothing may be published for an older text."""
        origin = {"line": 0, "character": 0}
        self.documents[0].request("textDocument/hover", position=origin)
        for message in self.client.received:
            self._take(message)
        self.client.received.clear()
        self.closed |= {uri for uri, version in self.floors.items() if version < 0}
        self.floors = {document.uri: document.version for document in self.documents}

    def _take(self, message: Any) -> None:
        if "method" not in message:
            self.answers[message["id"]] += 1
            assert message.get("error", {}).get("code") != -32603, message
        elif message["method"] == "textDocument/publishDiagnostics":
            uri, version = message["params"]["uri"], message["params"]["version"]
            assert uri not in self.closed and version >= self.floors.get(uri, 0), message
            self.latest[uri] = message["params"]
        else:
            raise AssertionError(message)

    def finish(self) -> None:
        """Each document ends with the findings of a fresh open, and each request answered once."""
        self.configure("normal", "any")
        for document in self.documents:
            document.edit(0, 0, "So ")  # not a keystroke, so nothing is held back
        twins = [self.client.open(d.text, d.language) for d in self.documents]
        self.documents += twins
        while any(self.latest.get(d.uri, {}).get("version") != d.version for d in self.documents):
            self.catch_up()
        for document, twin in zip(self.documents, twins, strict=False):
            assert self.latest[document.uri]["diagnostics"] == self.latest[twin.uri]["diagnostics"]
        assert self.answers == Counter(self.asked)
        assert self.client.close() == 0

    def run(self, edits: int) -> list[int]:
        """Returns the server's memory in MB, after each tenth of the edits."""
        memory = []
        for number in range(BURST, edits + 1, BURST):
            self.step()
            if number % CATCH_UP_EVERY == 0:
                self.catch_up()
            if number % (edits // 10) == 0:
                memory.append(round(resident_megabytes(self.client)))
        self.finish()
        return memory


if __name__ == "__main__":
    edits, documents = [*map(int, sys.argv[1:]), *(100_000, 200)[len(sys.argv) - 1 :]]
    soak = Soak(documents)
    print("MB after each tenth:", *soak.run(edits))
    print(f"{len(soak.asked):,} requests were each answered once, and nothing stale was published.")
