channels:
  - conda-forge
dependencies:
  - python =3.14
  - pydantic >=2.12,<3
  - numpy =2.5
  - pandas =3.0
  - scipy =1.18
  - psutil =7.2
  - r-base =4.5
  - rpy2 =3.6
  - r-nnet =7.3_21
  - pip
  - pip:
      - pydoe==1.8.0
variables:
  # Or R spends seconds probing Java each time that a job activates the environment.
  JAVA: "false"
