"""The wire: framing, and an error reply for whatever cannot be understood."""

import asyncio
import json
import threading
from collections.abc import Callable
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.protocol import LanguageServerProtocol

LONGEST_MESSAGE = 200_000_000  # bytes
Codes = types.ErrorCodes


class Protocol(LanguageServerProtocol):
    """pygls leaves a malformed request unanswered, and keeps its own copy of each document, whose
    lines break at characters where LSP's do not. This mends the one and drops the other."""

    on_message: Callable[[], None] = staticmethod(lambda: None)

    def _register_builtin_features(self) -> None:
        super()._register_builtin_features()  # type: ignore[no-untyped-call]
        for method in (
            types.TEXT_DOCUMENT_DID_OPEN,
            types.TEXT_DOCUMENT_DID_CHANGE,
            types.TEXT_DOCUMENT_DID_CLOSE,
        ):
            del self.fm.builtin_features[method]

    @property
    def was_shut_down(self) -> bool:
        return self._shutdown

    def receive(self, body: bytes) -> None:
        if not body:
            limit = f"is empty, or over the limit of {LONGEST_MESSAGE // 10**6} MB"
            return self._refuse(None, Codes.InvalidRequest, f"The message {limit}.")
        try:
            data = json.loads(body)
        except (ValueError, RecursionError):
            return self._refuse(None, Codes.ParseError, "The message is not valid JSON in UTF-8.")
        if not isinstance(data, dict):
            return self._refuse(None, Codes.InvalidRequest, "A message must be a JSON object.")
        identity, method = data.get("id"), data.get("method")
        if not isinstance(identity, int | str) or isinstance(identity, bool):
            identity = None
        is_reply = method is None and ("result" in data or "error" in data)
        well_formed = is_reply or (
            isinstance(method, str) and ("id" in data) == (identity is not None)
        )
        if data.get("jsonrpc") != "2.0" or not well_formed:
            return self._refuse(
                identity, Codes.InvalidRequest, "This is not a JSON-RPC 2.0 message."
            )
        fault = None if is_reply else self._fault(str(method))
        if fault is None:
            try:
                message = self.structure_message(data)
            except Exception:
                fault = Codes.InvalidParams, f"The parameters of {method} are not valid."
            else:
                if not is_reply:
                    self.on_message()
                return self.handle_message(message)
        if "id" in data and not is_reply:
            self._refuse(identity, *fault)
        return None

    def _fault(self, method: str) -> tuple[Codes, str] | None:
        if method == types.EXIT:
            return None
        if self._shutdown:
            return Codes.InvalidRequest, "The server has been shut down."
        if (self._workspace is None) != (method == types.INITIALIZE):
            if self._workspace is None:
                return Codes.ServerNotInitialized, "The first request must be 'initialize'."
            return Codes.InvalidRequest, "The server is already initialized."
        known = method in self.fm.features or method in self.fm.builtin_features
        if not known and method != types.CANCEL_REQUEST:
            return Codes.MethodNotFound, f"The method {method} is not supported."
        return None

    def _refuse(self, identity: int | str | None, code: int, message: str) -> None:
        error = {"code": int(code), "message": message}
        self._send_data({"jsonrpc": "2.0", "id": identity, "error": error})

    def _send_response(self, msg_id: Any, result: Any = None, error: Any = None) -> None:
        if error is not None:
            # pygls would attach a traceback, and an error's own message may quote the user's text.
            internal = error.code == Codes.InternalError
            self._refuse(
                msg_id, error.code, error.message.split(":")[0] if internal else error.message
            )
        else:
            self._send_data({"jsonrpc": "2.0", "id": msg_id, "result": result})

    def notify_plainly(self, method: str, params: object) -> None:
        """Send parameters that are already JSON."""
        if not self._shutdown:
            self._send_data({"jsonrpc": "2.0", "method": method, "params": params})


async def read_messages(stream: BinaryIO, deliver: Callable[[bytes], None]) -> None:
    """Until the stream ends. It is read on a thread that never keeps the process alive."""
    loop, bodies = asyncio.get_running_loop(), asyncio.Queue[bytes | None]()

    def read() -> None:
        length = None
        while line := stream.readline(1024):
            name, _, value = line.partition(b":")
            # After a wrong length, the next header follows the remains of a body.
            if name.lower().endswith(b"content-length") or b"Content-Length:" in value:
                digits = line.rpartition(b":")[2].strip()
                length = int(digits) if digits.isdigit() and int(digits) <= LONGEST_MESSAGE else 0
            elif not line.strip() and length is not None:
                loop.call_soon_threadsafe(bodies.put_nowait, stream.read(length))
                length = None
        loop.call_soon_threadsafe(bodies.put_nowait, None)

    threading.Thread(target=read, daemon=True).start()
    while (body := await bodies.get()) is not None:
        deliver(body)
        await asyncio.sleep(0)  # a request starts on the text as it was, before the next edit
