"""The steps of one job, with or without a model, and quotes."""
