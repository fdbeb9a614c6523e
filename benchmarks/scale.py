"""The default preset on a flat file of Swiss-Prot's size, made from the benchmark's proteins."""

import gzip
import re
from pathlib import Path

import numpy as np
from common import arguments, benchmark_inputs, job_costs, run_workflow
from synthetic import mutated

ENTRY_BYTES = 6100
# The lines that make real entries long. The benchmark's have none of them.
_OTHER_LINES = re.compile(r"^(?:D[TE]|GN|O[SC]|R[NPCXATL]|CC|KW|FT)   .*\n", re.MULTILINE)


def write_flat_file(data: Path, path: Path, entries: int, labelled: int) -> None:
    random = np.random.default_rng(0)
    originals = gzip.decompress((data / "benchmark/swissprot.dat.gz").read_bytes()).decode()
    originals = [entry.split("\nSQ   ") for entry in originals.split("//\n")[:-1]]
    samples = gzip.decompress((data / "samples/uniprot/entries-2025.dat.gz").read_bytes()).decode()
    fillers = ["".join(_OTHER_LINES.findall(entry)) for entry in samples.split("\n//\n")[:-1]]
    with path.open("w") as stream:
        for number in range(entries):
            head, tail = originals[number % len(originals)]
            sequence = "".join(tail.split("\n", 1)[1].split())
            if number >= len(originals):
                sequence = mutated(sequence, 0.3, random)
            if number >= labelled:
                head = re.sub(r"; \w+:unstated", "; IEA:unstated", head)
            head = re.sub(r"AC   .*", f"AC   S{number:09};", head, count=1)
            filler = fillers[number % len(fillers)]
            filler = filler[: filler.rfind("\n", 0, max(ENTRY_BYTES - 1000, 0)) + 1]
            rows = (f"     {sequence[i : i + 60]}\n" for i in range(0, len(sequence), 60))
            stream.write(
                f"{head}\n{filler}SQ   SEQUENCE   {len(sequence)} AA;\n{''.join(rows)}//\n"
            )


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--entries", type=int, default=570_000)
    parser.add_argument("--labelled", type=int, default=80_000)
    options = parser.parse_args()
    folder = options.scratch / f"scale-{options.labelled}"
    folder.mkdir(parents=True, exist_ok=True)
    flat_file = folder / "uniprot.dat"
    if not flat_file.exists():
        write_flat_file(options.data, flat_file, options.entries, options.labelled)
    data = benchmark_inputs(options.data) | {"uniprot": str(flat_file), "split": None, "ia": None}
    cost = run_workflow(folder, {"data": data})
    print(job_costs(folder).round().to_string())
    size = flat_file.stat().st_size / 1e9
    print(f"{size:.1f} GB: {cost.seconds / 60:.1f} minutes, {cost.megabytes:.0f} MB at most a job")


if __name__ == "__main__":
    main()
