from recon_srl import Syntax
from recon_srl.roles.paper.links import NO_ROLE, Link, assign_default_roles, extract_links


def make_link(relation, marker="", *, passive=False):
    return Link(f"/{relation}", relation, marker, is_dependent=True, passive=passive)


def test_extract_links_ignores_relation_and_marker_of_ancestor(make_sentence):
    text = "for/ADP/2/case men/NOUN/0/root living/VERB/2/acl In/ADP/5/case Rome/PROPN/3/obl"
    (clause,) = Syntax().analyse_sentence(make_sentence(text))
    assert extract_links(clause) == [Link("^acl", "^acl", "", False, False), make_link("obl", "in")]


def test_default_role_backs_off_from_marker_to_relation_to_other_role():
    links = [make_link("obl", "in")] * 4 + [make_link("obl", "at"), make_link("obl", "on"), make_link("obj")]
    links.append(make_link("nsubj:pass", passive=True))

    def get_roles(*, use_markers):
        role_index_by_key = assign_default_roles(links, 2, use_markers=use_markers)
        return [link.get_default_role(role_index_by_key, 2) for link in links[3:]]

    assert get_roles(use_markers=True) == [0, 1, 1, 2, NO_ROLE]
    assert get_roles(use_markers=False) == [0, 0, 0, 1, NO_ROLE]
