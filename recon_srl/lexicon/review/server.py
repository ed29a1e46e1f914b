"""Serving an ASGI application on the loopback interface, until a signal stops it."""

import os
import socket
from collections.abc import Callable
from types import FrameType

import uvicorn
from starlette.types import ASGIApp

from recon_srl.common.errors import ReconError

HOST = "127.0.0.1"
_SHUTDOWN_TIMEOUT_SECONDS = 2


def open_listener(port: int) -> socket.socket:
    """Return a socket that listens on `port` of `HOST`, or on any free port if `port` is 0."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise ReconError(
            f"cannot listen on port {port}: {reason}. Omit --port to use any free port"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # else each response waits for an ACK
    return listener


class ReviewServer(uvicorn.Server):
    """A server of `app` that calls `on_ready` once it accepts requests and handles signals."""

    def __init__(self, app: ASGIApp, on_ready: Callable[[], None]) -> None:
        config = uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_graceful_shutdown=_SHUTDOWN_TIMEOUT_SECONDS,
        )
        super().__init__(config)
        self._on_ready = on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        """Start to serve on `sockets`, and call `on_ready`."""
        await super().startup(sockets)
        self._on_ready()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Make `run` return. The base class would then raise the signal `sig` again, before the save."""
        self.should_exit = True
