channels:
  - conda-forge
dependencies:
  - python =3.14
  - pydantic >=2.12,<3
  - numpy =2.5
  - pandas =3.0
  # CuPy needs a SciPy below 1.17.
  - scipy =1.16
  - cupy-core =14.0
  # Left open, this becomes 13 on a login node, which needs driver 580 and drops the V100.
  - cuda-version =12.9
  # What the package `cupy` adds to cupy-core. Not every mirror has it for this Python and CUDA.
  - cuda-cudart-dev
  - cuda-nvrtc
  - libcublas
  - libcufft
  - libcurand
  - libcusolver
  - libcusparse
