# Needs the networks. Makes the stackers, from out-of-fold predictions, and the calibrated blend.


rule fold:
    input:
        unpack(lambda wildcards: corpus("evaluated")),
        normal_forms="results/ontology/normal_forms.parquet",
        embeddings=plan.embeddings(),
    output:
        candidates="results/folds/{aspect}.{job}.parquet",
    log:
        "logs/fold/{aspect}.{job}.log",
    benchmark:
        "logs/benchmarks/fold/{aspect}.{job}.tsv"
    conda:
        MODEL_ENV
    threads: third_of_cores()
    resources:
        mem_mb=memory(2500, per_input_mb=25),
        runtime=minutes(30, per_input_mb=1),
        gpu=gpus(),
    params:
        recipes=json.dumps({name: plan.recipe("fold", name) for name in plan.networks("evaluated")}),
        folds=config["stack"]["folds"],
        seed=config["seed"],
        device=config["training"]["device"],
        version=VERSION,
    shell:
        "gozero step fold --aspect {wildcards.aspect:q} --dataset {input.dataset:q}"
        " --terms {input.terms:q} --taxonomy {input.taxonomy:q} --hits {input.hits:q}"
        " --embeddings {input.embeddings:q} --normal-forms {input.normal_forms:q}"
        " --recipes {params.recipes:q} --index {wildcards.job} --folds {params.folds:q}"
        " --seed {params.seed:q} --device {params.device:q} --threads {threads}"
        " --output {output.candidates:q} 2>&1 | tee {log:q}"


rule stack:
    input:
        terms="results/ontology/terms.parquet",
        folds=expand("results/folds/{{aspect}}.{job}.parquet", job=range(config["stack"]["folds"])),
    output:
        stacker="results/fits/evaluated/{aspect}/{kind}.stacker",
    log:
        "logs/stack/{aspect}.{kind}.log",
    benchmark:
        "logs/benchmarks/stack/{aspect}.{kind}.tsv"
    conda:
        MODEL_ENV
    threads: third_of_cores()
    resources:
        mem_mb=memory(2000, per_input_mb=8),
        runtime=minutes(30),
    params:
        seed=config["seed"],
        version=VERSION,
    shell:
        "gozero step stack --aspect {wildcards.aspect:q} --kind {wildcards.kind:q}"
        " --terms {input.terms:q} --folds {input.folds:q} --seed {params.seed:q}"
        " --threads {threads} --output {output.stacker:q} 2>&1 | tee {log:q}"


rule blend:
    input:
        unpack(lambda wildcards: corpus(wildcards.fit)),
        embeddings=plan.embeddings(),
        networks=lambda wildcards: [
            f"results/fits/{{fit}}/{{aspect}}/{name}.safetensors"
            for name in plan.networks(wildcards.fit)
        ],
        stackers=lambda wildcards: [
            f"results/fits/{{fit}}/{{aspect}}/{name}.stacker"
            for name in plan.stackers(wildcards.fit)
        ],
    output:
        weights="results/fits/{fit}/{aspect}/blend.safetensors",
        facts="results/fits/{fit}/{aspect}/blend.json",
    log:
        "logs/blend/{fit}/{aspect}.log",
    benchmark:
        "logs/benchmarks/blend/{fit}/{aspect}.tsv"
    conda:
        MODEL_ENV
    threads: third_of_cores()
    resources:
        mem_mb=memory(3000, per_input_mb=15),
        runtime=minutes(30),
    params:
        settings=settings(
            learned=config["stack"]["learned"], smoothing=config["stack"]["smoothing"]
        ),
        seed=config["seed"],
        version=VERSION,
    shell:
        "gozero step blend --aspect {wildcards.aspect:q} --dataset {input.dataset:q}"
        " --terms {input.terms:q} --taxonomy {input.taxonomy:q} --hits {input.hits:q}"
        " --embeddings {input.embeddings:q} --networks {input.networks:q}"
        " --stackers {input.stackers:q} --settings {params.settings:q} --seed {params.seed:q}"
        " --threads {threads} --weights {output.weights:q} --facts {output.facts:q}"
        " 2>&1 | tee {log:q}"
