import bz2
import csv
import gzip
import lzma
import warnings
import zipfile

import gpubfs
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse


@pytest.fixture
def read(tmp_path):
    def read(text, name="edges.csv", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return gpubfs.read(tmp_path / name, **options)

    return read


@pytest.mark.parametrize(
    ("ids", "dtype"),
    [
        ([1, 2, 3], "i8"),
        ([-1, 0, 1], "i8"),
        ([-(2**63), 5, 2**63 - 1], "i8"),
        ([2**63 - 1, 2**63, 2**63 + 1], "u8"),
        ([-1, 5, 2**64 - 1], "O"),
        (["1", "2", "007"], "O"),
        (["1", "2", str(2**64)], "O"),
        (["1", "Bo", "é"], "O"),
    ],
)
def test_ids_are_integers_only_if_all_are(read, ids, dtype):
    graph = read("source,target\n{0},{1}\n{1},{2}\n".format(*ids))
    assert graph.ids.tolist() == graph.path(ids[0], ids[2]).tolist() == ids
    assert graph.ids.dtype == dtype


def test_each_option_has_its_effect(read):
    assert read("a,b,c\nx,y,z\n", columns=("c", "a")).path("z", "x").tolist() == ["z", "x"]
    assert read("7,8,9\n", columns=("3", "2"), header=False).ids.tolist() == [8, 9]
    assert read("1,2\n3,4\n", header=True).ids.tolist() == [3, 4]
    assert read("source,target\n#a,b\nc,d\n", comments=False).vertex_count == 4
    assert read("source,target\n#a,b\nc,d\n", comments=True).vertex_count == 2
    assert not read("1,2\n", undirected=True).directed
    assert read("source,target\n7.0,07\n7,8\n", numeric_ids=True).ids.tolist() == [7, 8]
    assert read("1 2 3\n", "edges.txt", format="adjlist").arc_count == 2
    with pytest.warns(gpubfs.ReadWarning, match="1 row lacks an end"):
        assert read("source,target\n1,\n2,3\n", skip_incomplete=True).ids.tolist() == [2, 3]


def test_a_map_is_indexed_by_row_and_column(read):
    text = "type octile\nheight 2\nwidth 3\nmap\n..@\n...\n"
    assert read(text, "a.map").depths((0, 0)).tolist() == [[0, 1, -1], [1, 2, 3]]
    assert read(text, "a.map", diagonal=True).depths((0, 0)).tolist() == [[0, 1, -1], [1, 1, 2]]
    assert (0, 2) not in read(text, "a.map")


def test_the_optional_formats_are_built_in(read, tmp_path):
    for codec in (gzip, bz2, lzma):
        assert read(codec.compress(b"0,1\n")).arc_count == 1
    pd.DataFrame({"source": [0], "target": [1]}).to_parquet(
        tmp_path / "a.parquet", compression="zstd"
    )
    sparse.save_npz(tmp_path / "a.npz", sparse.csr_array(np.eye(2, k=1)))
    nx.write_graphml(nx.DiGraph([(0, 1)]), tmp_path / "a.graphml")
    for name in ("a.parquet", "a.npz", "a.graphml"):
        assert gpubfs.read(str(tmp_path / name)).depths(0).tolist() == [0, 1]
    with zipfile.ZipFile(tmp_path / "two.zip", "w") as archive:
        archive.writestr("a.csv", "0,1\n")
        archive.writestr("b.csv", "5,6\n")
    assert gpubfs.read(tmp_path / "two.zip", member="b.csv").ids.tolist() == [5, 6]


def test_a_doubt_is_a_warning_at_the_callers_line(read):
    text, hint = "# An undirected graph\n1 2\n", r"\(in Python, .*--undirected is undirected=True"
    with pytest.warns(gpubfs.ReadWarning, match=hint) as caught:
        read(text, "edges.txt")
    assert caught[0].filename == __file__
    with pytest.raises(ValueError, match=hint):
        read(text, "edges.txt", strict=True)


def test_errors_are_pythons_usual_ones(read, tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        gpubfs.read(tmp_path / "absent.csv")
    assert str(caught.value) == f"[Errno 2] No such file or directory: '{tmp_path}/absent.csv'"
    with pytest.raises(ValueError, match=r"edges\.csv, line 3"):
        read("source,target\n1,2\n3,\n")
    with pytest.raises(ValueError, match="xlsx"):
        read("1,2\n", format="xlsx")
    for columns in ((0, 1), "ab", ["a"]):
        with pytest.raises(TypeError, match="positions from 1"):
            read("1,2\n", columns=columns)
    with pytest.raises(TypeError, match="header must be True, False or None, not 0"):
        read("1,2\n", header=0)


def test_real_graphs(real_graphs, device):
    with open(real_graphs / "expected.tsv") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert rows
    warnings.simplefilter("ignore", gpubfs.ReadWarning)
    for row in rows:
        graph, source = gpubfs.read(real_graphs / row["file"], device=device), row["source"]
        if graph.ids.ndim == 2:
            source = tuple(map(int, reversed(source.split(","))))
        elif graph.ids.dtype != object:
            source = int(source)
        depths = graph.search(source)["depth"]
        expected = [int(row[key]) for key in ("reached", "max_depth", "depth_sum")]
        assert [len(depths), depths.max(), depths.sum()] == expected, row
        assert graph.directed == (row["directed"] == "yes")
