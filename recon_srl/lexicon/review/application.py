"""The review page, and the JSON endpoints that its scripts call."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from http import HTTPStatus
from importlib.resources import files
from typing import Any

from pydantic import BaseModel, NonNegativeInt, ValidationError
from pydantic.alias_generators import to_camel
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from recon_srl.common.errors import InputError, ReconError
from recon_srl.lexicon.corrections.preview import preview_merge
from recon_srl.lexicon.corrections.state import CorrectionState
from recon_srl.lexicon.entries import take_first
from recon_srl.lexicon.examples import format_example
from recon_srl.lexicon.report.data import ReportDataBuilder
from recon_srl.lexicon.report.page import render_page
from recon_srl.lexicon.review.guards import RequestGuard
from recon_srl.lexicon.review.saving import ModelSaver
from recon_srl.lexicon.review.session import ReviewSession
from recon_srl.lexicon.suggestions import MergeSuggester

MAX_BODY_BYTES = 1_000_000
IDLE_SAVE_DELAY_SECONDS = 30
MAX_IDLE_SAVE_LABELS = 10_000  # a save shares the GIL with edits, and that of a larger model takes seconds
_SCRIPT_NAMES = ("widgets", "client", "frames", "slots", "pairing", "queue")
_MAX_FILLERS_PER_PART = 4


class _Parameters(BaseModel, strict=True, extra="forbid", alias_generator=to_camel):
    """The body of a request. Each endpoint reads `revision`, which the page shows, and its own fields."""

    revision: NonNegativeInt
    description: str = ""
    round: dict[str, Any] = {}
    frame_ids: list[str] = []
    label_indices: list[NonNegativeInt] = []
    skipped_pairs: list[frozenset[str]] = []


class _StaleRevisionError(ReconError):
    """A request whose ids refer to an earlier revision, in which they can mean other frames or slots."""


class ReviewApplication:
    """The endpoints that show and edit `session`, save it with `saver`, and rank merges with `suggester`.

    They run on the event loop without yielding, so each request sees one revision and needs no lock.
    """

    def __init__(self, session: ReviewSession, saver: ModelSaver, suggester: MergeSuggester) -> None:
        self._session, self._saver, self._suggester = session, saver, suggester
        state = session.snapshot.state
        self._labels = state.get_all_labels()
        self._data_builder = ReportDataBuilder(state.lexicon, self._labels)

    def create_asgi_app(self, token: str) -> ASGIApp:
        """Return the ASGI application, which serves the page at the path /`token`/."""
        handlers: dict[str, Callable[[_Parameters], object]] = {
            "status": lambda _: None,
            "save": lambda _: self._saver.schedule_save(0),
            "edit": self._apply_edit,
            "undo": self._undo_edit,
            "pairing": self._preview_pairing,
            "suggestion": self._suggest_merge,
            "examples": self._format_examples,
        }
        routes = [
            Route(f"/{name}", partial(self._call_handler, handler), methods=["POST"])
            for name, handler in handlers.items()
        ]
        mount = Mount(f"/{token}", routes=[Route("/", self._render_page), *routes])
        return RequestGuard(Starlette(routes=[mount], max_body_size=MAX_BODY_BYTES), token)

    async def _render_page(self, _: Request) -> Response:
        state, templates = self._session.snapshot.state, files("recon_srl.lexicon.review") / "templates"
        html = render_page(
            self._data_builder.build_page_data(state.lexicon, state.get_all_labels())
            | {"review": self._get_status()},
            "Lexicon review",
            scripts=[(templates / f"review_{name}.js").read_text("utf-8") for name in _SCRIPT_NAMES],
            styles=[(templates / "review.css").read_text("utf-8")],
            allow_fetch=True,
        )
        return HTMLResponse(html.encode(errors="replace"))

    async def _call_handler(self, handler: Callable[[_Parameters], object], request: Request) -> Response:
        """Return the result or error of `handler`, with the status and the frames that the page lacks."""
        try:
            parameters = _Parameters.model_validate_json(await request.body())
        except ValidationError as error:
            return Response(str(error), HTTPStatus.BAD_REQUEST, media_type="text/plain")
        content: dict[str, object]
        try:
            content, status_code = {"result": handler(parameters)}, HTTPStatus.OK
        except ReconError as error:
            message = error.message if isinstance(error, InputError) else str(error)
            content = {"error": message[:1].upper() + message[1:]}
            is_stale = isinstance(error, _StaleRevisionError)
            status_code = HTTPStatus.CONFLICT if is_stale else HTTPStatus.UNPROCESSABLE_CONTENT
        if parameters.revision != self._session.revision:
            content["update"] = self._build_update(parameters.revision)
        content["status"] = self._get_status()
        return Response(
            json.dumps(content, separators=(",", ":")), status_code, media_type="application/json"
        )

    def _build_update(self, revision: int) -> dict[str, Any]:
        state = self._session.snapshot.state
        labels_by_index = {
            index: state.lexicon.add_names(label)
            for frame_id in self._session.get_changed_frame_ids(revision)
            for index, label in state.labels_by_frame.get(frame_id, {}).items()
        }
        return self._data_builder.build_update(state.lexicon, labels_by_index)

    def _get_status(self) -> dict[str, object]:
        session = self._session
        return {
            "revision": session.revision,
            "history": [entry.description for entry in session.snapshot.journal.entries],
            "warnings": session.warnings,
            "saveState": self._saver.get_state(),
            "saveError": self._saver.error,
            "correctionsPath": str(session.corrections_path),
            "outputDirectory": str(session.corrections_path.parent),
        }

    def _check_revision(self, parameters: _Parameters) -> None:
        if parameters.revision != self._session.revision:
            raise _StaleRevisionError(
                "another tab has changed the lexicon, so nothing was done. This page is now up to date"
            )

    def _schedule_idle_save(self) -> None:
        if len(self._labels) <= MAX_IDLE_SAVE_LABELS:
            self._saver.schedule_save(IDLE_SAVE_DELAY_SECONDS)

    def _apply_edit(self, parameters: _Parameters) -> tuple[str, ...]:
        self._check_revision(parameters)
        self._session.apply_edit(parameters.description, parameters.round)
        self._schedule_idle_save()
        return self._session.snapshot.state.warnings

    def _undo_edit(self, parameters: _Parameters) -> tuple[str, ...]:
        self._check_revision(parameters)
        self._session.undo_edit()
        self._schedule_idle_save()
        return ()

    def _preview_pairing(self, parameters: _Parameters) -> list[dict[str, object]]:
        self._check_revision(parameters)
        if not parameters.frame_ids:
            raise ReconError("frameIds must not be empty")
        return _serialize_pairing(self._session.snapshot.state, parameters.frame_ids)

    def _suggest_merge(self, parameters: _Parameters) -> dict[str, object] | None:
        state, skipped_pairs = self._session.snapshot.state, set(parameters.skipped_pairs)
        for suggestion in self._suggester.suggest_merges(state.lexicon, len(skipped_pairs) + 1):
            frame_ids = suggestion.first, suggestion.second
            if frozenset(frame_ids) not in skipped_pairs:
                targets = _serialize_pairing(state, frame_ids)
                return {"frameIds": frame_ids, "probability": suggestion.probability, "targets": targets}
        return None

    def _format_examples(self, parameters: _Parameters) -> list[str]:
        self._check_revision(parameters)
        if max(parameters.label_indices, default=0) >= len(self._labels):
            raise ReconError(f"labelIndices must be less than {len(self._labels)}")
        return [format_example(self._labels[index]) for index in parameters.label_indices]


def _serialize_pairing(state: CorrectionState, frame_ids: Sequence[str]) -> list[dict[str, object]]:
    """Return the slots that merging `frame_ids` would give, each with its parts by verb."""
    return [
        {
            "name": merged_slot.slot.name,
            "parts": [
                {
                    "frameId": part.frame_id,
                    "verb": part.verb,
                    "reference": part.reference,
                    "slotId": part.slot.id,
                    "slotName": part.slot.name,
                    "count": part.slot.count,
                    "function": part.slot.function,
                    "fillers": take_first(part.slot.fillers, _MAX_FILLERS_PER_PART),
                }
                for part in merged_slot.parts
            ],
        }
        for merged_slot in preview_merge(state, frame_ids)
    ]
