# The detectors that ours is compared with. They get an environment of their own:
#   micromamba create -y -p .venv-peers -f benchmarks/detectors/peers.yml
# spaCy's Korean pipeline comes from conda-forge: packages of that name on PyPI are not spaCy's.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - spacy=3.8.16
  - spacy-model-ko_core_news_lg=3.8.0
  - pip:
      - presidio-analyzer==2.2.366
      - ko-pii==1.22.15
      - maskingtape==0.4.0
