import json
import time
from contextlib import closing
from http.client import HTTPConnection

import pytest

from recon_srl.lexicon.review import application

EDIT = {"revision": 0, "description": "Rename", "round": {"frames": {"Buying": ["f1"]}}}


@pytest.fixture
def server(start_server, initial_state):
    return start_server(initial_state)


def send_request(server, path, body=None, headers={}):  # noqa: B006
    """Return the status, headers and text of the response to a GET, or to a POST of the JSON `body`."""
    with closing(HTTPConnection(server.host, server.port)) as connection:
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body))
        connection.request(method, path, content, headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read().decode()


def test_server_refuses_other_pages(server):
    assert server.host == "127.0.0.1"
    rejected_requests = [
        *((prefix, {}) for prefix in ("", "/other", "/toke", "/token2", "/%C3%A9")),
        ("/token", {"Host": f"example.test:{server.port}"}),
        ("/token", {"Host": "127.0.0.1.example.test"}),
        ("/token", {"Origin": "http://example.test"}),
        ("/token", {"Origin": "null"}),
        ("/token", {"Origin": "http://127.0.0.1:1"}),
        ("/token", {"Sec-Fetch-Site": "same-site"}),
        ("/token", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"}),
    ]
    for prefix, headers in rejected_requests:
        for path, body in ("/", None), ("/edit", EDIT):
            status, _, text = send_request(server, prefix + path, body, headers)
            assert (status, "token/" in text) == (403, False), (prefix, headers)
    link_headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert send_request(server, "/token/edit", EDIT, link_headers)[0] == 403
    assert server.session.revision == 0

    status, headers, text = send_request(server, "/token/", None, link_headers | {"Host": "localhost:8000"})
    assert status == 200
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert "default-src 'none'" in text
    assert not any(name.lower().startswith("access-control") for name in headers)


def test_server_refuses_invalid_requests(server):
    assert send_request(server, "/token/edit")[0] == 405
    assert (
        send_request(server, "/token/edit", {}, {"Content-Length": str(application.MAX_BODY_BYTES + 1)})[0]
        == 413
    )
    for body in [], {}, EDIT | {"revision": -1}, EDIT | {"round": []}, EDIT | {"unknown": 1}:
        assert send_request(server, "/token/edit", body)[0] == 400
    invalid_rounds = [
        {},
        {"frames": {"A": ["f99"]}},
        {"frames": {"A": [None]}},
        {"frames": {"A\nB": ["f1"]}},
        {"frames": 1},
        {"same": [["f1"]]},
        {"roles": {"time": ["now"]}},
    ]
    for endpoint, parameters in [
        *(("edit", {"round": correction_round}) for correction_round in invalid_rounds),
        ("undo", {}),
        ("pairing", {}),
        ("pairing", {"frameIds": ["f1", "f99"]}),
        ("examples", {"labelIndices": [10**6]}),
    ]:
        status, _, text = send_request(server, f"/token/{endpoint}", {"revision": 0} | parameters)
        assert (status, json.loads(text).keys()) == (422, {"error", "status"}), parameters


def test_stale_edit_is_refused_and_receives_only_changed_frames(server):
    send_request(server, "/token/edit", EDIT | {"round": {"same": [["f2", "f3"]]}})
    for endpoint in "edit", "undo":
        status, _, text = send_request(server, f"/token/{endpoint}", EDIT)
        assert status == 409
        assert [frame["id"] for frame in json.loads(text)["update"]["frames"]] == ["f2"]
    assert server.session.revision == 1
    _, _, text = send_request(server, "/token/edit", EDIT | {"revision": 1})
    assert json.loads(text)["update"]["frames"] == []  # the outline has the new name


def test_model_is_saved_after_idle_delay(server, monkeypatch):
    monkeypatch.setattr(application, "IDLE_SAVE_DELAY_SECONDS", 0.01)
    send_request(server, "/token/edit", EDIT)
    deadline = time.monotonic() + 30
    while not server.saved_snapshots and time.monotonic() < deadline:
        time.sleep(0.01)
    assert server.saved_snapshots == [server.session.snapshot]
