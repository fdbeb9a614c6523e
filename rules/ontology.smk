"""Needs the OBO file. Makes its terms and its EL normal forms, so no later step reads OBO."""


rule ontology:
    input:
        obo=source("ontology"),
    output:
        terms="results/ontology/terms.parquet",
        normal_forms="results/ontology/normal_forms.parquet",
    log:
        "logs/ontology.log",
    benchmark:
        "logs/benchmarks/ontology.tsv"
    conda:
        "../envs/data.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000, per_input_mb=20),
        runtime=minutes(10),
    params:
        version=VERSION,
    shell:
        "gozero step ontology --obo {input.obo:q} --terms {output.terms:q}"
        " --normal-forms {output.normal_forms:q} 2>&1 | tee {log:q}"
