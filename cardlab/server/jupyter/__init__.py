"""All that leans on Jupyter's or Voila's internals."""
