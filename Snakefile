"""gozero: from Swiss-Prot and the Gene Ontology to a scored, movable function predictor."""

from snakemake.utils import min_version

min_version("9.20")

if Path("config.yaml").exists():

    configfile: "config.yaml"


include: "rules/common.smk"
include: "rules/ontology.smk"
include: "rules/dataset.smk"
include: "rules/homology.smk"


rule all:
    default_target: True
    input:
        default_targets(),
