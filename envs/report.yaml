channels:
  - conda-forge
dependencies:
  - python =3.14
  - pydantic >=2.12,<3
  - numpy =2.5
  - pandas =3.0
  - scipy =1.18
  - matplotlib-base =3.11
  - jinja2 =3.1
  - rich >=14
