"""What every process that cardlab starts has in its environment."""

# Each numerical library would otherwise start a thread per core in every process.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
