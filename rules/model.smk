# Needs a fit's weights. Makes its model folder, results/model/, and the archive to publish.


rule assemble:
    input:
        dataset="results/dataset/dataset.parquet",
        terms="results/ontology/terms.parquet",
        taxonomy="results/ontology/taxonomy.parquet",
        constraints="results/ontology/constraints.parquet",
        embeddings=plan.embeddings(),
        parts=lambda wildcards: plan.model_parts(wildcards.fit),
        sources=expand("results/sources/{name}.json", name=plan.sources),
    output:
        model=directory("results/fits/{fit}/model"),
    log:
        "logs/assemble/{fit}.log",
    benchmark:
        "logs/benchmarks/assemble/{fit}.tsv"
    conda:
        "../envs/data.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000, per_input_mb=4),
        runtime=minutes(10),
    params:
        splits=lambda wildcards: (
            ["train", "valid", "test"] if wildcards.fit == "final" else ["train"]
        ),
        settings=lambda wildcards: plan.model_facts(wildcards.fit),
        version=VERSION,
    shell:
        "gozero step assemble --dataset {input.dataset:q} --terms {input.terms:q}"
        " --taxonomy {input.taxonomy:q} --constraints {input.constraints:q}"
        " --embeddings {input.embeddings:q} --parts {input.parts:q} --sources {input.sources:q}"
        " --splits {params.splits:q} --settings {params.settings:q} --output {output.model:q}"
        " 2>&1 | tee {log:q}"


rule release:
    input:
        model=f"results/fits/{plan.shipped_fit}/model",
        metrics="results/metrics.parquet",
    output:
        marker=touch(RELEASED),
    log:
        "logs/release.log",
    benchmark:
        "logs/benchmarks/release.tsv"
    conda:
        "../envs/data.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(20),
    params:
        manifest=MANIFEST,
        version=VERSION,
    shell:
        "gozero step release --model {input.model:q} --metrics {input.metrics:q}"
        " --manifest {params.manifest:q} 2>&1 | tee {log:q}"


rule pack:
    input:
        marker=RELEASED,
    output:
        archive="results/gozero-model.tar.gz",
    log:
        "logs/pack.log",
    benchmark:
        "logs/benchmarks/pack.tsv"
    conda:
        "../envs/data.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(20),
    params:
        manifest=MANIFEST,
        version=VERSION,
    shell:
        "gozero step pack --manifest {params.manifest:q} --output {output.archive:q}"
        " 2>&1 | tee {log:q}"
