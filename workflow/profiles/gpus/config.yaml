# One machine with several GPUs. Snakemake starts as many GPU jobs as there are GPUs, and each job
# locks one for itself. CUDA_VISIBLE_DEVICES limits the run to some of them.
__use_yte__: true
__definitions__:
  - import glob, os
__variables__:
  visible: ?os.environ.get("CUDA_VISIBLE_DEVICES")

cores: all
resources:
  gpu: ?len(visible.split(",") if visible else glob.glob("/dev/nvidia[0-9]*"))
set-resources:
  ?for rule in ("train", "fold", "embed_shard"):
    ?rule:
      gpu: 1
