"""Input past these limits is refused. Each is set well above anything real."""

# The longest known protein has about 45,000 residues.
SEQUENCE_LENGTH = 200_000
# Must hold the longest sequence, unwrapped, and InterProScan's pathway column.
LINE_BYTES = 8 * 2**20
# One Swiss-Prot entry or OBO stanza. Titin's entry is under 1 MB.
RECORD_BYTES = 32 * 2**20
# A file that is streamed. Swiss-Prot unpacks to about 4 GB.
UNPACKED_BYTES = 256 * 2**30
# A file that is held in memory whole. GO is 35 MB.
DOCUMENT_BYTES = 2**30
# GO is about 18 levels deep.
ONTOLOGY_DEPTH = 200
