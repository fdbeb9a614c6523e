"""`gozero predict` with domains, beside `diamond blastp --more-sensitive` alone."""

from pathlib import Path

import numpy as np
import pandas as pd
from common import GOZERO, arguments, timed
from synthetic import mutated

from gozero.formats.fasta import write_fasta


def write_queries(proteins: pd.DataFrame, count: int, folder: Path) -> None:
    """Held-out proteins, and past their number, copies with a tenth of the residues changed."""
    random = np.random.default_rng(0)
    queries = proteins.iloc[np.arange(count) % len(proteins)].assign(protein=range(count))
    sequences = [
        mutated(sequence, 0.1, random) if row >= len(proteins) else sequence
        for row, sequence in enumerate(queries["sequence"])
    ]
    headers = (f"q{row} OX={taxon}" for row, taxon in enumerate(queries["taxon"]))
    write_fasta(folder / "queries.fasta", headers, sequences)
    pairs = queries[["protein", "interpro"]].explode("interpro").dropna()
    pairs.assign(protein="q" + pairs["protein"].astype(str)).to_csv(
        folder / "domains.tsv", sep="\t", index=False
    )


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 4500, 20_000, 200_000])
    options = parser.parse_args()
    folder, model = options.scratch / "predict", options.scratch / "seed0" / "model"
    if not model.exists():
        parser.error("run the trial seed0 of accuracy.py with this scratch folder first")
    log, reference = folder / "log", pd.read_parquet(model / "reference.parquet")
    proteins = pd.read_parquet(options.scratch / "run/results/dataset/proteins.parquet")
    proteins = proteins[~proteins["accession"].isin(reference["accession"])].sample(
        frac=1, random_state=0
    )
    write_fasta(folder / "train.fasta", reference["accession"], reference["sequence"])
    timed("diamond", "makedb", "--in", folder / "train.fasta", "-d", folder / "train", log=log)
    for count in options.sizes:
        write_queries(proteins, count, folder)
        fasta, domains = folder / "queries.fasta", folder / "domains.tsv"
        ours = timed(
            *GOZERO,
            "predict",
            model,
            fasta,
            "--domains",
            domains,
            "-o",
            folder / "out.tsv",
            log=log,
        )
        line = f"{count:,} proteins: {ours.seconds:.1f} s, {ours.megabytes:.0f} MB"
        if 1 < count <= 20_000:
            search = ("-d", folder / "train", "-q", fasta, "-o", folder / "hits.tsv")
            peer = timed("diamond", "blastp", "--more-sensitive", *search, log=log)
            line += f"; DIAMOND alone {peer.seconds:.1f} s; ratio {peer.seconds / ours.seconds:.2f}"
        print(line, flush=True)


if __name__ == "__main__":
    main()
