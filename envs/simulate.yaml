channels:
  - conda-forge
dependencies:
  - python =3.14
  - pydantic >=2.12,<3
  - numpy =2.5
  - psutil =7.2
