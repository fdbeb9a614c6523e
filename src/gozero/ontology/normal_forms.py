"""EL normal forms of an ontology's class axioms.

    1  left ⊑ right                2  left ⊓ left2 ⊑ right
    3  ∃relation.left ⊑ right      4  left ⊑ ∃relation.right

A helper class stands for one ∃R.F or one conjunction, and occurs only where that expression is on
the left. Reading each helper as its expression makes every form true, so the forms entail nothing
new about real classes.
"""

from functools import reduce
from typing import NamedTuple

import pandas as pd

from gozero.formats.obo import Axioms, Restriction


class NormalForm(NamedTuple):
    form: int
    left: str
    left2: str | None
    relation: str | None
    right: str


def normalize(axioms: Axioms) -> pd.DataFrame:
    """Distinct, sorted `NormalForm` rows."""
    forms: set[NormalForm] = set()
    helpers: dict[tuple[int, str, str], str] = {}

    def helper(form: int, first: str, second: str) -> str:
        # An OBO id never starts with a blank node's prefix, so no real term has this id.
        return helpers.setdefault((form, first, second), f"_:helper{len(helpers) + 1}")

    def class_of(part: Restriction) -> str:
        if not part.relation:
            return part.filler
        name = helper(3, *part)
        forms.add(NormalForm(3, part.filler, None, part.relation, name))
        return name

    def conjunction(first: str, second: str) -> str:
        name = helper(2, first, second)
        forms.add(NormalForm(2, first, second, None, name))
        return name

    for stated in (axioms.superclasses, axioms.definitions):
        forms.update(
            NormalForm(4 if relation else 1, term, None, relation or None, filler)
            for term, parts in stated.items()
            for relation, filler in parts
        )
    for term, parts in sorted(axioms.definitions.items()):
        genus, *others = (class_of(part) for part in parts)
        if others:
            forms.add(NormalForm(2, reduce(conjunction, others), genus, None, term))
        else:
            forms.add(NormalForm(1, genus, None, None, term))
    table = pd.DataFrame(list(forms), columns=NormalForm._fields).astype(
        dict.fromkeys(NormalForm._fields, "string") | {"form": "int8"}
    )
    return table.sort_values(list(NormalForm._fields), ignore_index=True)
