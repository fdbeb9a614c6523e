import pytest

from gozero.errors import UserError
from gozero.formats.fasta import sequence_md5
from gozero.interproscan.matches_api import look_up


def serve(site, entries, release="109.0"):
    """Answer as the Matches API does, for the hashes in `entries`."""

    def match(entry, source="Pfam"):
        return {"source": source, "signature": {"entry": {"accession": entry} if entry else None}}

    def result(md5):
        own = entries.get(md5.lower())
        matches = [*map(match, own), match("IPR999999", "InterPro-N")] if own else []
        return {"md5": md5.upper(), "found": bool(own), "matches": matches}

    def answer(body):
        if not 1 <= len(body["md5"]) <= 100:
            return 422, {}
        return 200, {"results": [result(md5) for md5 in set(body["md5"])]}

    site.files["/api/info"] = f'{{"api": "0.5.0", "release": "{release}"}}'.encode()
    site.files["/api/matches"] = answer


def test_only_unknown_sequences_are_scanned(site, demo, query, expected, annotate, scans):
    entries = query.groupby("md5").interpro.agg(list).to_dict()
    unknown = [entries.popitem()[0] for _ in range(3)]
    serve(site, entries)
    site.faults["/api/matches"] = [429, "cut"]
    assert annotate(demo / "query.fasta", matches_api=True) == expected
    assert [scan["md5"] for scan in scans()] == [sorted(unknown)]


def test_answers_are_kept_through_a_failure_until_the_next_release(site, tmp_path):
    entries = {sequence_md5("M" * length): ["IPR000001"] for length in range(250)}

    def requests_to_finish():
        site.requests.clear()
        assert len(look_up(set(entries), site.sites["matches_api"], str(tmp_path))) == 250
        return site.requests.count(("/api/matches", None))

    serve(site, entries)
    site.faults["/api/matches"] = [None, 500, 500, 500]
    with pytest.raises(UserError, match="gave up"):
        requests_to_finish()
    assert [requests_to_finish(), requests_to_finish()] == [2, 0]
    serve(site, entries, "110.0")
    assert requests_to_finish() == 3


@pytest.mark.parametrize("reply", [[], {"results": [{}]}, {"results": [{"found": 1, "md5": 1}]}])
def test_a_strange_reply_is_a_message(site, tmp_path, reply):
    serve(site, {})
    site.files["/api/matches"] = lambda body: (200, reply)
    with pytest.raises(UserError, match="does not answer as the Matches API"):
        look_up({sequence_md5("M")}, site.sites["matches_api"], str(tmp_path))
