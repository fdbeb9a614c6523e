"""The words of the papers that entries cite."""

import logging
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gozero.errors import InputError
from gozero.formats.delimited import Column, read_batches
from gozero.formats.ragged import to_lists, to_matrix
from gozero.ontology.graph import incidence

log = logging.getLogger(__name__)

_ABSTRACTS = (
    Column("pubmed", r"(?i:pmid: ?)?\d{1,9}(?:\.0+)?", "2676709", ("pmid", "pubmedid", "id")),
    Column("abstract", ".*", "We show that", ("text", "abstracttext")),
)
# Plurals, then endings, so that regulates, regulated and regulation meet in one stem.
_STEMMING = (
    (r"(\pL{3})ies\b", r"\1y"),
    (r"(\pL{2}[^\PLs])s\b", r"\1"),
    (r"(\pL{4}?)(?:ation|ating|ated|ate|ing|ed|e)\b", r"\1"),
)
_SHORTEST_WORD = 3


def words_of(papers: pd.DataFrame, count: int, abstracts: Path | None) -> pa.ListArray:
    """The distinct stems of `count` proteins, from papers as `row`, `pubmed` and `title`."""
    # Thousands of proteins cite the same genome paper, which is read once.
    paper, distinct = pd.MultiIndex.from_frame(papers[["pubmed", "title"]]).factorize()
    pubmed, texts = (pd.Series(distinct.get_level_values(n), dtype=object) for n in (0, 1))
    if abstracts:
        texts += " " + pubmed.map(_read_abstracts(abstracts, pubmed)).fillna("")
    words = stems(pa.array(texts, pa.string()))
    vocabulary = pc.unique(words.flatten()).sort()
    vocabulary = vocabulary.filter(
        pc.and_(
            pc.greater_equal(pc.utf8_length(vocabulary), _SHORTEST_WORD),
            pc.invert(pc.utf8_is_numeric(vocabulary)),
        )
    )
    cited = incidence(papers["row"].to_numpy(), paper, (count, len(distinct)))
    return to_lists((cited @ to_matrix(words, vocabulary)).sorted_indices(), vocabulary)


def stems(texts: pa.Array) -> pa.ListArray:
    texts = pc.utf8_lower(pc.utf8_normalize(texts, "NFKC"))
    for pattern, replacement in _STEMMING:
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return pc.split_pattern_regex(texts, r"[^\pL\pN]+")


def _read_abstracts(path: Path, wanted: pd.Series) -> pd.Series:
    """The text of each wanted PubMed id. The file may hold all of PubMed."""
    parts, index = [], pd.Index(wanted.unique())
    for batch in read_batches(path, _ABSTRACTS):
        ids = pc.replace_substring_regex(batch["pubmed"].cast(pa.string()), r"^\D*0*|\.0+$", "")
        part = pa.table({"pubmed": ids, "text": batch["abstract"].cast(pa.string())})
        parts.append(part.filter(index.get_indexer(ids.to_pandas()) >= 0))
    rows = pa.concat_tables(parts).to_pandas()
    if rows.empty:
        remedy = "List the PubMed ids of the entries' RX lines, and check prior.cutoff."
        raise InputError(path, "no id is that of a usable cited paper", remedy)
    if not rows["text"].str.contains(r"\s").any():
        remedy = "Put a tab between each id and its whole abstract."
        raise InputError(path, "no abstract has more than one word", remedy)
    log.info("%s of %s cited papers have an abstract.", rows["pubmed"].nunique(), len(index))
    return rows.groupby("pubmed")["text"].agg(" ".join)
