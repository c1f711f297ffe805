channels:
  - conda-forge
dependencies:
  - python =3.14
  - pydantic >=2.12,<3
  - numpy =2.5
  - pandas =3.0
  - scipy =1.18
  - psutil =7.2
  - pyarrow =25
  - openpyxl =3.1
  - xarray >=2025.1
  - netcdf4 =1.7
  - pip
  - pip:
      - chardet>=7.8,<8
