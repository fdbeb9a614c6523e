# Every step that needs neither torch nor DIAMOND.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - defusedxml>=0.7
  - jinja2>=3.1
  - numpy>=2.0
  - pandas>=2.3
  - plotly>=6.0
  - pyarrow>=18
  - requests>=2.32
  - scipy>=1.15
  - tqdm>=4.66
  - pip
  - pip:
      - pronto>=2.7,<3
      - xopen>=2.0
