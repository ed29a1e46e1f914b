"""Learning which nouns denote events."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recon_srl import Embedder, Inducer, Syntax, read_gold
from recon_srl.corpus import Sentence, Word
from recon_srl.predicates import NounFinder
from recon_srl.predicates.stems import get_verb_stem, iterate_possible_stems

EVENTS = {
    "acquisition": "acquire",
    "donation": "donate",
    "invitation": "invite",
    "decoration": "decorate",
}
THINGS = ["table", "river", "company", "garden", "window", "pencil", "kitchen", "bottle", "island", "camera"]


@pytest.fixture(scope="module")
def make_object_sentence(make_sentence):
    def build_sentence(verb, noun, possessor="a/DET/4/det"):
        return make_sentence(
            f"Acme/PROPN/2/nsubj {verb}/VERB/0/root {possessor} {noun}/NOUN/2/obj "
            "of/ADP/6/case Birch/PROPN/4/nmod"
        )

    return build_sentence


@pytest.fixture(scope="module")
def corpus(make_object_sentence):
    sentences = [make_object_sentence(verb, thing) for verb in EVENTS.values() for thing in THINGS]
    return sentences + [make_object_sentence("make", noun) for noun in EVENTS]


@pytest.fixture(scope="module")
def noun_model(corpus):
    return Inducer(roles="deep", frames="lemma", syntax=Syntax(nouns=True)).fit(corpus)


def get_nouns(labels):
    return [label for label in labels if label.predicate.pos == "NOUN"]


def test_fit_without_encoder_finds_nouns_that_have_verbs(noun_model):
    assert [label.predicate.lemma for label in get_nouns(noun_model.labels_)] == list(EVENTS)
    assert noun_model.embedder_.get_identity() is None


def test_nouns_are_not_found_by_default(corpus):
    assert get_nouns(Inducer(roles="deep", frames="lemma").fit(corpus).labels_) == []


def test_unseen_noun_is_scored_by_its_spelling(noun_model, make_object_sentence):
    labels = noun_model.label([make_object_sentence("make", noun) for noun in ("invitations", "carpet")])
    assert [label.predicate.lemma for label in get_nouns(labels)] == ["invitations"]


@pytest.mark.parametrize(("verb", "expected"), [("make", ["subject", "object"]), ("reject", ["object"])])
def test_only_support_verb_shares_its_subject(noun_model, make_object_sentence, verb, expected):
    (label,) = get_nouns(noun_model.label([make_object_sentence(verb, "donation")]))
    assert [argument.function for argument in label.arguments] == expected


def test_verb_whose_objects_have_sources_is_not_a_support_verb(corpus, make_sentence):
    text = "Acme/PROPN/2/nsubj get/VERB/0/root {}/NOUN/2/obj from/ADP/5/case Birch/PROPN/2/obl"
    sentences = [*corpus, *(make_sentence(text.format(noun)) for noun in EVENTS)]
    assert NounFinder().fit(sentences).support_verbs_ == ["make"]


def test_noun_and_verb_share_subject_and_object_roles(noun_model, make_object_sentence):
    sentence = make_object_sentence("acquire", "acquisition", "its/PRON/4/nmod:poss/PRP$")
    verb, noun = noun_model.label([sentence])
    assert [argument.role for argument in noun.arguments] == [argument.role for argument in verb.arguments]
    assert [argument.content for argument in noun.arguments] == ["its", "Birch"]
    assert noun.arguments[0].referent.text == "Acme"


def test_saved_model_labels_each_sentence_alone_as_in_training(corpus, encoder, tmp_path):
    model = Inducer(embedder=Embedder(name=encoder), syntax=Syntax(nouns=True)).fit(corpus)
    model.save(tmp_path / "model")
    loaded = Inducer.load(tmp_path / "model")
    labels = [label for sentence in corpus for label in loaded.label([sentence])]
    assert get_nouns(labels)
    assert [label.predicate for label in labels] == [label.predicate for label in model.labels_]


def test_finder_without_encoder_exceeds_chance_on_real_trees(shared):
    gold = read_gold(shared / "data/ewt/dev.conllu.gz")
    model = Inducer(roles="deep", frames="lemma", syntax=Syntax(nouns=True, find=True)).fit(gold)
    assert model.scores_["by_pos"]["NOUN"]["predicate_identification"][2] > 48  # every noun would give 34


@pytest.mark.parametrize(
    ("noun", "verb", "expected"),
    [
        ("acquisition", "acquire", True),
        ("takeover", "take_over", True),
        ("kauf", "kaufen", True),
        ("seçim", "seç", True),
        ("收购", "收购", True),
        ("goal", "go", False),
        ("company", "complete", False),
    ],
)
def test_noun_is_related_to_verb_with_its_stem(noun, verb, expected):
    assert (get_verb_stem(verb) in iterate_possible_stems(noun)) == expected


@st.composite
def generate_sentence(draw):
    relations = [
        "nsubj",
        "obj",
        "nmod",
        "nmod:poss",
        "compound",
        "case",
        "cop",
        "acl",
        "prep",
        "pobj",
        "conj",
    ]
    words = []
    for index in range(draw(st.integers(1, 8))):
        lemma = draw(st.sampled_from(["of", "by", "bid", "bidding", "its"]))
        pos = draw(st.sampled_from(["NOUN", "NOUN", "VERB", "ADP", "PRON"]))
        tag, relation = draw(st.sampled_from(["_", "PRP$"])), draw(st.sampled_from(relations))
        words.append(Word(lemma, lemma, pos, tag, "_", draw(st.integers(min(1, index), index)), relation))
    return Sentence(tuple(words))


@given(st.lists(generate_sentence(), max_size=6))
def test_nouns_leave_verbs_unchanged_and_have_valid_spans(sentences):
    finder = NounFinder().fit(sentences)
    finder.restore_state(finder.get_state())
    clauses = Syntax(nouns=True).analyse(sentences, finder.find_propositions)
    assert [clause for clause in clauses if clause.pos == "VERB"] == Syntax().analyse(sentences)
    for clause in (clause for clause in clauses if clause.pos == "NOUN"):
        for argument in clause.arguments:
            assert 1 <= argument.span[0] <= argument.content <= argument.span[1] <= len(clause.sentence.words)
            assert not argument.span[0] <= clause.predicate <= argument.span[1]
