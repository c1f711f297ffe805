"""What joins the library to Snakemake: the adapter, and how a job is called."""
