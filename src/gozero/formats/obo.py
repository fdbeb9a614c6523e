"""OBO ontologies.

`read_terms` lists what a file says about each term, in a fraction of a second. `read_axioms` has
pronto read its logical content, which takes ten times as long. Both see only the tags they need,
since official releases have had malformed lines in others.
"""

import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from gozero.errors import InputError
from gozero.formats.text import read_document

_STRINGS = pa.list_(pa.string())
TERMS = pa.schema(
    {
        "id": pa.string(),
        "name": pa.string(),
        "namespace": pa.string(),
        "definition": pa.string(),
        "obsolete": pa.bool_(),
        "alt_ids": _STRINGS,
        "replaced_by": _STRINGS,
        "subsets": _STRINGS,
        "relations": _STRINGS,
        "targets": _STRINGS,
    }
)
_LIST_TAGS = {"alt_id": "alt_ids", "replaced_by": "replaced_by", "subset": "subsets"}
_TERM_TAGS = ("name", "namespace", "def", "is_obsolete", "is_a", "relationship", *_LIST_TAGS)
_CLASS_TAGS = ("is_a", "relationship", "intersection_of")
_UNUSED_CLASS_TAGS = ("disjoint_from", "union_of", "equivalent_to")
_RELATION_TAGS = (
    "is_a",
    "is_transitive",
    "transitive_over",
    "holds_over_chain",
    "equivalent_to_chain",
    "inverse_of",
    "domain",
    "range",
)
_QUOTED = re.compile(r'"((?:[^"\\]+|\\.)*+)"')
_ESCAPED = re.compile(r"\\(.)")
_TRAILER = re.compile(r"\s[!{]")
_REMEDY = "Correct the file, or fetch the ontology again in OBO format."


class Stanza(NamedTuple):
    kind: str
    id: str
    clauses: list[tuple[str, str]]


class Restriction(NamedTuple):
    """The class ∃relation.filler, or the filler itself when there is no relation."""

    relation: str
    filler: str


@dataclass(frozen=True)
class Axioms:
    """Class axioms by term, sorted, and counts of the axioms of other kinds."""

    superclasses: dict[str, list[Restriction]]
    definitions: dict[str, list[Restriction]]
    left_out: dict[str, int]


def scan(path: Path, text: str, tags: tuple[str, ...]) -> Iterator[Stanza]:
    """Yield the stanzas of `text` with their clauses of the given tags, as (tag, raw value)."""
    pattern = re.compile(rf"\n *(\[\w+(?=\])|(?:id|{'|'.join(tags)})(?=:))[\]:][ \t]*(.*)")
    kind, name, count = "", "", 0
    clauses: list[tuple[str, str]] = []
    for tag, value in [*pattern.findall("\n" + text), ("[", "")]:
        if tag[0] == "[":
            if kind and not name:
                raise InputError(path, "the stanza has no id", _REMEDY, f"stanza {count}")
            if kind:
                yield Stanza(kind, name, clauses)
            kind, name, clauses, count = tag[1:], "", [], count + 1
        elif tag == "id":
            name = _bare(value)
        else:
            clauses.append((tag, value))


def _bare(value: str) -> str:
    """A value without its trailing qualifiers and comment."""
    return _TRAILER.split(value, 1)[0].strip()


def _unescape(value: str) -> str:
    return _ESCAPED.sub(r"\1", value) if "\\" in value else value


def words(path: Path, stanza: Stanza, tag: str, value: str, count: int) -> list[str]:
    """The first `count` words of a clause, which must have that many."""
    found = value.split(None, count)[:count]
    if len(found) < count or found[-1][0] in "!{":
        raise InputError(path, f"'{tag}: {value}' is incomplete", _REMEDY, f"term {stanza.id}")
    return found


def _header(text: str, tag: str) -> str:
    found = re.search(rf"^{tag}: *(.*)", text[: text.find("[Term]")], re.MULTILINE)
    return _bare(found[1]) if found else ""


