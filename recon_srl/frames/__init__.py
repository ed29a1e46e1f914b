"""Frame induction."""

from recon_srl.frames.base import FrameMethod
from recon_srl.frames.lemma import LemmaFrames
from recon_srl.frames.paper import PaperFrames
from recon_srl.frames.slots import SlotAligner
from recon_srl.frames.two_step import TwoStepFrames

FRAME_METHODS = {method.name: method for method in (TwoStepFrames, PaperFrames, LemmaFrames)}

__all__ = ["FRAME_METHODS", "FrameMethod", "LemmaFrames", "PaperFrames", "SlotAligner", "TwoStepFrames"]
