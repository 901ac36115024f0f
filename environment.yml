# From this folder: micromamba create -f environment.yml && micromamba run -n melsim melsim lab
# A test keeps this list in step with pyproject.toml.
name: melsim
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - beautifulsoup4>=4.12
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - matplotlib-base>=3.8
  - mido>=1.2.10
  - nbclient>=0.10
  - nbconvert>=7.16
  - numba>=0.61
  - numpy>=2.0
  - platformdirs>=4.0
  - pooch>=1.8
  - scipy>=1.13
  - tqdm>=4.66
  - pip
  - pip:
      - av>=14
      - latex2mathml>=3.77
      - music21>=9.1
      - swift-f0>=0.3
      - symusic>=0.6,<0.7
      - verovio>=5.0
      - .
