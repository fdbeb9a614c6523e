"""From a FASTA file to annotations."""
