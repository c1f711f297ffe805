channels:
  - conda-forge
dependencies:
  - python =3.12
  - pydantic >=2.12,<3
  - numpy =2.5
  - pandas =3.0
  # CuPy needs a SciPy below 1.17.
  - scipy =1.16
  - cupy =13.6
  # Left open, this becomes 13 on a login node, which needs driver 580 and drops the V100.
  - cuda-version =12.9
