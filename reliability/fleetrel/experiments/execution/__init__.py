"""Running replications: on which cores, how many, and what Ctrl-C keeps."""
