"""The implementation of `recon-srl compare`."""

import json
from dataclasses import replace
from pathlib import Path

from recon_srl.cli.config import CompareConfig
from recon_srl.cli.console import stdout_console
from recon_srl.cli.inputs import apply_training_reader, is_labels_file, load_corpora
from recon_srl.common.errors import SettingError
from recon_srl.common.parallel import open_mapper
from recon_srl.corpus import read_labels
from recon_srl.evaluation import compare
from recon_srl.evaluation.reference import select_labelled_files


def compare_systems(config: CompareConfig) -> None:
    """Print the comparison of the systems in `config.corpus`, which follow the gold unless `data` is set."""
    gold_count = 0 if config.data else 1
    paths = config.corpus[gold_count:]
    if len(paths) < 2:
        raise SettingError("compare needs a gold corpus, then at least 2 models or .jsonl files of labels")
    config = config.model_copy(update={"corpus": config.corpus[:gold_count]})
    labels = {path: list(read_labels(Path(path))) for path in paths if is_labels_file(path)}
    models = {}
    if model_paths := [path for path in paths if path not in labels]:
        from recon_srl.pipeline.inducer import Inducer

        models = {path: Inducer.load(path) for path in model_paths}
        config = apply_training_reader(config, models[model_paths[0]])
    # A model that finds its own arguments is comparable only with others that do.
    identified = config.identified or any(model.syntax.find for model in models.values())
    with open_mapper(config.scheduler) as mapper:
        gold = select_labelled_files(load_corpora(config, mapper))
        for path, model in models.items():
            model.syntax.find = identified
            labels[path] = model.label([item.sentence for item in gold], mapper=mapper)
    systems = {
        path if path not in paths[:index] else f"{path} ({index + 1})": labels[path]
        for index, path in enumerate(paths)
    }
    result = compare(gold, systems, identified=identified)
    cautions = [f"{path}: {text}" for path, model in models.items() for text in model.list_cautions()]
    result = replace(result, cautions=(*result.cautions, *cautions))
    if config.print_json:
        print(json.dumps(result.to_json()))
    else:
        stdout_console.print(result.to_table())
