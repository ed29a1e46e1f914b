"""The implementation of `recon-srl review`."""

import gc
import logging
import secrets
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from recon_srl.common.errors import escape_controls
from recon_srl.lexicon.review.application import ReviewApplication
from recon_srl.lexicon.review.saving import ModelSaver
from recon_srl.lexicon.review.server import HOST, ReviewServer, open_listener
from recon_srl.lexicon.review.session import ReviewSession, Snapshot
from recon_srl.pipeline.inducer import Inducer
from recon_srl.pipeline.review_directory import ReviewDirectory

logger = logging.getLogger(__name__)


def review_model(model_directory: Path, output_directory: Path, port: int, *, open_browser: bool) -> None:
    """Serve the review of `model_directory` until SIGINT or SIGTERM, and save it to `output_directory`.

    Args:
        model_directory: The model to review, which is not changed.
        output_directory: The directory for the corrections file and the corrected model.
        port: The port to listen on, or 0 for any free port.
        open_browser: Whether to open the page in the default browser.
    """
    token = secrets.token_urlsafe(24)
    with open_listener(port) as listener, open_review(model_directory, output_directory) as application:
        gc.freeze()  # the corpus lives until exit, and each collection that scans it delays an edit
        address = f"http://{HOST}:{listener.getsockname()[1]}/{token}/"

        def announce_address() -> None:
            print(address, flush=True)
            logger.info("Open that address to review the lexicon. Ctrl-C saves the model and stops.")
            if open_browser:  # some browsers' commands do not return
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

        ReviewServer(application.create_asgi_app(token), announce_address).run([listener])
        logger.info("Saving the model...")
    print(f"Saved the model and its corrections in {escape_controls(output_directory)}")


@contextmanager
def open_review(model_directory: Path, output_directory: Path) -> Iterator[ReviewApplication]:
    """Start or resume the review of `model_directory` in `output_directory`, and save it after the block."""
    model = Inducer.load(model_directory)
    directory = ReviewDirectory(output_directory.expanduser(), model_directory.expanduser())

    def write_model(snapshot: Snapshot) -> None:
        directory.save_model(model.adopt_correction_state(snapshot.state), snapshot.journal.text)

    with directory.lock():
        session = ReviewSession(model.create_correction_state(), directory.corrections_path)
        directory.claim()
        for warning in session.warnings:
            logger.warning("%s", warning)
        saver = ModelSaver(session, write_model, is_saved=directory.is_saved(session.snapshot.journal.text))
        yield ReviewApplication(session, saver, model.create_merge_suggester())
        saver.cancel_save()
        saver.save_model()
