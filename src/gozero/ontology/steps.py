"""The workflow's steps that read the ontology and the taxonomy."""

import logging
from pathlib import Path

import pandas as pd

from gozero.errors import InputError
from gozero.files import atomic_file
from gozero.formats import obo, parquet
from gozero.formats.taxdump import read_taxdump
from gozero.ontology.normal_forms import normalize
from gozero.ontology.taxa import CONSTRAINTS, NO_TAXONOMY, read_constraints
from gozero.ontology.terms import ASPECTS, Ontology

log = logging.getLogger(__name__)


def write_normal_forms(obo_file: Path, output: Path) -> pd.DataFrame:
    """Write the normal forms as Parquet or, for any other extension, as TSV."""
    axioms = obo.read_axioms(obo_file)
    forms = normalize(axioms)
    if output.suffix.lower() == ".parquet":
        parquet.write_table(output, forms, {"left_out": axioms.left_out})
    else:
        with atomic_file(output) as draft:
            forms.to_csv(draft, sep="\t", index=False)
    counts = (f"{(forms['form'] == form).sum():,} NF{form}" for form in (1, 2, 3, 4))
    log.info("Normal forms: %s.", ", ".join(counts))
    if axioms.left_out:
        others = ", ".join(f"{count:,} {kind}" for kind, count in axioms.left_out.items())
        log.info("Outside the four forms: %s.", others)
    if not axioms.definitions:
        log.warning(
            "%s has no logical definitions, so many axioms will be missing. "
            "For GO, use go.obo in place of go-basic.obo.",
            obo_file,
        )
    return forms


def prepare_ontology(*, obo: Path, terms: Path, normal_forms: Path) -> None:
    """Write GO's terms and normal forms, which is all that later steps read of it."""
    ontology = Ontology.from_obo(obo)
    for aspect, namespace in ASPECTS.items():
        if aspect not in ontology.slices:
            raise InputError(obo, f"no term is in {namespace}", "Give the Gene Ontology's go.obo.")
    log.info("GO %s: %s live terms.", ontology.release, f"{len(ontology):,}")
    write_normal_forms(obo, normal_forms)
    ontology.save(terms)


def prepare_taxa(
    *, taxdump: Path | None, rules: list[Path], taxonomy: Path, constraints: Path
) -> None:
    """Write the species tree and GO's taxon constraints. Without its input, either is empty."""
    if not taxdump:
        log.warning(
            "No data.taxonomy: a species absent from training gains nothing from its relatives, "
            "and taxon constraints cannot be applied."
        )
    elif not rules:
        log.warning("No data.taxon_constraints: terms that a species cannot have are not removed.")
    parquet.write_table(taxonomy, read_taxdump(taxdump) if taxdump else NO_TAXONOMY)
    parquet.write_table(
        constraints, read_constraints(*rules) if rules else CONSTRAINTS.empty_table()
    )
