"""The same solve on a Dask cluster. Records stay in the shared folder."""
