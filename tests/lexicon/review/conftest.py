import threading
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from recon_srl.lexicon.corrections.state import CorrectionState
from recon_srl.lexicon.review.application import ReviewApplication
from recon_srl.lexicon.review.saving import ModelSaver
from recon_srl.lexicon.review.server import ReviewServer, open_listener
from recon_srl.lexicon.review.session import ReviewSession
from recon_srl.lexicon.suggestions import MergeSuggester

SELLING_CORPUS = """
f7 dealer|subject|r1 sell car|object|r2 she|oblique:to|r8
f7 farmer|subject|r1 sell land|object|r2 firm|oblique:to|r8
"""


@pytest.fixture(scope="session")
def initial_state(build_lexicon, parse_labels, unnamed_labels):
    """The uncorrected state of the sample corpus, with a further frame for "sell"."""
    return CorrectionState.create(*build_lexicon([*unnamed_labels, *parse_labels(SELLING_CORPUS)]), {})


@pytest.fixture
def corrections_path(tmp_path):
    return tmp_path / "corrections.yaml"


@pytest.fixture
def start_server(corrections_path):
    """Return a function that serves a review of a state in a thread. Saving appends to `saved_snapshots`."""

    def serve_state(state):
        session, saved_snapshots = ReviewSession(state, corrections_path), []
        saver = ModelSaver(session, saved_snapshots.append, is_saved=False)
        listener = stack.enter_context(open_listener(0))
        app = ReviewApplication(session, saver, MergeSuggester({})).create_asgi_app("token")
        server = ReviewServer(app, on_ready=lambda: None)
        host, port = listener.getsockname()
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()

        @stack.callback
        def stop_server():
            server.should_exit = True
            thread.join()
            saver.cancel_save()

        return SimpleNamespace(
            host=host,
            port=port,
            address=f"http://{host}:{port}/token/",
            session=session,
            saved_snapshots=saved_snapshots,
            stop_server=stop_server,
        )

    with ExitStack() as stack:
        yield serve_state
