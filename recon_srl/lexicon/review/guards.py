"""Middleware that keeps other web pages from reading or driving the review server."""

import re
import secrets
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Any port is accepted, because an SSH tunnel can use another one.
_LOOPBACK_HOST_PATTERN = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
_RESPONSE_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass
class RequestGuard:
    """ASGI middleware that passes a request to `app` only if it is same-origin and under the path /`token`.

    The token is in the path, because a browser sends a cookie to every port of a host.
    """

    app: ASGIApp
    token: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Handle the HTTP request `scope`, and add the security headers to its response."""

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        reason = self._find_rejection_reason(scope)
        handler = PlainTextResponse(reason, 403) if reason else self.app
        await handler(scope, receive, send_with_headers)

    def _find_rejection_reason(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not _LOOPBACK_HOST_PATTERN.fullmatch(host):  # DNS rebinding sends another site's name
            return "The Host header must be 127.0.0.1 or localhost."
        # A terminal that runs in a browser opens the address as a link from another site.
        is_navigation = scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document"
        is_cross_site = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if (is_cross_site and not is_navigation) or headers.get("origin") not in (None, f"http://{host}"):
            return "Requests from other pages are not allowed."
        token = scope["path"].removeprefix("/").partition("/")[0]
        if not secrets.compare_digest(token.encode(), self.token.encode()):
            return "Open the full address that recon-srl review printed. It changes on each start."
        return None
