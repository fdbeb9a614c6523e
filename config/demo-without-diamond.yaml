# Goes on top of demo.yaml where DIAMOND is not installed.
data:
  split: "{demo}/split.tsv"
homology:
  enabled: false
