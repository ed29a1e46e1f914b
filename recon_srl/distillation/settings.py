"""The settings of sampling and of log-linear labelling."""

from pydantic import NonNegativeInt, PositiveInt

from recon_srl.common.settings import Settings
from recon_srl.distillation.distilled import DistilledPredictor
from recon_srl.distillation.predictor import Predictor
from recon_srl.frames import FrameMethod, TwoStepFrames
from recon_srl.roles import GuidedRoles, RoleMethod

_DISTILLABLE_CLASSES = GuidedRoles, TwoStepFrames


class Distillation(Settings):
    """Embeds only a sample of the training corpus, and labels with log-linear models of the sample's labels.

    It applies to `roles=guided` and `frames=two_step`, unless the model's other method embeds every sentence.

    Attributes:
        enabled: Whether to distil. If False, training and labelling embed every sentence.
        sample_size: The least number of instances of each predicate that training embeds.
        context_words: The number of words on each side of an unseen predicate that labelling embeds.
    """

    enabled: bool = True
    sample_size: PositiveInt = 18
    context_words: NonNegativeInt = 4

    def create_predictor(self, roles: RoleMethod, frames: FrameMethod) -> Predictor:
        """Return the unfitted predictor that these settings select for the methods `roles` and `frames`."""
        embedding_methods = [
            method
            for method in (roles, frames)
            if method.get_embedding_specs() or isinstance(method, _DISTILLABLE_CLASSES)
        ]
        # Subclasses are excluded, because the classifiers would bypass their `fit` and `predict`.
        is_distillable = all(type(method) in _DISTILLABLE_CLASSES for method in embedding_methods)
        if self.enabled and embedding_methods and is_distillable:
            return DistilledPredictor(
                roles, frames, sample_size=self.sample_size, context_words=self.context_words
            )
        return Predictor(roles, frames)
