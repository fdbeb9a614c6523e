# Needs the dataset, the normal forms and the hits. Makes one network for each aspect, side by side.


rule train:
    input:
        unpack(lambda wildcards: corpus(wildcards.fit)),
        normal_forms="results/ontology/normal_forms.parquet",
        embeddings=lambda wildcards: plan.embeddings(wildcards.network),
        like=lambda wildcards: ["results/fits/evaluated/{aspect}/{network}.history.parquet"]
        * (wildcards.fit == "final"),
    output:
        weights="results/fits/{fit}/{aspect}/{network}.safetensors",
        history="results/fits/{fit}/{aspect}/{network}.history.parquet",
    log:
        "logs/train/{fit}/{aspect}.{network}.log",
    benchmark:
        "logs/benchmarks/train/{fit}/{aspect}.{network}.tsv"
    conda:
        MODEL_ENV
    threads: third_of_cores()
    resources:
        mem_mb=memory(2500, per_input_mb=25),
        runtime=minutes(30, per_input_mb=1),
        gpu=gpus(),
    params:
        recipe=lambda wildcards: json.dumps(plan.recipe(wildcards.fit, wildcards.network)),
        seed=config["seed"],
        device=config["training"]["device"],
        # Not an output, which Snakemake would delete before the job resumes.
        checkpoint=lambda wildcards, output: Path(output.weights).with_suffix(".checkpoint"),
        version=VERSION,
    shell:
        "gozero step train --aspect {wildcards.aspect:q} --dataset {input.dataset:q}"
        " --terms {input.terms:q} --taxonomy {input.taxonomy:q} --hits {input.hits:q}"
        " --embeddings {input.embeddings:q} --normal-forms {input.normal_forms:q}"
        " --like {input.like:q} --recipe {params.recipe:q} --seed {params.seed:q}"
        " --device {params.device:q} --threads {threads} --checkpoint {params.checkpoint:q}"
        " --weights {output.weights:q} --history {output.history:q} 2>&1 | tee {log:q}"
