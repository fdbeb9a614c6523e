# Needs the proteins. Makes DIAMOND's hits, each search as `homology.jobs` jobs.

# The splits that are searched, the split that asks if it is not they, and DIAMOND's mode.
SEARCHES = {
    "training": (["train", "valid"], [], config["homology"]["sensitivity"]),
    "test": (["train"], "test", config["homology"]["sensitivity"]),
    "baseline": (["train"], "test", "more-sensitive"),
}


rule link:
    input:
        proteins="results/dataset/proteins.parquet",
    output:
        links="results/homology/links.{job}.parquet",
    log:
        "logs/link/{job}.log",
    benchmark:
        "logs/benchmarks/link/{job}.tsv"
    conda:
        SEARCH_ENV
    threads: 16
    resources:
        mem_mb=memory(2500, per_input_mb=20),
        runtime=minutes(20, per_input_mb=2),
    params:
        identity=config["split"]["identity"],
        sensitivity=config["homology"]["sensitivity"],
        parts=config["homology"]["jobs"],
        version=VERSION,
    shell:
        "gozero step link --proteins {input.proteins:q} --identity {params.identity:q}"
        " --sensitivity {params.sensitivity:q} --part {wildcards.job} --parts {params.parts:q}"
        " --threads {threads} --output {output.links:q} 2>&1 | tee {log:q}"


rule search:
    input:
        dataset="results/dataset/dataset.parquet",
        terms="results/ontology/terms.parquet",
    output:
        hits="results/homology/{search}.{job}.parquet",
    log:
        "logs/search/{search}.{job}.log",
    benchmark:
        "logs/benchmarks/search/{search}.{job}.tsv"
    wildcard_constraints:
        search="|".join(SEARCHES),
    conda:
        SEARCH_ENV
    threads: 16
    resources:
        mem_mb=memory(2500, per_input_mb=20),
        runtime=minutes(20, per_input_mb=2),
    params:
        splits=lambda wildcards: SEARCHES[wildcards.search][0],
        scored=lambda wildcards: SEARCHES[wildcards.search][1],
        sensitivity=lambda wildcards: SEARCHES[wildcards.search][2],
        parts=config["homology"]["jobs"],
        version=VERSION,
    shell:
        "gozero step search --dataset {input.dataset:q} --terms {input.terms:q}"
        " --splits {params.splits:q} --scored {params.scored:q}"
        " --sensitivity {params.sensitivity:q} --part {wildcards.job} --parts {params.parts:q}"
        " --threads {threads} --output {output.hits:q} 2>&1 | tee {log:q}"
