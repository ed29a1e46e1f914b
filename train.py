"""Train as a Hydra application: python train.py data=ewt roles=paper"""

import hydra
from omegaconf import DictConfig

from recon_srl.cli import jobs
from recon_srl.cli.config import TrainConfig
from recon_srl.cli.console import run_as_command
from recon_srl.cli.hydra_config import CALLBACK_TARGETS, run_hydra_job
from recon_srl.cli.method_configs import register_method_configs


@hydra.main(config_path="pkg://recon_srl.conf", config_name="train", execution_whitelist=CALLBACK_TARGETS)
def main(config: DictConfig) -> float | None:
    """Train the model of `config`, and return its per-verb F1 if the corpus has gold roles."""
    scores = run_hydra_job(jobs.train_model, TrainConfig, config)
    return scores.system["roles_per_verb"].f1 if scores and "roles_per_verb" in scores.system else None


if __name__ == "__main__":
    with run_as_command():
        register_method_configs()
        main()
