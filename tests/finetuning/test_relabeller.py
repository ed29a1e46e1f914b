from dataclasses import replace

import pytest

from recon_srl import Embedder, Inducer, Syntax
from recon_srl.common.errors import ReconError
from recon_srl.corpus import AnnotatedSentence, Gold, Proposition
from recon_srl.lexicon import Corrections


@pytest.fixture(scope="module")
def merged_model(model):
    """A model with frames of several verbs, which the random encoder does not give."""
    groups = [["buy", "purchase"], ["eat", "devour"], ["see", "notice"], ["walk", "swim"]]
    return model.correct(Corrections.from_json({"same": groups}))


def pair_arguments(labels, gold):
    """Return each argument of `labels` with its gold role."""
    return [
        (argument, gold[label.sentence - 1].gold[label.predicate.id].roles[argument.id])
        for label in labels
        for argument in label.arguments
    ]


def list_roles(labels):
    return [(argument.role, argument.role_name) for label in labels for argument in label.arguments]


def select_frames(gold, *frames):
    return [item for item in gold if all(each.frame.startswith(frames) for each in item.gold.values())]


def test_finetune_names_roles_of_unseen_sentences(finetuned, demo_gold, demo_sentences):
    pairs = pair_arguments(finetuned.label(demo_sentences[1::2]), demo_gold)
    assert sum(argument.role_name == role for argument, role in pairs) > 0.8 * len(pairs)
    assert all(argument.slot_name == argument.role_name for argument, _ in pairs if argument.role[0] != "r")


def test_finetune_names_frames_of_unseen_sentences(finetuned, demo_gold, demo_sentences):
    labels = finetuned.label(demo_sentences[1::2])
    frames = [demo_gold[label.sentence - 1].gold[label.predicate.id].frame for label in labels]
    correct_count = sum(label.frame_name == frame for label, frame in zip(labels, frames, strict=True))
    assert correct_count > 0.7 * len(labels)


def test_roleset_names_only_its_own_verb(merged_model, rewrite_gold):
    rolesets = {"buy": "buy.01", "eat": "eat.LV", "see": "look.02", "walk": "walk_1"}
    gold = select_frames(rewrite_gold(lambda _, lemma: rolesets.get(lemma, "")), *rolesets.values())
    labels = merged_model.finetune(gold).labels_
    pairs = {(label.predicate.lemma, label.frame_name) for label in labels}
    assert {pair for pair in pairs if pair[1] in rolesets.values()} == set(rolesets.items())
    assert "Agent" in {name for _, name in list_roles(x for x in labels if x.predicate.lemma == "purchase")}


def test_frame_elements_stay_in_their_frame(model, rewrite_gold):
    gold = select_frames(rewrite_gold(map_role=lambda role, frame: f"{frame}_{role}"), "Buying", "Eating")
    result = model.finetune(gold)
    assert {"Buying_Agent", "Buying_Theme"} <= {slot.name for slot in result.lexicon["Buying"].slots}
    induced_roles = {role.id: role.name for role in model.lexicon.roles}
    for label in result.labels_:
        for role, name in list_roles([label]):
            assert name.startswith(f"{label.frame_name}_") or name == induced_roles[role]


def test_gold_with_only_frames_keeps_induced_roles(model, rewrite_gold):
    result = model.finetune(rewrite_gold(map_role=lambda *_: "A"))
    assert list_roles(result.labels_) == list_roles(model.labels_)
    assert result.lexicon["purchase"].name == "Buying"


def test_gold_with_only_roles_keeps_induced_frames(model, rewrite_gold):
    result = model.finetune(rewrite_gold(lambda *_: "na"))
    assert [label.frame_name for label in result.labels_] == [label.frame_name for label in model.labels_]
    assert [role.name for role in result.lexicon.roles[:2]] == ["Theme", "Agent"]


def test_unlabelled_kind_of_argument_keeps_induced_name(model, demo_gold):
    def remove_modifiers(sentence, gold):
        roles = {
            key: {word: role for word, role in each.roles.items() if role not in ("Modal", "Negation")}
            for key, each in gold.items()
        }
        propositions = tuple(replace(x, arguments=tuple(roles[x.predicate])) for x in sentence.propositions)
        new_gold = {key: Gold(each.frame, roles[key]) for key, each in gold.items()}
        return AnnotatedSentence(replace(sentence, propositions=propositions), new_gold)

    result = model.finetune([remove_modifiers(*item) for item in demo_gold])
    old_pairs, new_pairs = (pair_arguments(each.labels_, demo_gold) for each in (model, result))
    for (old, role), (new, _) in zip(old_pairs, new_pairs, strict=True):
        if role in ("Modal", "Negation"):
            assert new.role_name == old.role_name
        elif old.function == "subject":
            assert new.role_name != old.role_name


