"""Ids of every kind go in, and come out as they were."""

import os
import pickle
import random

import gpubfs
import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

INTEGER_TYPES = ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", ">i4", ">u8"]


def chain(ids, **options):
    return gpubfs.from_edges(ids[:-1], ids[1:], **options)


@pytest.mark.parametrize("dtype", INTEGER_TYPES)
@pytest.mark.parametrize("place", ["ends", "low", "high"])
def test_integers_keep_their_type_at_its_limits(dtype, place):
    low, high = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
    ids = {
        "ends": [high, low, 7],
        "low": [low + 3, low, low + 1],
        "high": [high, high - 3, high - 1],
    }
    ids = ids[place]
    graph = chain(np.array(ids, dtype))
    assert graph.ids.tolist() == sorted(ids)
    assert graph.ids.dtype == np.dtype(dtype).newbyteorder("=")
    assert graph.search(ids[0])["vertex"].tolist() == ids
    for absent in (low - 1, high + 1, 2**70, -(2**70), 8, "7"):
        assert absent not in graph


@pytest.mark.parametrize("count", [2, 3, 1000, 50_000])
@pytest.mark.parametrize("bits", [20, 40, 64])
@pytest.mark.parametrize("clusters", [None, 3])
def test_scattered_integers_are_numbered_in_ascending_order(count, bits, clusters):
    rng = np.random.default_rng(count)
    ids = rng.integers(-(2 ** (bits - 1)), 2 ** (bits - 1), count)
    if clusters:
        ids = rng.choice(ids[:clusters], count) ^ rng.integers(0, 2 * count, count)
    sources, targets = rng.choice(ids, (2, 2 * count))
    graph = gpubfs.from_edges(sources, targets, vertices=ids, device="cpu")
    np.testing.assert_array_equal(graph.ids, np.unique(ids))
    assert graph.arc_count == len({(a, b) for a, b in zip(sources, targets, strict=True) if a != b})
    np.testing.assert_array_equal(graph.distances(sources, targets), sources != targets)


