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
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gozero.errors import InputError
from gozero.formats.ragged import group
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
_TRUE = r"(?i)^true\s*($|\s[!{])"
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


def _unescape(values: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(values, r"\\(.)", r"\1")


def _incomplete(path: Path, term: str, tag: str, value: str) -> InputError:
    return InputError(path, f"'{tag}: {value}' is incomplete", _REMEDY, f"term {term}")


def words(path: Path, stanza: Stanza, tag: str, value: str, count: int) -> list[str]:
    """The first `count` words of a clause, which must have that many."""
    found = value.split(None, count)[:count]
    if len(found) < count or found[-1][0] in "!{":
        raise _incomplete(path, stanza.id, tag, value)
    return found


def _header(text: str, tag: str) -> str:
    found = re.search(rf"^{tag}: *(.*)", text[: text.find("[Term]")], re.MULTILINE)
    return _bare(found[1]) if found else ""


def read_terms(path: Path) -> tuple[pa.Table, str]:
    """Every term, obsolete ones too, as a `TERMS` table, and the file's release."""
    text = read_document(path)
    clauses = _TermClauses(path, text)
    namespace = _header(text, "default-namespace") or _header(text, "ontology") or "default"
    name = pc.list_element(pc.split_pattern(clauses.last("name"), " !", max_splits=1), 0)
    quoted = map(_QUOTED.match, clauses.last("def").to_pylist())
    placed, _, namespaces, _ = clauses.words("namespace")
    owners, tags, first, second = clauses.words("is_a", "relationship")
    is_a = pc.equal(tags, "is_a")
    relations = pc.if_else(pc.equal(first, "BFO:0000050"), "part_of", first)
    columns = {
        "id": clauses.ids,
        "name": _unescape(pc.utf8_trim_whitespace(name)),
        "namespace": _latest(placed, namespaces, namespace, len(clauses.ids)),
        "definition": _unescape(pa.array([found[1] if found else "" for found in quoted])),
        "obsolete": pc.match_substring_regex(clauses.last("is_obsolete"), _TRUE),
        "relations": group(pc.if_else(is_a, tags, relations), owners, len(clauses.ids)),
        "targets": group(pc.if_else(is_a, first, second), owners, len(clauses.ids)),
    }
    for tag, column in _LIST_TAGS.items():
        owners, _, first, _ = clauses.words(tag)
        columns[column] = group(first, owners, len(clauses.ids))
    release = _header(text, "data-version").removeprefix("releases/")
    return pa.Table.from_pydict(columns, TERMS), release


class _TermClauses:
    """The clauses of all terms as arrays, which is several times faster than `scan`."""

    def __init__(self, path: Path, text: str):
        lines = pc.split_pattern(pa.array([text]), "\n").values
        wanted = rf"^ *(\[\w+\]|(id|{'|'.join(_TERM_TAGS)}):)"
        lines = pc.ascii_ltrim(lines.filter(pc.match_substring_regex(lines, wanted)), " ")
        opens = np.asarray(pc.starts_with(lines, "["))
        # Stanza 0 is the file's header.
        stanza = np.cumsum(opens)[~opens]
        is_term = np.append(False, np.asarray(pc.starts_with(lines.filter(opens), "[Term]")))
        if not is_term.any():
            raise InputError(path, "no [Term] stanza found", "Give an ontology in OBO format.")
        parts = pc.split_pattern(lines.filter(~opens), ":", max_splits=1)
        self.path, self.tags = path, pc.list_element(parts, 0).dictionary_encode()
        self.values = pc.utf8_ltrim_whitespace(pc.list_element(parts, 1))
        rows = self._rows(np.arange(len(stanza)), "id")
        bare = pc.split_pattern_regex(self.values.take(rows), _TRAILER.pattern, max_splits=1)
        ids = pc.utf8_trim_whitespace(pc.list_element(bare, 0))
        ids = _latest(stanza[rows], ids, "", len(is_term))
        if (nameless := pc.index(ids, "", start=1).as_py()) > 0:
            raise InputError(path, "the stanza has no id", _REMEDY, f"stanza {nameless}")
        # OBO lets a term's clauses be spread over several stanzas.
        terms = ids.filter(is_term).dictionary_encode()
        owner = np.full(len(is_term), -1)
        owner[is_term] = terms.indices
        self.ids, self.owners = terms.dictionary, owner[stanza]
        self.order = np.argsort(self.owners, kind="stable")[(self.owners < 0).sum() :]

    def _rows(self, among: np.ndarray, *tags: str) -> np.ndarray:
        wanted = np.array([tag in tags for tag in self.tags.dictionary.to_pylist()], dtype=bool)
        return among[wanted[self.tags.indices.to_numpy()[among]]]

    def last(self, tag: str) -> pa.Array:
        """Each term's last raw value of `tag`, or an empty one."""
        rows = self._rows(self.order, tag)
        return _latest(self.owners[rows], self.values.take(rows), "", len(self.ids))

    def words(self, *tags: str) -> tuple[np.ndarray, pa.Array, pa.Array, pa.Array]:
        """For each clause of `tags`, in order of term: its term, tag and first two words."""
        rows = self._rows(self.order, *tags)
        own, values = self.tags.take(rows).cast(pa.string()), self.values.take(rows)
        found = pc.extract_regex(values, r"^\s*(?P<first>\S*)\s*(?P<second>\S*)")
        first, second = found.flatten()
        needed = pc.if_else(pc.equal(own, "relationship"), second, first)
        if (row := pc.index(pc.match_substring_regex(needed, "^([!{]|$)"), True).as_py()) >= 0:
            raise _incomplete(self.path, self.ids[self.owners[rows[row]]], own[row], values[row])
        return self.owners[rows], own, first, second


def _latest(owners: np.ndarray, values: pa.Array, default: str, count: int) -> pa.Array:
    """The last of the `values` of each of `count` owners."""
    rows = np.full(count, -1)
    np.maximum.at(rows, owners, np.arange(len(owners)))
    return values.take(pa.array(rows, mask=rows < 0)).fill_null(default)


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
