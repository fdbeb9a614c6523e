"""What a model knows of a protein: domains, homologues, species and sequence."""
