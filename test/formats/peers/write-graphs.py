"""Writes graphs into a directory with the default settings of networkx, igraph, pandas, NumPy and SciPy.

Prints the sorted degrees of the graph in each file, as JSON. Run by .ci/steps/formats.
"""

import json
import random
import sys
from pathlib import Path

import igraph as ig
import networkx as nx
import numpy as np
import pandas as pd
import scipy.io


def write_json(value):
    return lambda path: Path(path).write_text(json.dumps(value))


def list_vertex_writers(graph, peer):
    """The writers that keep isolated vertices."""
    matrix = nx.to_numpy_array(graph)
    frame = pd.DataFrame(matrix, index=peer.vs["name"], columns=peer.vs["name"])
    for name in "adjlist", "multiline_adjlist", "graphml", "gexf", "pajek", "graph6", "sparse6":
        yield "networkx." + name, lambda path: getattr(nx, "write_" + name)(graph, path)
    yield "networkx.gml", lambda path: nx.write_gml(graph, path, stringizer=str)
    for name in "node_link_data", "adjacency_data", "cytoscape_data":
        yield name + ".json", write_json(getattr(nx, name)(graph))
    for name in "adjacency", "dot", "gml", "graphml", "graphmlz", "leda", "lgl", "pajek":
        yield "igraph." + name, getattr(peer, "write_" + name)
    yield "igraph.dimacs", lambda path: peer.write_dimacs(path, 0, 1)
    yield "pandas-matrix.csv", frame.to_csv
    yield "pandas-matrix.json", frame.to_json
    yield "numpy-matrix.txt", lambda path: np.savetxt(path, matrix)
    yield "numpy-matrix.npy", lambda path: np.save(path, matrix)
    yield "scipy-dense.mtx", lambda path: scipy.io.mmwrite(path, matrix)
    yield "scipy-sparse.mtx", lambda path: scipy.io.mmwrite(path, nx.adjacency_matrix(graph))


def list_edge_writers(graph, peer):
    frame = nx.to_pandas_edgelist(graph)
    ends = np.array(peer.get_edgelist())
    yield "networkx.edgelist", lambda path: nx.write_edgelist(graph, path)
    yield "networkx-weighted.txt", lambda path: nx.write_weighted_edgelist(graph, path)
    yield "igraph.txt", peer.write_edgelist
    yield "igraph.ncol", peer.write_ncol
    yield "pandas.csv", frame.to_csv
    yield "pandas-unnamed.csv", pd.DataFrame(frame.values).to_csv
    yield "pandas.json", frame.to_json
    yield "numpy-edges.txt", lambda path: np.savetxt(path, ends)
    yield "numpy-edges.npy", lambda path: np.save(path, ends)
    yield "numpy-edge-index.npy", lambda path: np.save(path, ends.T)


random.seed(1)
weighted = nx.petersen_graph()
for edge in weighted.edges:
    weighted.edges[edge]["weight"] = random.random()
graphs = {
    "isolated": nx.gnm_random_graph(64, 70, seed=1),
    "named": nx.florentine_families_graph(),
    "path": nx.path_graph(9),
    "petersen": nx.petersen_graph(),
    "tuples": nx.grid_2d_graph(3, 4),
    "weighted": weighted,
}
expected = {}
for title, graph in graphs.items():
    peer = ig.Graph.from_networkx(graph, vertex_attr_hashable="name")
    peer.vs["name"] = [str(name).replace(" ", "") for name in peer.vs["name"]]
    for list_writers, min_degree in (list_vertex_writers, 0), (list_edge_writers, 1):
        for file_name, write in list_writers(graph, peer):
            path = f"{sys.argv[1]}/{title}-{file_name}"
            write(path)
            expected[path] = sorted(degree for _, degree in graph.degree if degree >= min_degree)
json.dump(expected, sys.stdout)
