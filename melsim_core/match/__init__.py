"""The algorithms: arrays in, numbers out."""