def read_terms(path: Path) -> tuple[pa.Table, str]:
    """Every term, obsolete ones too, as a `TERMS` table, and the file's release."""
    text = read_document(path)
    namespace = _header(text, "default-namespace") or _header(text, "ontology") or "default"
    terms: dict[str, dict[str, Any]] = {}
    for stanza in scan(path, text, _TERM_TAGS):
        if stanza.kind != "Term":
            continue
        # OBO lets a term's clauses be spread over several stanzas.
        term = terms.setdefault(stanza.id, _blank_term(stanza.id, namespace))
        for tag, value in stanza.clauses:
            if tag == "is_a":
                term["relations"].append(tag)
                term["targets"] += words(path, stanza, tag, value, 1)
            elif tag == "name":
                term[tag] = _unescape(value.partition(" !")[0].strip())
            elif tag == "namespace":
                term[tag] = words(path, stanza, tag, value, 1)[0]
            elif tag == "def":
                quoted = _QUOTED.match(value)
                term["definition"] = _unescape(quoted[1]) if quoted else ""
            elif tag == "relationship":
                relation, target = words(path, stanza, tag, value, 2)
                term["relations"].append("part_of" if relation == "BFO:0000050" else relation)
                term["targets"].append(target)
            elif tag == "is_obsolete":
                term["obsolete"] = _bare(value).lower() == "true"
            else:
                term[_LIST_TAGS[tag]] += words(path, stanza, tag, value, 1)
    if not terms:
        raise InputError(path, "no [Term] stanza found", "Give an ontology in OBO format.")
    release = _header(text, "data-version").removeprefix("releases/")
    return pa.Table.from_pylist(list(terms.values()), TERMS), release


def _blank_term(name: str, namespace: str) -> dict[str, Any]:
    return {
        "id": name,
        "name": "",
        "namespace": namespace,
        "definition": "",
        "obsolete": False,
        "alt_ids": [],
        "replaced_by": [],
        "subsets": [],
        "relations": [],
        "targets": [],
    }


def read_axioms(path: Path) -> Axioms:
    """The `is_a`, `relationship` and `intersection_of` axioms of the file's own terms."""
    import pronto

    document, left_out = _logical_content(path)
    try:
        ontology = pronto.Ontology(io.BytesIO(document.encode()), threads=1, encoding="utf-8")
    except SyntaxError as error:
        raise InputError(path, f"cannot read '{(error.text or '').strip()}'", _REMEDY) from None
    except ValueError as error:
        raise InputError(path, str(error), _REMEDY) from None
    superclasses, definitions = {}, {}
    for term in ontology.terms():
        # pronto's public accessors build an object for each link, which doubles the time.
        data = term._data()
        stated = [Restriction("", parent) for parent in ontology._terms.lineage[data.id].sup]
        for relation, fillers in data.relationships.items():
            stated += [Restriction(relation, filler) for filler in fillers]
        if stated:
            superclasses[data.id] = sorted(stated)
        if data.intersection_of:
            definitions[data.id] = sorted(
                Restriction("", part) if isinstance(part, str) else Restriction(*part)
                for part in data.intersection_of
            )
    return Axioms(superclasses, definitions, dict(sorted(left_out.items())))


def _logical_content(path: Path) -> tuple[str, Counter[str]]:
    """The file cut down to its class axioms, and counts of the axioms that were cut."""
    tags = (*_CLASS_TAGS, *_UNUSED_CLASS_TAGS, *_RELATION_TAGS)
    clauses: dict[str, list[str]] = {}
    left_out: Counter[str] = Counter()
    for stanza in scan(path, read_document(path), tags):
        if stanza.kind == "Typedef":
            stated = (tag for tag, value in stanza.clauses if _bare(value) != "false")
            left_out.update(f"relation {tag}" for tag in stated if tag in _RELATION_TAGS)
        elif stanza.kind == "Term":
            own = clauses.setdefault(stanza.id, [])
            # An axiom with a general condition or a count says something else than it seems to.
            conditional = [tag for tag, value in stanza.clauses if _is_conditional(value)]
            for tag, value in stanza.clauses:
                if tag in _UNUSED_CLASS_TAGS:
                    left_out[tag] += 1
                elif _is_conditional(value) or (tag == "intersection_of" and tag in conditional):
                    left_out[f"qualified {tag}"] += 1
                elif tag in _CLASS_TAGS:
                    own.append(f"{tag}: {_bare(value)}\n")
                    if tag == "is_a":
                        # pronto refuses a parent from an imported ontology unless it is declared.
                        clauses.setdefault(words(path, stanza, tag, value, 1)[0], [])
    if not clauses:
        raise InputError(path, "no [Term] stanza found", "Give an ontology in OBO format.")
    stanzas = (f"[Term]\nid: {name}\n{''.join(lines)}" for name, lines in clauses.items())
    return "format-version: 1.4\n" + "".join(stanzas), left_out


def _is_conditional(value: str) -> bool:
    return "{" in value and bool(re.search(r"\b(gci_\w+|(?:max)?[cC]ardinality|all_only)=", value))
