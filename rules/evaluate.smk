# Needs a fit's model. Makes its scores beside the baselines', the ablation's table and the report.

TABLES = ["metrics", "subgroups", "curves", "terms", "calibration"]


rule score:
    input:
        model="results/fits/{fit}/model",
        dataset="results/dataset/dataset.parquet",
        ia="results/dataset/ia.parquet",
        embeddings=plan.embeddings(),
        valid_hits=lambda wildcards: plan.hits("training", wildcards.fit),
        test_hits=lambda wildcards: plan.hits("test", wildcards.fit),
        baseline_hits=plan.hits("baseline"),
        mlp=lambda wildcards: ["results/fits/evaluated/{aspect}/mlp.safetensors"]
        * (config["evaluation"]["mlp"] and wildcards.fit == "evaluated"),
    output:
        tables=directory("results/fits/{fit}/{aspect}/scores"),
    log:
        "logs/score/{fit}/{aspect}.log",
    benchmark:
        "logs/benchmarks/score/{fit}/{aspect}.tsv"
    conda:
        MODEL_ENV
    threads: third_of_cores()
    resources:
        mem_mb=memory(2500, per_input_mb=10),
        runtime=minutes(30, per_input_mb=0.5),
    params:
        baselines=lambda wildcards: wildcards.fit == "evaluated",
        seed=config["seed"],
        version=VERSION,
    shell:
        "gozero step score --aspect {wildcards.aspect:q} --model {input.model:q}"
        " --dataset {input.dataset:q} --ia {input.ia:q} --embeddings {input.embeddings:q}"
        " --valid-hits {input.valid_hits:q} --test-hits {input.test_hits:q}"
        " --baseline-hits {input.baseline_hits:q} --mlp {input.mlp:q}"
        " --baselines {params.baselines:q} --seed {params.seed:q} --threads {threads}"
        " --output {output.tables:q} 2>&1 | tee {log:q}"


rule gather_scores:
    input:
        parts=expand("results/fits/evaluated/{aspect}/scores", aspect=ASPECTS),
    output:
        tables=report(
            expand("results/{table}.parquet", table=TABLES),
            caption="../workflow/report/tables.rst",
            category="Scores",
        ),
    log:
        "logs/gather_scores.log",
    benchmark:
        "logs/benchmarks/gather_scores.tsv"
    conda:
        "../envs/data.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    params:
        version=VERSION,
    shell:
        "gozero step gather-scores --parts {input.parts:q} --outputs {output.tables:q}"
        " 2>&1 | tee {log:q}"


rule ablation:
    input:
        parts=expand(
            "results/fits/{fit}/{aspect}/scores", fit=["evaluated", *ABLATIONS], aspect=ASPECTS
        ),
    output:
        table=report(
            "results/ablation.tsv", caption="../workflow/report/ablation.rst", category="Scores"
        ),
    log:
        "logs/ablation.log",
    benchmark:
        "logs/benchmarks/ablation.tsv"
    conda:
        "../envs/data.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    params:
        version=VERSION,
    shell:
        "gozero step ablation --parts {input.parts:q} --output {output.table:q}"
        " 2>&1 | tee {log:q}"


rule report:
    input:
        evaluation=expand("results/{table}.parquet", table=TABLES),
        histories=expand("results/fits/evaluated/{aspect}/network.history.parquet", aspect=ASPECTS),
        counts=expand("results/dataset/{stage}_counts.parquet", stage=["selection", "split"]),
        sources=expand("results/sources/{name}.json", name=plan.sources),
        # Last, so that the report has every step's time and memory.
        model=RELEASED,
    output:
        page=report("results/report.html", caption="../workflow/report/run.rst", category="Scores"),
    log:
        "logs/report.log",
    benchmark:
        "logs/benchmarks/report.tsv"
    conda:
        "../envs/data.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000, per_input_mb=10),
        runtime=minutes(10),
    params:
        benchmarks=lambda wildcards: Path("logs", "benchmarks"),
        config=json.dumps(config),
        version=VERSION,
    shell:
        "gozero step report --evaluation {input.evaluation:q} --histories {input.histories:q}"
        " --counts {input.counts:q} --sources {input.sources:q}"
        " --benchmarks {params.benchmarks:q} --config {params.config:q} --output {output.page:q}"
        " 2>&1 | tee {log:q}"