def test_the_columns_of_a_large_matrix(device):
    ids = np.arange(600_000)
    edges = np.stack([ids // 1000, ids], axis=1)
    graph = gpubfs.from_edges(edges[:, 0], edges[:, 1], device=device)
    np.testing.assert_array_equal(graph.depths(0), np.digitize(ids, [1, 1000]))


def test_a_table_spans_a_whole_small_type():
    ids = np.arange(-128, 128).astype(np.int8)[::-1]
    assert chain(ids).search(127)["vertex"].tolist() == ids.tolist()


@pytest.mark.parametrize(
    ("signed", "unsigned", "dtype"),
    [(1, 2**64 - 1, "u8"), (-1, 2**53 + 1, "i8"), (-1, 2**64 - 1, "O")],
)
def test_signed_beside_unsigned_is_never_rounded(signed, unsigned, dtype):
    graph = gpubfs.from_edges(np.array([signed], "i8"), np.array([unsigned], "u8"))
    assert graph.ids.dtype == dtype
    assert graph.path(signed, unsigned).tolist() == [signed, unsigned]
    assert unsigned - 1 not in graph


def test_an_id_of_another_width_does_not_wrap_round():
    graph = chain(np.array([-1, 0, 1], "i8"))
    with pytest.raises(KeyError, match="18446744073709551615"):
        graph.depths(np.array([2**64 - 1], "u8"))
    assert 256 not in chain(np.array([0, 1], "u1"))
    assert 2**32 not in gpubfs.generate("chain:3")


def test_python_integers_have_no_limit():
    assert chain([10**30, -5, 3]).search(10**30)["vertex"].tolist() == [10**30, -5, 3]


@pytest.mark.parametrize("dtype", [object, "U5", "T"])
def test_text_stays_text(dtype):
    ids = ["007", "7", "", "é😀", "a\0b", "a\0c", "nan"]
    graph = chain(np.array(ids, dtype))
    assert graph.ids.dtype == np.dtype(dtype)
    table = graph.search("007")
    assert table["vertex"].tolist() == ids
    assert table.to_pandas()["vertex"].tolist() == table.to_arrow()["vertex"].to_pylist() == ids
    assert 7 not in graph


def polars_column(rows):
    return pytest.importorskip("polars").Series(rows)


TEXT_COLUMNS = {
    "list": list,
    "numpy": lambda rows: np.array(rows, object),
    "pandas": lambda rows: pd.Series(rows, dtype="string[pyarrow]"),
    "categorical": lambda rows: pd.Series(pa.array(rows).dictionary_encode().to_pandas()),
    "polars": polars_column,
    "sliced arrow": lambda rows: pa.array(["cut", *rows], pa.large_string())[1:],
    "chunked arrow": lambda rows: pa.chunked_array([rows[:7], [], rows[7:]], pa.string()),
}


@pytest.mark.parametrize("column", TEXT_COLUMNS.values(), ids=TEXT_COLUMNS)
@pytest.mark.parametrize(("letters", "count"), [("", 3), ("ab", 8192), ("aZ é\uffff😀", 20_000)])
def test_text_is_numbered_by_code_point(column, letters, count):
    rng = random.Random(count)
    words = ["".join(rng.choices(letters or [""], k=rng.randrange(9))) for _ in range(2 * count)]
    sources, targets = words[:count], words[count:]
    graph = gpubfs.from_edges(column(sources), column(targets), device="cpu")
    assert graph.ids.tolist() == sorted(set(words))
    edges = list(zip(sources, targets, strict=True))
    assert graph.arc_count == len({(a, b) for a, b in edges if a != b})
    distances = graph.distances(column(sources), column(targets))
    assert distances.tolist() == [a != b for a, b in edges]


def test_a_file_name_that_is_not_unicode_is_an_id():
    ids = ["\ud7ff", "\ud83d", "\ude00", os.fsdecode(b"\xff"), "\ue000", "😀"]
    graph = chain(ids)
    assert graph.ids.tolist() == sorted(ids)
    assert graph.path(ids[0], ids[-1]).tolist() == ids


@pytest.mark.parametrize("dtype", [object, "U4", "T"])
def test_one_text_is_found_among_many(dtype):
    ids = [f"v{number:03}" for number in range(0, 200, 2)]
    graph = chain(np.array(ids, dtype))
    assert [graph.index(each) for each in ids] == list(range(100))
    for absent in ("", "v001", "v000\0", "w", 0):
        assert absent not in graph


def test_a_damaged_arrow_array_is_refused():
    buffers = [None, pa.py_buffer(np.array([0, 9, 2])), pa.py_buffer(b"ab")]
    damaged = pa.Array.from_buffers(pa.large_string(), 2, buffers)
    with pytest.raises(ValueError, match="a column of text is damaged"):
        gpubfs.from_edges(damaged, damaged)


PANDAS_COLUMNS = [
    *[
        pd.Series([30, 10, 20], dtype=each)
        for each in ("int16", "UInt8", "Int64", "int32[pyarrow]")
    ],
    *[
        pd.Series(["a\0c", "a\0b", "7"], dtype=each)
        for each in (object, "str", "string[python]", "string[pyarrow]", pd.ArrowDtype(pa.string()))
    ],
    pd.Series([30, 10, 20], dtype=object),
    pd.Series([30, 10, 20], dtype="category"),
    pd.Series(["c", "a", "b"], dtype=pd.CategoricalDtype(["unused", "c", "b", "a"], ordered=True)),
    pd.Series(["c", "a", "b"], dtype=pd.ArrowDtype(pa.dictionary(pa.int8(), pa.string()))),
]


@pytest.mark.parametrize("ids", PANDAS_COLUMNS, ids=lambda ids: str(ids.dtype))
def test_a_pandas_result_joins_back(ids):
    graph = chain(ids)
    assert graph.vertex_count == 3
    frame = graph.search(ids[:1], parents=True, nearest_source=True).to_pandas()
    assert list(frame) == ["vertex", "depth", "parent", "source"]
    assert frame["vertex"].dtype == frame["parent"].dtype == frame["source"].dtype == ids.dtype
    assert ids.to_frame("vertex").merge(frame)["depth"].tolist() == [0, 1, 2]
    assert graph.batch([]).to_pandas()["source"].dtype == ids.dtype


def test_categoricals_are_matched_by_value_and_not_by_code():
    edges = pd.DataFrame({"from": ["a", "b"], "to": ["b", "c"]}).astype("category")
    frame = gpubfs.from_edges(edges["from"], edges["to"]).search("a").to_pandas()
    assert frame.to_dict("list") == {"vertex": ["a", "b", "c"], "depth": [0, 1, 2]}


@pytest.mark.parametrize("kind", ["Int8", "UInt64", "Int128", "String", "Categorical", "Enum"])
def test_a_polars_result_joins_back(kind):
    pl = pytest.importorskip("polars")
    dtype = pl.Enum(["unused", "c", "b", "a"]) if kind == "Enum" else getattr(pl, kind)
    ids = pl.Series("vertex", [3, 1, 2] if "Int" in kind else ["c", "a", "b"], dtype)
    graph = chain(ids)
    frame = graph.search(ids[0]).to_polars()
    assert frame["vertex"].dtype == ids.dtype
    assert ids.to_frame().join(frame, "vertex", maintain_order="left")["depth"].to_list() == [
        0,
        1,
        2,
    ]
    assert graph.batch(ids[:0]).to_polars()["source"].dtype == ids.dtype


@pytest.mark.parametrize(
    "ids",
    [
        pa.array([3, 1, 2], pa.uint16()),
        pa.chunked_array([[3], [1, 2]]),
        pa.array([3, 1, 2]).dictionary_encode(),
        *[
            pa.array(["c", "a", "b"], each)
            for each in (pa.string(), pa.large_string(), pa.string_view())
        ],
        pa.chunked_array([pa.array(part).dictionary_encode() for part in (["c", "a"], ["b"])]),
    ],
    ids=lambda ids: str(ids.type),
)
def test_an_arrow_result_has_the_same_type(ids):
    graph = chain(ids)
    vertices = graph.search(ids[:1]).to_arrow()["vertex"]
    assert (vertices.type, vertices.to_pylist()) == (ids.type, ids.to_pylist())
    assert graph.batch([]).to_arrow()["source"].type == ids.type


@pytest.mark.parametrize(
    ("ids", "more", "dtype"),
    [
        (pd.Series([1, 2], dtype="Int32"), 9, "Int32"),
        (pd.Series([1, 2], dtype="Int32"), 2**31, "int64"),
        (pd.Series([1, 2], dtype="uint8"), -1, "int64"),
        (pd.Series([1, 2], dtype="category"), 9, "int64"),
        (pd.Series(["a", "b"], dtype="string[python]"), "z", "string[python]"),
    ],
)
def test_more_vertices_take_the_edges_type_if_it_holds_them(ids, more, dtype):
    found = chain(ids, vertices=[more]).search(more).to_pandas()["vertex"]
    assert (found.dtype, found.tolist()) == (dtype, [more])


@pytest.mark.parametrize("count", [128, 129])
def test_a_dictionary_too_narrow_for_all_the_ids_gives_way(count):
    narrow = pa.array(pd.Categorical(["a", "b"]))
    graph = chain(narrow, vertices=list(map(str, range(count - 2))))
    found = graph.components().to_arrow()["vertex"]
    assert found.to_pylist() == graph.ids.tolist()
    assert found.type == (narrow.type if count == 128 else pa.string())


def test_no_rows_of_text_are_still_text():
    pl = pytest.importorskip("polars")
    table = chain(["a", "b"]).neighborhoods([])
    assert table.to_polars()["vertex"].dtype == pl.String
    assert table.to_arrow()["vertex"].type == pa.string()
    assert table.to_pandas()["vertex"].dtype == pd.Series(["a"]).dtype


def test_a_frame_takes_a_table_as_a_dictionary():
    table, expected = chain([5, 7, 9]).search(5), {"vertex": [5, 7, 9], "depth": [0, 1, 2]}
    assert pd.DataFrame(table).to_dict("list") == pa.table(table).to_pydict() == expected


def test_pandas_may_hold_string_views():
    ids = pd.arrays.ArrowExtensionArray(pa.array(["b", "a"], pa.string_view()))
    table = chain(ids).search("b")
    assert table["vertex"].tolist() == ["b", "a"]
    assert pa.array(table.to_pandas()["vertex"].array).equals(pa.array(ids))


def test_polars_categories_by_way_of_arrow():
    pl, names = pytest.importorskip("polars"), ["elm", "birch", "cedar"]
    ids = pa.table(pl.DataFrame({"id": names}).cast(pl.Categorical))["id"]
    vertices = chain(ids).search(ids[0]).to_arrow()["vertex"]
    assert (vertices.type, vertices.to_pylist()) == (ids.type, names)


@pytest.mark.parametrize("names", [[5, 6, 7], ["a", "b", "c"]])
def test_arrow_scalars_are_ids(names):
    ids = pa.array(names)
    for graph in (chain(ids), gpubfs.from_networkx(nx.path_graph(names))):
        assert ids[0] in graph
        assert graph.depths(ids[0]).tolist() == graph.distances(ids[0], ids).tolist() == [0, 1, 2]
        assert graph.index(list(ids)).tolist() == [0, 1, 2]


def test_a_number_of_vertices_is_a_range():
    graph = gpubfs.from_edges(np.array([3], "i4"), np.array([1], "i4"), vertices=5)
    assert (graph.ids.tolist(), graph.ids.dtype) == ([0, 1, 2, 3, 4], np.int32)
    for count in (-1, 2**32):
        with pytest.raises(ValueError, match="vertices must be from 0"):
            gpubfs.from_edges([3], [1], vertices=count)


@pytest.mark.parametrize(("stray", "count"), [(5, 5), (-1, 5), (2**70, 5), (0, 0)])
def test_an_id_outside_a_number_of_vertices_is_refused(stray, count):
    with pytest.raises(ValueError, match=rf"id {stray}, which is not in range\(vertices={count}\)"):
        gpubfs.from_edges([stray], [1], vertices=count)


def test_libraries_mix():
    graph = gpubfs.from_edges(pd.Index(["a", "b"]), pa.array(["b", "c"]), vertices={"z"})
    assert graph.ids.tolist() == ["a", "b", "c", "z"]
    assert graph.depths(pd.Series(["b", "z", "b"], dtype="category")).tolist() == [-1, 0, 1, 0]


@pytest.mark.parametrize(
    "column",
    [
        [1, None, 3],
        ["a", float("nan"), "c"],
        np.array([1, np.nan, 3]),
        np.ma.array([1, 2, 3], mask=[0, 1, 0]),
        pd.Series([1, None, 3], dtype="Int64"),
        ["a", pd.NA, "c"],
        np.array(["a", None, "c"], np.dtypes.StringDType(na_object=None)),
        pd.Series([1, np.nan, 3]),
        pd.Series(["a", None, "c"]),
        pd.Series(["a", pd.NaT, "c"], dtype=object),
        pd.Series(["a", None, "c"], dtype="string[python]"),
        pd.Series(["a", None, "c"], dtype="category"),
        pa.array([1, None, 3]),
        pa.array([1, None, 3]).dictionary_encode(),
        pa.chunked_array([["a"], [None, "c"]], pa.string_view()),
        pd.Series([1, None, 3], dtype="int64[pyarrow]"),
        pa.DictionaryArray.from_arrays([0, 1, 0], ["a", None]),
    ],
)
def test_a_null_is_named(column):
    with pytest.raises(
        ValueError, match="sources has no id in 1 of its 3 rows, first at position 1"
    ):
        gpubfs.from_edges(column, column)


def test_a_polars_null_is_named():
    pl = pytest.importorskip("polars")
    with pytest.raises(ValueError, match=r"targets has no id in 1 .* position 0"):
        gpubfs.from_edges([1, 2], pl.Series([None, 2]))


@pytest.mark.parametrize(
    ("sources", "targets", "error", "message"),
    [
        (np.array([1.0]), [2], TypeError, "not float64; if they are whole numbers"),
        ([1, "1"], [2, 3], TypeError, "not int and str"),
        (pd.Series([1, True], dtype=object), [2, 3], TypeError, "not bool and int"),
        (np.array([True]), [2], TypeError, "not bool"),
        (np.array([b"a"]), ["b"], TypeError, "not bytes"),
        (pd.to_datetime(["2020-01-01"]), [1], TypeError, "not datetime64"),
        (np.array([1], "m8[s]"), [1], TypeError, "not timedelta64"),
        ([(1, 2)], [(3, 4)], TypeError, "not tuple"),
        ([1], ["1"], TypeError, "targets holds text and sources holds integers"),
        ("from", "to", TypeError, "sources must be an array of ids, not str"),
        (np.zeros((2, 2), int), [1, 2], ValueError, r"one dimension, and its shape is \(2, 2\)"),
        (pd.DataFrame({"a": [1]}), [1], ValueError, "one dimension"),
        ([1, 2], [3], ValueError, "there are 2 and 1"),
    ],
)
def test_bad_columns_are_refused(sources, targets, error, message):
    with pytest.raises(error, match=message):
        gpubfs.from_edges(sources, targets)


def test_a_missing_id_is_named_and_counted():
    graph = chain(["a", "b", "d"])
    with pytest.raises(
        KeyError, match=r"no vertex 'c' .* lacks 3 of the ids in sources: .* 'a' to 'd'"
    ):
        graph.depths(pa.array(["a", "c", "e", "c"]))
    with pytest.raises(KeyError, match=r"no vertex '1' in the graph: its 2 ids run from 1 to 2"):
        chain([1, 2]).depths("1")


@pytest.mark.parametrize("graph", [gpubfs.generate("chain:3"), chain([0, 1, 2])])
def test_every_way_to_give_ids(graph):
    for one in (1, np.int8(1), np.array(1)):
        assert graph.index(one) == 1
    for several in (
        [1, 2],
        (1, 2),
        range(1, 3),
        {1: 0, 2: 0}.keys(),
        iter([1, 2]),
        np.arange(3)[1:],
    ):
        assert graph.index(several).tolist() == [1, 2]
    for wrong in (True, 1.0, b"1"):
        with pytest.raises(TypeError, match="all integers or all text"):
            graph.depths(wrong)
    assert [0, 1] not in graph


@pytest.mark.parametrize(
    "empty",
    [[], np.array([], "U1"), pd.Series([], dtype="str"), pd.Categorical([], ["a"]), pa.array([])],
)
def test_a_graph_may_be_empty(empty, device):
    graph = gpubfs.from_edges(empty, empty, undirected=True, device=device)
    assert (graph.vertex_count, graph.arc_count, len(graph.ids), graph.diameter()) == (0, 0, 0, 0)
    for table in (graph.batch(), graph.neighborhoods(), graph.components()):
        assert len(table.to_pandas()) == len(table.to_arrow()) == 0
    assert graph.distances([], []).shape == (0,)
    assert graph.distance_matrix([]).shape == (0, 0)
    with pytest.raises(KeyError, match="it has no vertices"):
        graph.depths(0)
    assert gpubfs.from_edges(empty, empty, vertices=["x"], device=device).depths("x").tolist() == [
        0
    ]


def test_a_graph_shares_nothing_with_its_input_or_its_results():
    sources, targets = np.array([0, 1]), np.array([1, 2])
    graph = gpubfs.from_edges(sources, targets)
    sources[:] = targets[:] = graph.search(0)["vertex"][:] = 9
    with pytest.raises(ValueError, match="read-only"):
        graph.ids[0] = 9
    assert graph.path(0, 2).tolist() == [0, 1, 2]


def test_a_table_pickles_and_a_graph_says_that_it_cannot():
    graph = chain(pd.Series([1, 2], dtype="Int8"))
    table = graph.search(1)
    assert repr(table) == "<gpubfs.Table of 2 rows: vertex, depth>"
    assert pickle.loads(pickle.dumps(table)).to_pandas().equals(table.to_pandas())
    assert b"gpubfs._" not in pickle.dumps(table)
    with pytest.raises(TypeError, match="cannot be pickled"):
        pickle.dumps(graph)


class OnlyArrow:
    """A column of some other package, which has nothing but Arrow's C interface."""

    def __init__(self, rows):
        self.__arrow_c_stream__ = pa.chunked_array([rows[:1], rows[1:]]).__arrow_c_stream__


def test_text_comes_from_any_package_with_arrows_interface():
    names = ["a name of more than twelve bytes", "b", "c"]
    for kind in (pa.string(), pa.string_view(), pa.dictionary(pa.int8(), pa.string())):
        ids = pa.array(names, kind)
        graph = gpubfs.from_edges(OnlyArrow(ids[:-1]), OnlyArrow(ids[1:]))
        assert graph.path(names[0], names[-1]).tolist() == names
        with pytest.raises(KeyError, match="no vertex 'd'"):
            graph.depths(OnlyArrow(pa.array(["b", "c", "d"], kind)))
