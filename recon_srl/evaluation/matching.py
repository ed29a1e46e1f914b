"""Matches each label to its gold predicate."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

from recon_srl.common.errors import ReconError
from recon_srl.corpus.labels import Label
from recon_srl.corpus.sentence import AnnotatedSentence, Sentence
from recon_srl.evaluation.reference import PredicateKey, Prediction


def match_labels(sentences: Sequence[Sentence], labels: Iterable[Label]) -> dict[PredicateKey, Prediction]:
    """Return the `labels` that belong to the files of `sentences`, keyed by gold predicate.

    Raises:
        ReconError: `labels` is empty, belongs to another corpus, or has conflicting labels for a predicate.
    """
    label_list = list(labels)
    if not label_list:
        raise ReconError("there are no labels to score")
    gold_file_by_label_file = _pair_files(sentences, label_list)
    keyed_labels = [
        (PredicateKey(gold_file_by_label_file[label.file], label.sentence, label.predicate.id), label)
        for label in label_list
        if label.file in gold_file_by_label_file
    ]
    _check_same_corpus(sentences, keyed_labels)
    predictions: dict[PredicateKey, Prediction] = {}
    for key, label in keyed_labels:
        roles = {argument.id: argument.role for argument in label.arguments}
        prediction = Prediction(
            label.frame,
            roles,
            {argument.id: argument.slot for argument in label.arguments},
            label.predicate.pos,
        )
        if predictions.setdefault(key, prediction) != prediction:
            raise ReconError(f"{describe_predicate(key)} has two different labels")
    return predictions


def disambiguate_files(
    gold: Iterable[AnnotatedSentence], labels: Iterable[Label]
) -> tuple[list[AnnotatedSentence], list[Label]]:
    """Return `gold` and `labels` with full paths for different files that have the same name.

    Separate `read_gold` calls can assign one name twice. Such a file's labels are identified by their text.
    """
    corpus = list(gold)
    paths = defaultdict(set)
    one_sentence_per_file = {
        (sentence.file, id(sentence.origin)): sentence for sentence, _ in corpus if sentence.origin
    }
    for sentence in one_sentence_per_file.values():
        paths[sentence.file].add(_get_full_path(sentence))
    paths_by_text = defaultdict(set)
    for index, (sentence, annotation) in enumerate(corpus):
        if len(paths[sentence.file]) > 1:
            path = _get_full_path(sentence)
            paths_by_text[sentence.file, sentence.number, sentence.text].add(path)
            corpus[index] = AnnotatedSentence(replace(sentence, file=path), annotation)
    renamed_labels: list[Label] = []
    for label in labels:
        files = sorted(paths_by_text.get((label.file, label.sentence, label.text), ()))
        renamed_labels += [replace(label, file=file) for file in files] or [label]
    return corpus, renamed_labels


def describe_predicate(key: PredicateKey) -> str:
    """Return the location `key` as text for an error message."""
    return f"word {key.predicate} of sentence {key.sentence}" + (key.file and f" in {key.file}")


def _pair_files(sentences: Sequence[Sentence], labels: Sequence[Label]) -> dict[str, str]:
    """Map each file name in `labels` to its gold file name in `sentences`, omitting unmatched files."""
    gold_files = list(dict.fromkeys(sentence.file for sentence in sentences))
    label_files = list(dict.fromkeys(label.file for label in labels))
    if len(gold_files) == len(label_files) == 1:  # a blinded copy has another name than its gold file
        return {label_files[0]: gold_files[0]}
    path_pairs = _pair_by_path({sentence.file: sentence for sentence in sentences}, label_files)
    # Names such as "texts" and "texts (2)" depend on the order of the arguments, so the text has priority.
    texts = {(sentence.file, sentence.number): sentence.text for sentence in sentences}
    mismatched_files = {
        label.file
        for label in labels
        if label.text and texts.get((path_pairs.get(label.file, ""), label.sentence)) != label.text
    }
    pairs = {file: path_pairs[file] for file in path_pairs if file not in mismatched_files}
    paired_gold_files = set(pairs.values())
    pairs |= _pair_by_text(
        [sentence for sentence in sentences if sentence.file not in paired_gold_files],
        [label for label in labels if label.file not in pairs],
        path_pairs,
    )
    paired_gold_files = set(pairs.values())
    pairs = {
        file: path_pairs[file] for file in path_pairs if path_pairs[file] not in paired_gold_files
    } | pairs
    if not pairs:
        description = (
            f"refer to {_format_file_list(label_files)}" if any(label_files) else 'have no "file" key'
        )
        raise ReconError(
            f"the labels {description}, so they cannot be matched "
            f"with the gold in {_format_file_list(gold_files)}"
        )
    return pairs


def _pair_by_path(gold: Mapping[str, Sentence], label_files: Sequence[str]) -> dict[str, str]:
    """Pair files by a path suffix that only the two share. `gold` has one sentence for each file name."""
    names_by_path = {_get_full_path(sentence): file for file, sentence in gold.items()}
    gold_by_suffix, labelled_by_suffix = _group_by_suffix(names_by_path), _group_by_suffix(label_files)
    pairs = {}
    for suffix, paths in gold_by_suffix.items():
        if len(paths) == len(candidates := labelled_by_suffix.get(suffix, [])) == 1:
            pairs[candidates[0]] = names_by_path[paths[0]]
    return pairs | {file: file for file in gold.keys() & set(label_files)}


def _get_full_path(sentence: Sentence) -> str:
    """Return the absolute path of the file of `sentence`, or its name if it has no origin."""
    origin, file = sentence.origin, PurePath(sentence.file)
    if origin and origin.path and file.is_relative_to(origin.corpus):
        return str(origin.path / file.relative_to(origin.corpus))
    return sentence.file


def _group_by_suffix(files: Iterable[str]) -> dict[tuple[str, ...], list[str]]:
    files_by_suffix = defaultdict(list)
    for file in files:
        parts = PurePath(file).parts
        for start in range(len(parts)):
            files_by_suffix[parts[start:]].append(file)
    return files_by_suffix


def _pair_by_text(
    sentences: Sequence[Sentence], labels: Sequence[Label], path_pairs: Mapping[str, str]
) -> dict[str, str]:
    """Pair renamed files for which most labels have the text of the gold sentence with the same number."""
    files_by_sentence = defaultdict(list)
    for sentence in sentences:
        files_by_sentence[sentence.number, sentence.text].append(sentence.file)
    match_counts = Counter(
        (label.file, file)
        for label in labels
        if label.text
        for file in files_by_sentence[label.sentence, label.text]
    )
    label_counts = Counter(label.file for label in labels)
    pairs: dict[str, str] = {}
    # Among equal match ratios, a pair in `path_pairs` has priority.
    ranks = {
        pair: (count / label_counts[pair[0]], path_pairs.get(pair[0]) == pair[1], count)
        for pair, count in match_counts.items()
    }
    for label_file, gold_file in sorted(ranks, key=ranks.__getitem__, reverse=True):
        if (
            2 * match_counts[label_file, gold_file] > label_counts[label_file]
            and gold_file not in pairs.values()
        ):
            pairs.setdefault(label_file, gold_file)
    return pairs


def _check_same_corpus(
    sentences: Sequence[Sentence], keyed_labels: Sequence[tuple[PredicateKey, Label]]
) -> None:
    sentences_by_number: Mapping[tuple[str, int], Sentence] = {
        (sentence.file, sentence.number): sentence for sentence in sentences
    }
    checked_count, mismatches = 0, []
    for key, label in keyed_labels:
        if label.predicate.text and (sentence := sentences_by_number.get((key.file, key.sentence))):
            checked_count += 1
            form = sentence.get_word(key.predicate).form if 0 < key.predicate <= len(sentence.words) else None
            if form is None or form.casefold() not in label.predicate.text.casefold():
                mismatches.append((key, label.predicate.text))
    # Tolerate a minority of mismatches: the form of a contraction's part can differ from the text.
    if 2 * len(mismatches) > checked_count:
        key, text = mismatches[0]
        raise ReconError(
            f"these labels are of another corpus: {describe_predicate(key)} is not {text!r}, "
            f"and {len(mismatches):,} of {checked_count:,} predicates differ. "
            "Label the gold file itself, or evaluate the model on it"
        )


def _format_file_list(files: Sequence[str]) -> str:
    return ", ".join(files[:3]) + (f" and {len(files) - 3:,} more files" if len(files) > 3 else "")
