"""The files that end every run: the answer, the page, and tables for programs."""
