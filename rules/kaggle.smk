# Needs the folder of Kaggle's CAFA5 or CAFA6. Makes its entries, its targets and the submission.


ruleorder: parse_kaggle > parse


rule parse_kaggle:
    input:
        files=[source(name) for name in ("uniprot", "train_terms", "train_taxonomy")],
    output:
        entries="results/dataset/entries.parquet",
    log:
        "logs/parse_kaggle.log",
    benchmark:
        "logs/benchmarks/parse_kaggle.tsv"
    conda:
        "../envs/data.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000, per_input_mb=10),
        runtime=minutes(10),
    params:
        folder=lambda wildcards, input: Path(input.files[0]).parents[1],
        version=VERSION,
    shell:
        "gozero step parse-kaggle --folder {params.folder:q} --output {output.entries:q}"
        " 2>&1 | tee {log:q}"


rule kaggle_targets:
    input:
        superset=source("targets"),
    output:
        fasta=plan.queries["kaggle"],
    log:
        "logs/kaggle_targets.log",
    benchmark:
        "logs/benchmarks/kaggle_targets.tsv"
    conda:
        "../envs/data.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000, per_input_mb=10),
        runtime=minutes(10),
    params:
        folder=lambda wildcards, input: Path(input.superset).parents[1],
        version=VERSION,
    shell:
        "gozero step kaggle-targets --folder {params.folder:q} --fasta {output.fasta:q}"
        " 2>&1 | tee {log:q}"


rule submission:
    input:
        model=lambda wildcards: MODEL or RELEASED,
        fasta=plan.queries["kaggle"],
        domains=plan.query_domains("kaggle"),
    output:
        submission="results/submission.tsv",
    log:
        "logs/submission.log",
    benchmark:
        "logs/benchmarks/submission.tsv"
    conda:
        MODEL_ENV if HAS_DIAMOND else "../envs/predict.yaml"
    threads: 8
    resources:
        mem_mb=memory(4000, per_input_mb=10),
        runtime=minutes(30, per_input_mb=2),
    params:
        model=lambda wildcards: MODEL or MANIFEST,
        options=plan.predict_options("kaggle"),
        min_score=config["predict"]["submission_min_score"],
        version=VERSION,
    shell:
        "gozero predict {params.model:q} {input.fasta:q} {params.options:q} --format kaggle"
        " --min-score {params.min_score:q} --threads {threads} --output {output.submission:q}"
        " 2>&1 | tee {log:q}"
