"""A small blocking LSP client. The demo and the tests drive the real server through it."""

import itertools
import json
import queue
import re
import subprocess
import sys
import threading
from typing import Any

Json = dict[str, Any]
SERVER = [sys.executable, "-m", "lm_lsp", "serve"]
TIMEOUT = 60  # seconds; only a hang comes near it
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class ResponseError(Exception):
    def __init__(self, error: Json) -> None:
        super().__init__(error["message"])
        self.code = error["code"]


class Client:
    def __init__(self, command: list[str] = SERVER, timeout: float = TIMEOUT) -> None:
        self.timeout = timeout
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.received: list[Json] = []  # the server's notifications and requests, not yet taken
        self.configuration: Any = None  # the answer to workspace/configuration
        self.capabilities: Json = {}
        self._inbox: queue.Queue[Json] = queue.Queue()
        self._ids = itertools.count(1)
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        stream = self.process.stdout
        assert stream
        with stream:
            while header := stream.readline():
                length = int(header.removeprefix(b"Content-Length:"))
                while stream.readline().strip():
                    pass
                self._inbox.put(json.loads(stream.read(length)))

    def initialize(self, capabilities: Json | None = None, options: Any = None) -> None:
        params = {"processId": None, "rootUri": None, "initializationOptions": options}
        result = self.request("initialize", {**params, "capabilities": capabilities or {}})
        self.capabilities = result["capabilities"]
        self.notify("initialized", {})

    def send_bytes(self, body: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def send(self, **message: Any) -> None:
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def notify(self, method: str, params: Any) -> None:
        self.send(method=method, params=params)

    def ask(self, method: str, params: Any) -> int:
        self.send(id=(identity := next(self._ids)), method=method, params=params)
        return identity

    def request(self, method: str, params: Any) -> Any:
        return self.reply(self.ask(method, params))

    def reply(self, identity: int | None) -> Any:
        message = self._take(lambda m: "method" not in m and m["id"] == identity)
        if "error" in message:
            raise ResponseError(message["error"])
        return message["result"]

    def wait_for(self, method: str) -> Any:
        return self._take(lambda message: message.get("method") == method).get("params")

    def _take(self, wanted: Any) -> Json:
        while not (found := next(filter(wanted, self.received), None)):
            message = self._inbox.get(timeout=self.timeout)
            self.received.append(message)
            if "method" in message and "id" in message:
                asked = message["method"] == "workspace/configuration"
                self.send(id=message["id"], result=[self.configuration] if asked else None)
        self.received.remove(found)
        return found

    def open(self, text: str, language: str = "plaintext", uri: str = "") -> "OpenText":
        return OpenText(self, uri or f"untitled:{next(self._ids)}", text, language)

    def close(self) -> int:
        assert self.process.stdin
        self.process.stdin.close()
        return self.process.wait(TIMEOUT)


class OpenText:
    """An open document, addressed by offsets into its text."""

    def __init__(self, client: Client, uri: str, text: str, language: str) -> None:
        self.client, self.uri, self.text, self.version = client, uri, text, 1
        self.language = language
        self._codec, self._unit = _CODECS[client.capabilities["positionEncoding"]]
        item = {"uri": uri, "languageId": language, "version": 1, "text": text}
        client.notify("textDocument/didOpen", {"textDocument": item})

    def position(self, offset: int) -> Json:
        lines = re.split(r"\r\n?|\n", self.text[:offset])
        column = len(lines[-1].encode(self._codec, "surrogatepass")) // self._unit
        return {"line": len(lines) - 1, "character": column}

    def range(self, start: int, end: int) -> Json:
        return {"start": self.position(start), "end": self.position(end)}

    def span(self, where: Json) -> tuple[int, int]:
        starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", self.text))]

        def offset(position: Json) -> int:
            start = starts[position["line"]]
            units = self.text[start:].encode(self._codec, "surrogatepass")
            head = units[: position["character"] * self._unit]
            return start + len(head.decode(self._codec, "surrogatepass"))

        return offset(where["start"]), offset(where["end"])

    def at(self, where: Json) -> str:
        return self.text[slice(*self.span(where))]

    def edit(self, start: int, end: int, new: str) -> None:
        self.send_change(self.range(start, end), new)
        self.text = self.text[:start] + new + self.text[end:]

    def send_change(self, where: Json, new: str) -> None:
        change, self.version = {"range": where, "text": new}, self.version + 1
        identity = {"uri": self.uri, "version": self.version}
        self.client.notify(
            "textDocument/didChange", {"textDocument": identity, "contentChanges": [change]}
        )

    def type(self, text: str) -> None:
        for character in text:
            self.edit(len(self.text), len(self.text), character)

    def apply(self, action: Json) -> None:
        if "command" in action:
            self.client.request("workspace/executeCommand", action["command"])
        for edit in reversed(action["edit"]["changes"][self.uri] if "edit" in action else []):
            self.edit(*self.span(edit["range"]), edit["newText"])

    def request(self, method: str, **params: Any) -> Any:
        return self.client.request(method, {"textDocument": {"uri": self.uri}, **params})

    def diagnostics(self) -> Any:
        return self.request("textDocument/diagnostic")["items"]

    def completions(self, offset: int | None = None) -> Any:
        position = self.position(len(self.text) if offset is None else offset)
        return self.request("textDocument/completion", position=position)["items"]

    def ghost_text(self) -> Any:
        params = {"position": self.position(len(self.text)), "context": {"triggerKind": 2}}
        return self.request("textDocument/inlineCompletion", **params)["items"]

    def actions(self, where: Json, **context: Any) -> Any:
        context = {"diagnostics": [], **context}
        return self.request("textDocument/codeAction", range=where, context=context)
