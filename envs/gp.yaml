channels:
  - conda-forge
dependencies:
  - python =3.14
  - pydantic >=2.12,<3
  - numpy =2.5
  - pandas =3.0
  - scipy =1.18
  - psutil =7.2
