import numpy as np
import pyarrow as pa
import pytest

from gozero.features.clades import Clades
from gozero.ontology.taxa import NO_TAXONOMY, Taxonomy

ROOT, MAMMALS, RODENTS, MUS, MOUSE, LAB_MOUSE, RAT, HUMAN, YEAST, PLANT = range(1, 11)
PARENTS = [ROOT, ROOT, MAMMALS, RODENTS, MUS, MOUSE, RODENTS, MAMMALS, ROOT, ROOT]
TREE = Taxonomy(pa.table({"taxon": range(1, 11), "parent": PARENTS}))


# The clades are: all three species, the two mammals, mouse, human and yeast.
@pytest.mark.parametrize(
    ("taxon", "expected"),
    [
        (MOUSE, [1, 1, 1, 0, 0]),
        (HUMAN, [1, 1, 0, 1, 0]),
        (LAB_MOUSE, [1, 1, 1, 0, 0]),
        (MUS, [1, 1, 1, 0, 0]),
        (MAMMALS, [1, 1, 0, 0, 0]),
        (RAT, [1 / 2, 1 / 2, 1 / 6, 0, 0]),
        (PLANT, [1 / 2, 0, 0, 0, 0]),
        (0, [0, 0, 0, 0, 0]),
        (999, [0, 0, 0, 0, 0]),
    ],
)
def test_a_new_species_takes_after_its_relatives_as_far_as_it_shares_their_lineage(taxon, expected):
    clades = Clades(np.array([YEAST, MOUSE, HUMAN, MOUSE]), TREE)
    weights = clades.weights(np.array([taxon, YEAST, taxon])).toarray()
    assert weights == pytest.approx(np.array([expected, [1, 0, 0, 0, 1], expected]))


def test_without_a_taxonomy_each_species_is_a_clade_and_without_species_there_is_none():
    clades = Clades(np.array([MOUSE, HUMAN]), Taxonomy(NO_TAXONOMY))
    assert clades.weights(np.array([HUMAN, RAT])).toarray().tolist() == [[0, 1], [0, 0]]
    assert Clades(np.array([0, 0]), TREE).weights(np.array([MOUSE, 0])).shape == (2, 0)


def test_only_a_taxon_that_branches_off_from_the_known_species_is_new():
    taxa = np.array([MOUSE, LAB_MOUSE, RODENTS, 0, RAT, PLANT, 999])
    assert taxa[Clades(np.array([MOUSE, YEAST]), TREE).are_new(taxa)].tolist() == [RAT, PLANT, 999]
