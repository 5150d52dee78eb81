"""Writes rows as Apache Parquet.

pyarrow's writer looks up every value in a hash table, which takes most of an export's time. Our
columns are already numbers into short lists, which is how Parquet stores them, so they
only have to be packed.
"""
