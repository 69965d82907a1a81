# micromamba create -f environment.yml, from the root of the repository.
name: ml-course
channels:
  - conda-forge
dependencies:
  - python=3.11
  - jupyterlab>=4.2
  - matplotlib-base>=3.8
  - numpy>=2.0
  - pandas>=2.2
  - scikit-learn>=1.5
  - scipy>=1.13
  - pip
  - pip:
      # The course itself, with nbgrader and Otter. Otter is not on conda-forge.
      - -e .[otter]
