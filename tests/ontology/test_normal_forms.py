"""The normal forms against their source, each under a reasoner of its own."""

from collections import defaultdict

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from gozero.formats.obo import Axioms, Restriction, read_axioms
from gozero.ontology.normal_forms import normalize


def entailed_by_forms(forms, classes):
    """The completion rules for EL (Baader, Brandt and Lutz, 2005)."""
    by_left, implied = defaultdict(list), defaultdict(set)
    for row in forms.itertuples():
        if row.form == 3:
            implied[row.relation, row.left].add(row.right)
        else:
            by_left[row.left].append(row)
    above, links = {name: {name} for name in classes}, defaultdict(set)
    size = None
    while size != (size := sum(map(len, [*above.values(), *links.values()]))):
        for name, known in above.items():
            for row in [row for left in known for row in by_left[left]]:
                if row.form == 1 or (row.form == 2 and row.left2 in known):
                    known.add(row.right)
                elif row.form == 4:
                    links[name].add((row.relation, row.right))
            for relation, filler in links[name]:
                known.update(*[implied[relation, left] for left in above[filler]])
    return {name: known & classes for name, known in above.items()}


def entailed_by_source(axioms, classes):
    """Builds the least model, in which each class has one member, with no helper class."""
    facts = {name: {("", name)} for name in classes}
    by_part = defaultdict(list)
    for defined, parts in axioms.definitions.items():
        by_part[parts[-1]].append(defined)
    size = None
    while size != (size := sum(map(len, facts.values()))):
        for known in facts.values():
            for relation, other in list(known):
                if relation:
                    known.update((relation, wider) for via, wider in list(facts[other]) if not via)
                else:
                    known.update(
                        axioms.superclasses.get(other, []), axioms.definitions.get(other, [])
                    )
                met = [
                    d for d in by_part[relation, other] if known.issuperset(axioms.definitions[d])
                ]
                known.update(("", defined) for defined in met)
    return {name: {other for via, other in known if not via} for name, known in facts.items()}


def assert_same_entailments(axioms):
    stated = [*axioms.superclasses.items(), *axioms.definitions.items()]
    classes = {name for term, parts in stated for name in (term, *(part.filler for part in parts))}
    entailed = entailed_by_forms(normalize(axioms), classes)
    assert entailed == entailed_by_source(axioms, classes)
    return entailed


NAMES = st.sampled_from([f"T:{number}" for number in range(7)])
PARTS = st.builds(Restriction, st.sampled_from(["", "", "r", "s"]), NAMES)


@given(
    st.dictionaries(NAMES, st.lists(PARTS, min_size=1, max_size=3, unique=True), min_size=1),
    st.dictionaries(NAMES, st.lists(PARTS, min_size=2, max_size=4, unique=True), max_size=5),
)
def test_random_ontologies_keep_their_subsumptions(superclasses, definitions):
    assert_same_entailments(Axioms(superclasses, definitions, {}))


def test_the_demo_keeps_its_subsumptions(demo):
    assert len(assert_same_entailments(read_axioms(demo / "go.obo.gz"))) > 1000


def test_a_definition_entails_what_no_is_a_states(tmp_path):
    (tmp_path / "small.obo").write_text(
        "[Term]\nid: T:wide\nintersection_of: T:genus\nintersection_of: part_of T:whole\n"
        "[Term]\nid: T:narrow\nis_a: T:genus ! a comment\nrelationship: part_of T:piece\n"
        "[Term]\nid: T:other\nis_a: T:genus\nrelationship: has_part T:piece\n"
        "[Term]\nid: T:piece\nis_a: T:whole\n"
    )
    entailed = assert_same_entailments(read_axioms(tmp_path / "small.obo"))
    assert "T:wide" in entailed["T:narrow"]
    assert "T:wide" not in entailed["T:other"]


def test_counts_on_the_whole_of_go(shared, tmp_path, cli):
    code, _, messages = cli(
        "normalize", shared / "benchmark/go.obo.gz", "-o", tmp_path / "forms.parquet"
    )
    forms = pd.read_parquet(tmp_path / "forms.parquet")
    counts = forms["form"].value_counts()
    assert (code, counts[1], counts[3], counts[4]) == (0, 81_265, 10_463, 19_646)
    assert abs(counts[2] - 11_830) < 50
    assert not forms.query("form == 3")["right"].str.startswith("GO:").any()
    assert "30 disjoint_from" in messages


def test_a_file_without_definitions_says_so(shared, tmp_path, cli):
    basic = shared / "samples/ontology/go-basic-2021-12-15.obo.gz"
    code, _, messages = cli("normalize", basic, "-o", tmp_path / "forms.tsv")
    assert code == 0
    assert "no logical definitions" in messages
    assert (tmp_path / "forms.tsv").read_text().startswith("form\tleft\tleft2\trelation\tright\n")
