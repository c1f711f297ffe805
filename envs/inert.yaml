channels:
  - conda-forge
dependencies:
  - python =3.14
  - pydantic >=2.12,<3
  - numpy =2.5
  - r-base =4.5
  - rpy2 =3.6
  - r-cluster =2.1
  - r-rpart =4.1
variables:
  # Or R spends seconds probing Java each time that a job activates the environment.
  JAVA: "false"
