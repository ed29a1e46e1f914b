"""The relation names of each annotation scheme. The rules elsewhere know only canonical relations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from recon_srl.corpus.sentence import Word


class CanonicalRelation(StrEnum):
    """A dependency relation, independent of the annotation scheme."""

    SUBJECT = auto()
    PASSIVE_SUBJECT = auto()
    OUTER_SUBJECT = auto()  # of a copula whose predicative is a clause: "the plan is to leave"
    AGENT = auto()
    OBJECT = auto()
    RECIPIENT = auto()
    COMPLEMENT = auto()  # a clause with its own subject
    CONTROLLED = auto()  # a complement that borrows its subject
    PREDICATIVE = auto()
    OBLIQUE = auto()
    BARE_OBLIQUE = auto()  # a noun phrase used as an adverb: "left Monday"
    ADVERB = auto()
    CLAUSE = auto()  # adverbial
    TIME = auto()
    PLACE = auto()
    MANNER = auto()
    NEGATION = auto()
    DISCOURSE = auto()
    PARTICLE = auto()
    REFLEXIVE = auto()  # inherent: part of the verb
    LIGHT_VERB = auto()  # either part of a light verb construction
    COMPOUND = auto()
    FIXED = auto()  # a non-initial word of a fixed expression or name
    EXPLETIVE = auto()
    AUXILIARY = auto()
    PASSIVE_AUXILIARY = auto()
    COPULA = auto()
    MARKER = auto()  # adposition or subordinator
    RELATIVE = auto()
    ADNOMINAL = auto()  # any other clause that modifies a noun
    ADJECTIVAL = auto()
    DETERMINER = auto()
    APPOSITION = auto()
    POSSESSOR = auto()
    CONJUNCT = auto()
    COORDINATOR = auto()
    PARATAXIS = auto()
    PUNCTUATION = auto()
    ROOT = auto()
    OTHER = auto()


class Promotion(NamedTuple):
    """A rule that swaps a function word with the content word that the scheme attaches to it."""

    demoted_to: CanonicalRelation
    head_pos: str | None = None  # only under this part of speech
    adjacent: bool = False  # only if the dependent is the next word


@dataclass(frozen=True, eq=False)
class Scheme:
    """The relation names and head conventions of one annotation scheme."""

    name: str
    relations: Mapping[str, CanonicalRelation]
    promotions: Mapping[str, Promotion] = field(default_factory=dict)
    # For schemes whose relations and tags leave auxiliaries and the passive unmarked.
    auxiliaries: frozenset[str] = frozenset()
    passive_auxiliaries: frozenset[str] = frozenset()

    @cache  # noqa: B019 (there are five schemes, and they live as long as the process)
    def get_canonical_relation(self, relation: str) -> CanonicalRelation | None:
        """Look up `relation`, or its main type if it is an unlisted subtype such as "obl:arg"."""
        return self.relations.get(relation) or self.relations.get(
            relation.replace("-", ":").partition(":")[0]
        )


def _build_relation_table(**relations: str) -> dict[str, CanonicalRelation]:
    return {
        name: CanonicalRelation(relation) for relation, names in relations.items() for name in names.split()
    }


UD2 = Scheme(
    "ud2",
    _build_relation_table(
        subject="nsubj csubj",
        passive_subject="nsubj:pass csubj:pass",
        outer_subject="nsubj:outer csubj:outer",
        agent="obl:agent",
        object="obj obl:patient",
        recipient="iobj",
        complement="ccomp",
        controlled="xcomp",
        oblique="obl nmod",
        bare_oblique="obl:unmarked obl:npmod nmod:unmarked nmod:npmod",
        time="obl:tmod nmod:tmod advmod:tmod",
        place="obl:lmod advmod:lmod",
        adverb="advmod",
        negation="advmod:neg aux:neg",
        clause="advcl",
        discourse="discourse vocative",
        particle="compound:prt compound:preverb",
        reflexive="expl:pv",
        light_verb="compound:lvc",
        compound="compound",
        fixed="fixed flat goeswith compound:redup",
        expletive="expl",
        auxiliary="aux",
        passive_auxiliary="aux:pass expl:pass",
        copula="cop",
        marker="case mark",
        relative="acl:relcl advcl:relcl",
        adnominal="acl",
        adjectival="amod",
        determiner="det",
        apposition="appos",
        possessor="nmod:poss det:poss",
        conjunct="conj",
        coordinator="cc",
        parataxis="parataxis",
        punctuation="punct",
        root="root",
        other="clf compound:svc dep dislocated list nummod orphan reparandum",
    ),
)

UD1 = Scheme(
    "ud1",
    {
        **UD2.relations,
        **_build_relation_table(
            passive_subject="nsubjpass csubjpass",
            agent="nmod:agent",
            object="dobj",
            negation="neg",
            passive_auxiliary="auxpass",
            fixed="mwe name",
            other="foreign remnant",
        ),
    },
)

SPACY_ENGLISH = Scheme(
    "spacy-english",
    {
        **UD1.relations,
        **_build_relation_table(
            agent="agent",
            recipient="dative",
            predicative="acomp attr oprd",
            oblique="prep pobj pcomp",
            bare_oblique="npadvmod",
            coordinator="preconj",
            discourse="intj",
            particle="prt",
            relative="relcl",
            possessor="poss",
            other="meta predet quantmod",
        ),
    },
    promotions={
        "pobj": Promotion(CanonicalRelation.MARKER),
        "pcomp": Promotion(CanonicalRelation.MARKER),
        "prep": Promotion(CanonicalRelation.MARKER, "ADP", adjacent=True),
    },
)

CONLL_ENGLISH = Scheme(
    "conll-english",
    _build_relation_table(
        subject="sbj",
        agent="lgs",
        object="obj",
        controlled="oprd",
        predicative="prd",
        oblique="adv bnf dir dtv ext prp put pmod",
        time="tmp",
        place="loc",
        manner="mnr",
        discourse="voc",
        particle="prt",
        adnominal="nmod appo",
        conjunct="coord conj",
        parataxis="prn",
        punctuation="p",
        root="root",
        other="amod dep extr gap hmod hyph im name posthon sub suffix title vc",
    ),
    promotions={
        "pmod": Promotion(CanonicalRelation.MARKER),
        "im": Promotion(CanonicalRelation.MARKER),
        "sub": Promotion(CanonicalRelation.MARKER),
        "vc": Promotion(CanonicalRelation.AUXILIARY),
        "conj": Promotion(CanonicalRelation.COORDINATOR),
    },
    passive_auxiliaries=frozenset({"be", "get"}),
)

TIGER = Scheme(
    "tiger",
    _build_relation_table(
        subject="sb sp",
        agent="sbp",
        object="oa oa2 og",
        recipient="da",
        controlled="oc",
        complement="rs",
        predicative="pd",
        oblique="mo op cvc mnr cc ams",
        negation="ng",
        discourse="dm vo ju",
        particle="svp",
        expletive="ep ph",
        marker="cp pm ac cm",
        relative="rc",
        adnominal="nk",
        possessor="ag pg",
        conjunct="cj cd",
        parataxis="par dh",
        punctuation="punc punct",
        root="root",
        apposition="app",
        fixed="avc pnc uc",
        other="-- adc dep nmc re",
    ),
    promotions={
        "nk": Promotion(CanonicalRelation.MARKER, "ADP"),
        "oc": Promotion(CanonicalRelation.AUXILIARY, "AUX"),
        "cj": Promotion(CanonicalRelation.COORDINATOR, "CCONJ"),
    },
    auxiliaries=frozenset("haben sein werden dürfen können mögen müssen sollen wollen".split()),  # noqa: SIM905
    passive_auxiliaries=frozenset({"werden"}),
)

# UD features that the Penn Treebank's and the STTS tags imply, for annotation that has the tag but not the
# feature. A key is a tag, or a tag and the lemma of a function word.
IMPLIED_FEATURES: Mapping[str, str] = {
    key: feature
    for feature, keys in {
        "VerbType=Mod": "MD VMFIN VMINF",
        "VerbForm=Fin": "VBD VBP VBZ VVFIN VAFIN",
        "VerbForm=Inf": "VB VVINF VVIZU",
        "PronType=Rel": "WDT WP WP$ WRB PRELS PRELAT",
        "Polarity=Neg": "PTKNEG RB/not RB/n't RB/never CC/neither CC/nor DT/neither "
        "ADV/nie ADV/niemals KON/weder KON/noch",
        "PronType=Neg": "DT/no NN/nobody NN/nothing NN/none PIAT/kein PIS/niemand PIS/nichts",
        "ConjType=Adversative": "CC/but CC/yet KON/aber KON/sondern KON/doch",
        "ConjType=Disjunctive": "CC/or KON/oder",
    }.items()
    for key in keys.split()
}
PAST_PARTICIPLE_TAGS = frozenset({"VBN", "VVPP", "VAPP", "VMPP"})
SEPARABLE_PREFIX_TAG = "PTKVZ"
POSSESSIVE_TAGS = frozenset({"POS", "PRP$", "WP$", "PPOSAT"})
# The adpositions that mark a noun's object, source and subject: "the purchase of Birch from Cole by Acme".
GENITIVE_MARKERS = frozenset({"of", "von", "van", "de", "di", "af", "av", "של", "का", "の", "的"})
SOURCE_MARKERS = frozenset({"from", "aus", "från", "fra", "od", "от", "から"})
AGENT_MARKERS = frozenset({"by", "durch", "door", "par", "por"})

SCHEMES = (UD2, UD1, SPACY_ENGLISH, CONLL_ENGLISH, TIGER)
UNKNOWN = Scheme("unknown", {})


def detect_scheme(words: Sequence[Word]) -> Scheme:
    """Return the first scheme that lists most relations of `words`, or UNKNOWN if that is below half.

    Detection is per sentence, so corpora can be mixed and streamed.
    """
    return _match_scheme(frozenset([word.relation for word in words if word.head and word.pos != "PUNCT"]))


@lru_cache(maxsize=1 << 12)
def _match_scheme(relations: frozenset[str]) -> Scheme:
    known = [len(list(filter(scheme.get_canonical_relation, relations))) for scheme in SCHEMES]
    return SCHEMES[known.index(max(known))] if 2 * max(known) >= len(relations) else UNKNOWN
