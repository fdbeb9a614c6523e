# A SLURM cluster. It reads three environment variables, each optional:
#   GOZERO_ACCOUNT        the account to charge
#   GOZERO_PARTITION      where jobs run
#   GOZERO_GPU_PARTITION  where jobs that can use a GPU run, with one each. Without it, none does.
__use_yte__: true
__definitions__:
  - import os
__variables__:
  account: ?os.environ.get("GOZERO_ACCOUNT")
  partition: ?os.environ.get("GOZERO_PARTITION")
  gpu_partition: ?os.environ.get("GOZERO_GPU_PARTITION")

executor: slurm
jobs: 100
# Downloads run on the submitting node, which others share.
local-cores: 2
# Each retry doubles a job's memory and time.
retries: 2
latency-wait: 60

# Snakemake evaluates these values as Python, hence repr.
?if account or partition:
  default-resources:
    ?if account:
      slurm_account: ?repr(account)
    ?if partition:
      slurm_partition: ?repr(partition)
?if gpu_partition:
  set-resources:
    ?for rule in ("train", "fold", "embed_shard"):
      ?rule:
        gpu: 1
        slurm_partition: ?repr(gpu_partition)
