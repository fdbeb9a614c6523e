"""Reading whole flat-file entries beside Biopython, and normalising GO."""

import gzip
import sys

from common import GOZERO, arguments, timed

BIOPYTHON = "import sys; from Bio import SwissProt; sum(1 for _ in SwissProt.parse(sys.argv[1]))"


def main() -> None:
    options = arguments(__doc__).parse_args()
    folder, log = options.scratch, options.scratch / "parse.log"
    folder.mkdir(parents=True, exist_ok=True)
    entries = gzip.decompress((options.data / "samples/uniprot/entries-2025.dat.gz").read_bytes())
    flat_file = folder / "whole.dat"
    for megabytes in (400, 1600):
        with flat_file.open("wb") as stream:
            stream.writelines([entries] * (megabytes * 10**6 // len(entries)))
        command = ("step", "parse", "--flat-file", flat_file, "--output", folder / "whole.parquet")
        ours = timed(*GOZERO, *command, log=log)
        print(f"gozero, {megabytes} MB: {ours.seconds:.1f} s, {ours.megabytes:.0f} MB of memory")
        if megabytes == 400:
            peer = timed(sys.executable, "-c", BIOPYTHON, flat_file, log=log)
            print(f"Biopython: {peer.seconds:.1f} s; ratio {peer.seconds / ours.seconds:.1f}")
    flat_file.unlink()
    go = options.data / "benchmark/go.obo.gz"
    normalized = timed(*GOZERO, "normalize", go, "-o", folder / "forms.tsv", log=log)
    print(f"normalize: {normalized.seconds:.1f} s")
    print(f"--help: {timed(*GOZERO, '--help', log=log).seconds:.2f} s")


if __name__ == "__main__":
    main()
