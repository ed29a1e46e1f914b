"""Evaluate as a Hydra application: python evaluate.py model=MODEL data=ewt split=test"""

import hydra
from omegaconf import DictConfig

from recon_srl.cli import jobs
from recon_srl.cli.config import EvaluateConfig
from recon_srl.cli.console import run_as_command
from recon_srl.cli.hydra_config import CALLBACK_TARGETS, run_hydra_job


@hydra.main(config_path="pkg://recon_srl.conf", config_name="evaluate", execution_whitelist=CALLBACK_TARGETS)
def main(config: DictConfig) -> None:
    """Print the scores of the model or labels that `config` names."""
    run_hydra_job(jobs.evaluate_system, EvaluateConfig, config)


if __name__ == "__main__":
    with run_as_command():
        main()
