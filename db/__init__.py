"""The HDF5 format: writing, look-ups and counts."""