@pytest.mark.parametrize("role_count", [1, 2])
def test_finetune_accepts_gold_with_few_roles(model, rewrite_gold, role_count):
    gold = rewrite_gold(lambda *_: "na", lambda role, _: "X" if role == "Agent" or role_count == 1 else "Y")
    pairs = pair_arguments(model.finetune(gold).labels_, gold)
    assert sum(argument.role_name == role for argument, role in pairs) > 0.9 * len(pairs)


def test_gold_frame_absent_from_training_corpus_has_its_name(model, demo_gold, demo_sentences):
    sentence, gold = demo_gold[0]
    sentence = replace(sentence, propositions=(replace(sentence.propositions[0], lemma="procure"),))
    result = model.finetune([AnnotatedSentence(sentence, {2: gold[2]._replace(frame="procure.01")})])
    (label,) = result.label([sentence])
    assert (label.frame_name, label.known) == ("procure.01", False)
    assert [argument.slot_name for argument in label.arguments] == ["Agent", "Theme", "Source", "Price"]


def test_gold_frame_names_other_verbs_of_its_induced_frame(merged_model, rewrite_gold):
    gold = select_frames(rewrite_gold(lambda _, lemma: "Named" if lemma == "buy" else ""), "Named")
    frame = merged_model.lexicon["purchase"]
    expected = ["Named" if label.frame == frame.id else label.frame_name for label in merged_model.labels_]
    assert [label.frame_name for label in merged_model.finetune(gold).labels_] == expected


def test_nouns_get_gold_names(demo_gold, make_sentence):
    sentence = make_sentence("Acme/PROPN/2/nmod:poss purchase/NOUN/0/root of/ADP/4/case Birch/PROPN/2/nmod")
    nouns = (Proposition(2, "purchase", (1, 4), pos="NOUN"),)
    sentence = replace(sentence, propositions=(), noun_propositions=nouns)
    gold = [AnnotatedSentence(sentence, {2: Gold("Takeover", {1: "Bidder", 4: "Target"})}).separate_nouns()]
    sentences = [sentence, *(item.sentence for item in demo_gold[:20])]
    noun_model, verb_model = (
        Inducer(roles="deep", frames="lemma", syntax=Syntax(nouns=value)).fit(sentences)
        for value in (True, False)
    )
    frame = noun_model.finetune(gold).lexicon["purchase.n"]
    assert (frame.name, {slot.name for slot in frame.slots}) == ("Takeover", {"Bidder", "Target"})
    with pytest.raises(ReconError, match=r"syntax\.nouns=true"):
        verb_model.finetune(gold)


def test_role_without_training_arguments_keeps_induced_name(model, finetuned):
    role_ids = {role.id for role in finetuned.lexicon.roles}
    replaced_names = {role.id: role.name for role in model.lexicon.roles if role.id not in role_ids}
    assert {key: finetuned.lexicon.get_role_name(key) for key in replaced_names} == replaced_names != {}


def test_gold_ids_of_another_model_get_prefix(model, rewrite_gold, caplog):
    other_frame, other_role = model.lexicon["eat"], model.lexicon["eat"].slot("object")
    role_id = next(iter(other_role.roles))
    gold = rewrite_gold(
        lambda _, lemma: other_frame.id if lemma == "buy" else "",
        lambda role, _: role_id if role == "Agent" else role,
    )
    result = model.finetune(select_frames(gold, other_frame.id))
    label = result.labels_[0]
    assert (label.frame_name, label.arguments[0].role_name) == (f"gold:{other_frame.id}", f"gold:{role_id}")
    assert result.lexicon[other_frame.id].verbs == other_frame.verbs
    assert "get a prefix" in caplog.text


def test_gold_ids_of_the_same_model_keep_their_names(model, demo_sentences):
    gold = [
        AnnotatedSentence(
            sentence,
            {x.predicate.id: Gold(x.frame, {each.id: each.role for each in x.arguments}) for x in labels},
        )
        for sentence, labels in model.stream(demo_sentences)
    ]
    result = model.finetune(gold)
    assert {frame.id for frame in result.lexicon} == {frame.id for frame in model.lexicon}
    assert set(list_roles(result.labels_)) <= set(list_roles(model.labels_))


def test_predicates_without_gold_are_not_embedded(model, make_sentence, monkeypatch):
    sentence = make_sentence("Al/PROPN/2/nsubj buy/VERB/0/root and/CCONJ/4/cc yodel/VERB/2/conj")
    sentence = replace(sentence, propositions=(Proposition(2, "buy", (1,)),))
    lemmas, embed = [], Embedder.embed

    def record_lemmas(self, clauses, *arguments, **options):
        lemmas.extend(clause.lemma for clause in clauses)
        return embed(self, clauses, *arguments, **options)

    monkeypatch.setattr(Embedder, "embed", record_lemmas)
    model.finetune([AnnotatedSentence(sentence, {2: Gold("buy.01", {1: "ARG0"})})])
    assert "yodel" not in lemmas
    model.label([replace(sentence, propositions=None)])
    assert "yodel" in lemmas
