"""Write corrections as a file that can be applied to a retrained model."""

import math
from collections.abc import Sequence

import yaml

from recon_srl.lexicon.corrections.documents import CorrectionRound
from recon_srl.lexicon.corrections.parser import SKIP_UNRESOLVED_KEY

_HEADER = (
    "# This model's corrections, one YAML document per round. To apply them to a retrained model:\n"
    "#   recon-srl correct MODEL THIS_FILE --out MODEL --overwrite\n"
    f"{SKIP_UNRESOLVED_KEY}: true  # a reference that the model lacks is a warning, not an error\n"
)


def format_rounds(rounds: Sequence[CorrectionRound]) -> str:
    """Return the text of a YAML file with a document for each of `rounds`."""
    return _HEADER + "".join(f"---\n{format_round(correction_round)}" for correction_round in rounds)


def format_round(correction_round: CorrectionRound) -> str:
    """Return `correction_round` as a YAML document, without a separator."""
    return yaml.safe_dump(
        correction_round, allow_unicode=True, sort_keys=False, default_flow_style=None, width=math.inf
    )
