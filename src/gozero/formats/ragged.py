"""Between Arrow's list columns and sparse matrices, with no loop over rows."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse


def group(values: pa.Array, owners: np.ndarray, count: int) -> pa.ListArray:
    """`count` lists, from values and the ascending number of the list that each belongs to."""
    offsets = np.searchsorted(owners, np.arange(count + 1)).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, values)


def to_matrix(lists: pa.Array | pa.ChunkedArray, vocabulary: pa.Array) -> sparse.csr_array:
    """Boolean lists × vocabulary. Values outside the vocabulary are left out."""
    values = pc.list_flatten(lists)
    columns = pc.index_in(values, value_set=vocabulary.cast(values.type)).fill_null(-1).to_numpy()
    rows = pc.list_parent_indices(lists).to_numpy().astype(np.int32)
    known = columns >= 0
    cells = (np.ones(known.sum(), dtype=bool), (rows[known], columns[known]))
    return sparse.csr_array(cells, shape=(len(lists), len(vocabulary)))


def to_lists(matrix: sparse.csr_array, vocabulary: pa.Array | pa.ChunkedArray) -> pa.ListArray:
    if isinstance(vocabulary, pa.ChunkedArray):
        vocabulary = vocabulary.combine_chunks()
    return pa.ListArray.from_arrays(matrix.indptr.astype(np.int32), vocabulary.take(matrix.indices))
