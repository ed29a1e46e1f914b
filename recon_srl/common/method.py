"""The base class of role and frame induction methods."""

from abc import ABC
from typing import TYPE_CHECKING, Any, ClassVar

from recon_srl.common.settings import Settings
from recon_srl.common.state import State, get_state_declarations, validate_state

if TYPE_CHECKING:
    from recon_srl.embedding.base import EmbeddingSpec


class Method(Settings, ABC):
    """An induction method: its settings, the embeddings that it needs, and its fitted state."""

    name: ClassVar[str]  # the value of `roles=` or `frames=` that selects it

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "name" not in vars(cls):  # with an inherited name, a saved subclass would load as its parent
            cls.name = cls.__name__

    def get_embedding_specs(self) -> tuple[EmbeddingSpec, ...]:
        """Return the embeddings that the method needs. If there are none, no encoder is loaded."""
        return ()

    def get_config(self) -> dict[str, Any]:
        """Return the method's name and settings, as in its Hydra configuration group."""
        return {"name": self.name, **self.get_settings()}

    def get_state(self) -> State:
        """Return what `fit` set: the attributes that the class declares with `declare_state`."""
        return {name: getattr(self, name) for name in get_state_declarations(self)}

    def restore_state(self, state: State) -> None:
        """Set the declared attributes from `state`. Raise ValueError if it does not match them."""
        validate_state(self, state)
        vars(self).update(state)
