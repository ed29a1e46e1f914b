import pytest

from recon_srl.corpus import AnnotatedSentence, Gold


@pytest.fixture(scope="session")
def rewrite_gold(demo_gold):
    """Return a function that maps the demo's frames, given the lemma, and its roles, given the frame."""

    def rewrite_corpus(map_frame=lambda frame, lemma: frame, map_role=lambda role, frame: role):
        return [
            AnnotatedSentence(
                sentence,
                {
                    each.predicate: Gold(
                        map_frame(frame := gold[each.predicate].frame, each.lemma),
                        {key: map_role(role, frame) for key, role in gold[each.predicate].roles.items()},
                    )
                    for each in sentence.propositions
                },
            )
            for sentence, gold in demo_gold
        ]

    return rewrite_corpus


@pytest.fixture(scope="session")
def finetuned(model, demo_gold):
    return model.finetune(demo_gold[::2])
