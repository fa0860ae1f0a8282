"""Keeping a local scheduler's web pages from the machine's other users.

TLS does not cover them, and their logs and errors quote the corpus.
"""

import secrets

import distributed
from tornado import httputil, routing, web


def lock_dashboard(scheduler: distributed.Scheduler) -> str:
    """Returns the token that opens the pages, to be given once as ``?token=``."""
    # Browsers share cookies between ports, so each dashboard needs one of its own.
    gate = _Gate(scheduler.http_application, cookie=f"wsd-{scheduler.service_ports['dashboard']}")
    scheduler.http_server.request_callback = gate
    return gate.token


class _Gate(routing.Router):
    def __init__(self, pages: web.Application, cookie: str) -> None:
        self.pages, self.cookie, self.token = pages, cookie, secrets.token_urlsafe(16)
        self.entrance = web.Application([(".*", _Entrance, {"gate": self})], log_function=id)

    def find_handler(
        self, request: httputil.HTTPServerRequest, **options: object
    ) -> httputil.HTTPMessageDelegate:
        cookie = request.cookies.get(self.cookie)
        is_admitted = cookie is not None and self.opens_with(cookie.value)
        return (self.pages if is_admitted else self.entrance).find_handler(request, **options)

    def opens_with(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(), self.token.encode())


class _Entrance(web.RequestHandler):
    def initialize(self, gate: _Gate) -> None:
        self.gate = gate

    def get(self) -> None:
        if self.gate.opens_with(self.get_query_argument("token", "")):
            self.set_cookie(self.gate.cookie, self.gate.token, httponly=True, samesite="Lax")
            self.redirect("/status")
        else:
            self.set_status(403)
            self.write("Open the dashboard by the whole address that the command printed.")
