"""Role induction methods. `ROLE_METHODS` maps the name of each built-in method to its class."""

from recon_srl.roles.base import RoleMethod, RolePredictions
from recon_srl.roles.baselines import DeepRoles, SyntfRoles
from recon_srl.roles.graph import GraphRoles
from recon_srl.roles.guided.method import GuidedRoles
from recon_srl.roles.paper.method import PaperRoles

ROLE_METHODS = {
    method.name: method for method in (GuidedRoles, PaperRoles, GraphRoles, DeepRoles, SyntfRoles)
}

__all__ = [
    "ROLE_METHODS",
    "DeepRoles",
    "GraphRoles",
    "GuidedRoles",
    "PaperRoles",
    "RoleMethod",
    "RolePredictions",
    "SyntfRoles",
]
