"""The implementation of `recon-srl finetune`."""

from pathlib import Path

from recon_srl.cli.config import FinetuneConfig
from recon_srl.cli.console import stdout_console
from recon_srl.cli.inputs import (
    MODEL_ENTRIES,
    apply_training_reader,
    list_directory,
    list_inputs,
    list_model_files,
    load_corpora,
)
from recon_srl.common.errors import escape_controls
from recon_srl.common.files import check_not_input, check_output_path
from recon_srl.common.parallel import open_mapper
from recon_srl.pipeline.inducer import Inducer
from recon_srl.pipeline.manifest import REPORT_FILENAME


def finetune_model(config: FinetuneConfig) -> None:
    """Fine-tune `config.model` on the gold corpus of `config`, and save the new model to `config.out`."""
    inputs = [*list_model_files(config.model), *list_inputs(config, config.embedder.name)]
    check_not_input(config.out, inputs, MODEL_ENTRIES)
    check_output_path(config.out, overwrite=config.overwrite, is_directory=True)
    model = Inducer.load(config.model, encoder=config.embedder.name)
    check_not_input(config.out, list_directory(model.embedder_.name, "*"), MODEL_ENTRIES)
    with open_mapper(config.scheduler) as mapper:
        model = model.finetune(load_corpora(apply_training_reader(config, model), mapper), mapper=mapper)
    model.save(config.out, overwrite=config.overwrite)
    stdout_console.print(model.lexicon.summary())
    report_path = escape_controls(Path(config.out, REPORT_FILENAME))
    stdout_console.print(f"Saved the fine-tuned model. Browse it at {report_path}", soft_wrap=True)
