"""Maps Penn Treebank and German STTS tags to universal parts of speech."""

from functools import lru_cache

# Auxiliaries map to VERB: the tags do not distinguish auxiliary from main uses of "have" or "haben".
_TAGS_BY_POS = {
    "ADJ": "JJ JJR JJS AFX ADJA ADJD",
    "ADP": "IN RP APPR APPRART APPO APZR PTKVZ",
    "ADV": "RB RBR RBS WRB PAV PROAV PROP PWAV",
    "AUX": "",
    "CCONJ": "CC KON CONJ",
    "DET": "DT PDT ART PDAT PIAT PIDAT PPOSAT PRELAT PWAT",
    "INTJ": "UH ITJ",
    "NOUN": "NN NNS",
    "NUM": "CD CARD",
    "PART": "POS TO PTKZU PTKNEG PTKANT PTKA",
    "PRON": "PRP PRP$ PRF WP WP$ WDT EX PDS PIS PPER PPOSS PRELS PWS",
    "PROPN": "NNP NNPS NE NNE",
    "PUNCT": ". , : `` '' ( ) \" -LRB- -RRB- HYPH NFP $. $, $( $[ $*LRB*",
    "SCONJ": "KOUS KOUI KOKOM",
    "SYM": "$ #",
    "VERB": "MD",
    "X": "",
}
_POS_BY_TAG = {tag: pos for pos, tags in _TAGS_BY_POS.items() for tag in (pos, *tags.split())}


def is_predicate_pos(pos: str) -> bool:
    """Return True if words with the universal part of speech `pos` can be predicates."""
    return pos in ("VERB", "NOUN")


@lru_cache(maxsize=4096)
def get_universal_pos(*tags: str) -> str:
    """Return the universal part of speech of the first recognized tag in `tags`, or "X".

    An unlisted tag that starts with V is a verb, as in most tag sets.
    """
    for tag in map(str.upper, tags):
        if tag in _POS_BY_TAG:
            return _POS_BY_TAG[tag]
        if tag.startswith("V"):
            return "VERB"
    return "X"
