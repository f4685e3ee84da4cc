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


def test_a_remedy_is_a_keyword(read):
    with pytest.raises(ValueError, match=r"line 2.*; encoding=\.\.\. "):
        read(b"source,target\nZo\xeb,--strict\n")
    with pytest.raises(ValueError, match="skip_incomplete=True"):
        read("source,target\n1,\n2,3\n")
    with pytest.warns(gpubfs.ReadWarning) as caught:
        read("source,target\n1,\n2,3\n", skip_incomplete=True)
    assert caught[0].filename == __file__


def test_the_options_that_settle_a_doubt(read):
    assert "Zoë" in read(b"source,target\nZo\xeb,Bo\n", encoding="latin1")
    text = "# An undirected graph\n1 2\n"
    assert [read(text, "a.txt", directed=each).directed for each in (False, True)] == [False, True]
    assert read("source,target\n7.0,7\n7,NA\n", exact_ids=True).ids.tolist() == ["7", "7.0", "NA"]
    with pytest.raises(ValueError, match=r"line 1.*; separator=\.\.\. "):
        read("u;a p\nu;a q\n", "a.txt")
    assert read("u;a p\nu;a q\n", "a.txt", separator="space").ids.tolist() == ["p", "q", "u;a"]
    with pytest.raises(ValueError, match="not a separator"):
        read(text, separator="comma")
    with pytest.raises(ValueError, match="directed and undirected contradict"):
        read(text, directed=True, undirected=True)


def test_a_name_is_found_in_either_form_of_unicode(read):
    graph = read("source,target\nZoe\u0308,Bo\n")
    assert graph.distances(["Zoe\u0308", "Zo\u00eb"], "Bo").tolist() == [1, 1]


@pytest.mark.parametrize(
    ("ids", "dtype"), [(["10", "20", "9"], "O"), ([10, 20, 9], "i4"), ([10, 20, 9], "u2")]
)
def test_parquet_keeps_its_declared_type(ids, dtype, tmp_path):
    ids = np.array(ids, dtype)
    pd.DataFrame({"source": ids[:2], "target": ids[1:]}).to_parquet(tmp_path / "a.parquet")
    found = gpubfs.read(tmp_path / "a.parquet").search(ids[0])["vertex"]
    assert (found.tolist(), found.dtype) == (ids.tolist(), dtype)


def test_a_damaged_parquet_file_prints_nothing(read, capfd):
    edges = pd.DataFrame({"source": list("abcabc"), "target": list("bcdbcd")})
    whole, refused = edges.to_parquet(compression=None), 0
    for place in range(4, 250):
        try:
            read(whole[:place] + b"\x7f" + whole[place + 1 :], "a.parquet", device="cpu")
        except ValueError:
            refused += 1
    assert refused > 0
    assert capfd.readouterr() == ("", "")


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
