# Snakemake loads this by itself. A job that was killed runs again without a further option.
rerun-incomplete: true
