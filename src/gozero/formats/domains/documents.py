"""InterProScan's JSON and XML, read one protein at a time: a proteome's can take gigabytes."""

import codecs
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from defusedxml import DefusedXmlException, ElementTree

from gozero import limits
from gozero.errors import InputError
from gozero.formats.compressed import open_unpacked
from gozero.formats.domains.rows import ENTRY, REMEDY, Row

JSON_OPENING = re.compile(r'\{\s*"|\[\s*[{\]]')

# Early releases of InterProScan 5 wrote the list of results bare.
_RESULTS = re.compile(r'^\s*\[|"results"\s*:\s*\[')
_SEPARATOR = re.compile(r"[\s,]*")
_BLOCK_BYTES = 2**20


def entries_of(matches: list[Any]) -> list[str]:
    """The InterPro ids in a list of matches, as InterProScan and the Matches API write them."""
    entries = (match["signature"].get("entry") for match in matches)
    return [_checked(entry["accession"]) for entry in entries if entry]


def json_rows(path: Path) -> Iterator[Row]:
    for number, result in enumerate(_json_results(path), start=1):
        try:
            names = [xref.get("id") or xref["identifier"] for xref in result["xref"]]
            yield from _rows(names, result["md5"], entries_of(result["matches"]))
        except (AttributeError, KeyError, TypeError, ValueError):
            problem = "not a protein with its ids, hash and matches"
            raise InputError(path, problem, REMEDY, f"result {number}") from None


def _json_results(path: Path) -> Iterator[Any]:
    decoder = json.JSONDecoder()
    with open_unpacked(path) as raw:
        stream = codecs.getreader("utf-8-sig")(raw, "replace")
        text = stream.read(_BLOCK_BYTES)
        start = _RESULTS.search(text)
        if not start:
            raise InputError(path, "the JSON has no list of results", REMEDY)
        position, count = start.end(), 0
        while True:
            position = gap.end() if (gap := _SEPARATOR.match(text, position)) else position
            if text.startswith("]", position):
                break
            try:
                result, position = decoder.raw_decode(text, position)
            except (ValueError, RecursionError):
                # Doubling keeps the time spent on a long result linear.
                more = stream.read(max(_BLOCK_BYTES, len(text) - position))
                if not more or len(text) - position > limits.RECORD_BYTES:
                    problem = "the JSON is cut short, malformed or oversized"
                    raise InputError(path, problem, REMEDY, f"result {count + 1}") from None
                text, position = text[position:] + more, 0
            else:
                count += 1
                yield result
        if JSON_OPENING.search(text[position:] + stream.read(_BLOCK_BYTES)):
            raise InputError(path, "several JSON files are joined", "Join the TSV outputs instead.")


def xml_rows(path: Path) -> Iterator[Row]:
    count = 0
    with open_unpacked(path) as stream:
        try:
            for _, element in ElementTree.iterparse(stream):
                if element.tag.rpartition("}")[2] == "protein":
                    count += 1
                    names = [xref.attrib["id"] for xref in element.iterfind("{*}xref")]
                    found = element.iterfind(".//{*}signature/{*}entry")
                    (sequence,) = element.iterfind("{*}sequence")
                    entries = [_checked(entry.attrib["ac"]) for entry in found]
                    yield from _rows(names, sequence.attrib["md5"], entries)
                    element.clear()
        except DefusedXmlException:
            raise InputError(path, "the XML declares entities, which is unsafe", REMEDY) from None
        except ElementTree.ParseError as error:
            raise InputError(path, f"the XML is cut short or malformed ({error})", REMEDY) from None
        except (LookupError, ValueError):
            problem = "not a protein with its ids, hash and matches"
            raise InputError(path, problem, REMEDY, f"protein {count}") from None
    if not count:
        raise InputError(path, "the XML lists no protein", REMEDY)


def _checked(entry: str) -> str:
    if not re.fullmatch(ENTRY, entry):
        raise ValueError(entry)
    return entry


def _rows(names: list[str], md5: str, entries: list[str]) -> Iterator[Row]:
    """Proteins with one sequence share a result."""
    for name in names:
        for entry in entries or [""]:
            yield name.strip(), md5.strip(), entry
