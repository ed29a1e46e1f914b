"""Discover semantic roles, frames and frame slots in text that nobody has annotated."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from recon_srl.common.errors import ReconError
    from recon_srl.common.run_log import report_epoch
    from recon_srl.common.state import declare_state
    from recon_srl.corpus import read, read_gold, read_texts
    from recon_srl.distillation import Distillation
    from recon_srl.embedding.base import EmbeddingSpec
    from recon_srl.embedding.embedder import Embedder
    from recon_srl.evaluation import evaluate
    from recon_srl.lexicon.dataframes import to_dataframe
    from recon_srl.pipeline.inducer import Inducer
    from recon_srl.pipeline.registry import register_method
    from recon_srl.syntax import Syntax

__all__ = [
    "Distillation",
    "Embedder",
    "EmbeddingSpec",
    "Inducer",
    "ReconError",
    "Syntax",
    "declare_state",
    "evaluate",
    "read",
    "read_gold",
    "read_texts",
    "register_method",
    "report_epoch",
    "to_dataframe",
]

# Imported on first use, so that `recon-srl --help` does not wait for PyTorch.
_LAZY_IMPORTS = {
    "Distillation": "distillation",
    "Embedder": "embedding.embedder",
    "EmbeddingSpec": "embedding.base",
    "Inducer": "pipeline.inducer",
    "ReconError": "common.errors",
    "Syntax": "syntax",
    "declare_state": "common.state",
    "evaluate": "evaluation",
    "read": "corpus",
    "read_gold": "corpus",
    "register_method": "pipeline.registry",
    "report_epoch": "common.run_log",
    "to_dataframe": "lexicon.dataframes",
    "read_texts": "corpus",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY_IMPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY_IMPORTS[name]}"), name)
