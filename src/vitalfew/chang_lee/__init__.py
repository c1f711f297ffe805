"""The multi-stage strategy of Chang and Lee (2015), on the R packages that they used."""
