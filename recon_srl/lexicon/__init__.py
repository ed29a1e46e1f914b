"""The induced inventory: its names, corrections, exports and web page."""

from recon_srl.lexicon.corrections.documents import Corrections
from recon_srl.lexicon.entries import Frame, Slot
from recon_srl.lexicon.export.writer import FORMATS, export
from recon_srl.lexicon.inventory import Lexicon
from recon_srl.lexicon.report.page import write_report

__all__ = ["FORMATS", "Corrections", "Frame", "Lexicon", "Slot", "export", "write_report"]
