# Needs a model and the FASTA files in `predict.fasta`. Makes their annotations and pages.

from gozero.sources.locations import is_url

FORMAT = config["predict"]["format"]
ENDING = FORMAT if FORMAT in ("tsv", "parquet", "gaf") else f"{FORMAT}.txt"
GIVEN_MODEL = config["predict"]["model"]
MODEL = "resources/model.tar.gz" if is_url(GIVEN_MODEL or "") else GIVEN_MODEL


rule fetch_model:
    output:
        archive="resources/model.tar.gz",
    log:
        "logs/fetch_model.log",
    benchmark:
        "logs/benchmarks/fetch_model.tsv"
    localrule: True
    conda:
        "../envs/data.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(120),
    params:
        url=GIVEN_MODEL,
        version=VERSION,
    shell:
        "gozero step fetch-model --url {params.url:q} --output {output.archive:q}"
        " 2>&1 | tee {log:q}"


rule predict:
    input:
        model=MODEL or RELEASED,
        fasta=lambda wildcards: plan.queries[wildcards.name],
        domains=lambda wildcards: plan.query_domains(wildcards.name),
    output:
        annotations=f"results/predictions/{{name}}.{ENDING}",
        page=report(
            "results/predictions/{name}.html",
            caption="../workflow/report/predictions.rst",
            category="Predictions",
        ),
    log:
        "logs/predict/{name}.log",
    benchmark:
        "logs/benchmarks/predict/{name}.tsv"
    wildcard_constraints:
        name="|".join(map(re.escape, plan.queries)) or "(?!)",
    conda:
        MODEL_ENV if HAS_DIAMOND else "../envs/predict.yaml"
    threads: 8
    resources:
        mem_mb=memory(4000, per_input_mb=2),
        runtime=minutes(30, per_input_mb=1),
    params:
        model=lambda wildcards: MODEL or MANIFEST,
        options=lambda wildcards: plan.predict_options(wildcards.name),
        format=FORMAT,
        version=VERSION,
    shell:
        "gozero predict {params.model:q} {input.fasta:q} {params.options:q}"
        " --format {params.format:q} --threads {threads} --output {output.annotations:q}"
        " --html {output.page:q} 2>&1 | tee {log:q}"
