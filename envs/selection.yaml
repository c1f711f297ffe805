channels:
  - conda-forge
dependencies:
  - python =3.12
  - numpy =2.5
  - pandas =3.0
