//! Depths and parents against the oracle, on each number of ranks and each processor.

use crate::oracle::search;
use crate::support::{Folder, Outcome, RIG, command};
use bfs_host::{Direction, Graph, io};

const RANKS: [u32; 5] = [1, 2, 3, 4, 6];

/// Each of these goes top-down, bottom-up and top-down again.
fn scale_free_graphs(program: &str, backend: &str, ranks: &[u32], scale: u32) {
    let folder = Folder::new();
    for &ranks in ranks {
        for graph in [format!("comet:{scale}+5"), format!("dkron:{scale}")] {
            let arguments = format!("{graph} --seed {ranks} --parents --backend {backend}");
            let summary = search(&folder, program, ranks, &arguments);
            assert_eq!(summary["backend"], backend);
            let time = |key| summary["timings_ms"][key].as_f64();
            assert_eq!(time("device_search").is_some(), backend == "gpu");
            assert!(time("device_search") < time("search"));
            let bottom_up = summary["mpi"]["bottom_up_levels"].as_u64().unwrap();
            assert!(0 < bottom_up && bottom_up < summary["max_depth"].as_u64().unwrap());
        }
    }
}

fn forced_strategies(program: &str, backend: &str, ranks: u32, scale: u32) {
    let folder = Folder::new();
    for graph in [format!("kron:{scale}"), format!("dkron:{scale} --parents")] {
        for (strategy, is_bottom_up) in [("top-down", 0), ("bottom-up", 1)] {
            let arguments = format!("{graph} --strategy {strategy} --backend {backend}");
            let summary = search(&folder, program, ranks, &arguments);
            let steps = summary["level_sizes"].as_array().unwrap().len();
            assert_eq!(summary["mpi"]["bottom_up_levels"], is_bottom_up * steps);
        }
    }
}

fn more_ranks_than_vertices(program: &str, backend: &str) {
    let folder = Folder::new();
    folder.convert("arc.gbfs", "5 9\n");
    for graph in [
        "chain:1",
        "chain:3 --source 2",
        "arc.gbfs --strategy bottom-up",
    ] {
        search(
            &folder,
            program,
            6,
            &format!("{graph} --parents --backend {backend}"),
        );
    }
}

mod on_cpu {
    use super::*;

    #[test]
    fn scale_free_graphs() {
        super::scale_free_graphs(&command(), "cpu", &RANKS, 12);
    }

    #[test]
    fn forced_strategies() {
        super::forced_strategies(&command(), "cpu", 6, 11);
    }

    #[test]
    fn more_ranks_than_vertices() {
        super::more_ranks_than_vertices(&command(), "cpu");
    }
}

/// The rig also splits every message.
mod under_the_emulator {
    use super::*;

    #[test]
    fn scale_free_graphs() {
        super::scale_free_graphs(RIG, "gpu", &RANKS, 9);
    }

    #[test]
    fn forced_strategies() {
        super::forced_strategies(RIG, "gpu", 6, 9);
    }

    #[test]
    fn more_ranks_than_vertices() {
        super::more_ranks_than_vertices(RIG, "gpu");
    }

    #[test]
    fn like_the_cpu() {
        super::like_the_cpu(RIG);
    }
}

mod on_gpu {
    use super::*;

    #[test]
    #[ignore = "needs an NVIDIA GPU"]
    fn scale_free_graphs() {
        super::scale_free_graphs(&command(), "gpu", &RANKS, 14);
    }

    #[test]
    #[ignore = "needs an NVIDIA GPU"]
    fn forced_strategies() {
        super::forced_strategies(&command(), "gpu", 4, 14);
    }

    #[test]
    #[ignore = "needs an NVIDIA GPU"]
    fn more_ranks_than_vertices() {
        super::more_ranks_than_vertices(&command(), "gpu");
    }

    #[test]
    #[ignore = "needs an NVIDIA GPU"]
    fn like_the_cpu() {
        super::like_the_cpu(&command());
    }
}

/// Depths, targets and the sizes of messages do not depend on the processor.
fn like_the_cpu(program: &str) {
    let folder = Folder::new();
    for (ranks, arguments) in [
        (
            4,
            "grid:9x9 --source 40 --target 80 --target 58 --target 22",
        ),
        (
            6,
            "urand:8 --source 1 --source 200 --source 1 --source 7 --max-depth 2",
        ),
    ] {
        let [gpu, cpu] = ["gpu", "cpu"].map(|backend| {
            let line = format!("run {arguments} --backend {backend} --validate --stats --json");
            folder.launch(program, ranks, &line).json()
        });
        for key in ["/target", "/level_sizes", "/mpi/frontier_bytes"] {
            assert_eq!(gpu.pointer(key), cpu.pointer(key), "{arguments}");
        }
    }
}

#[test]
fn each_rank_keeps_to_the_memory_limit() {
    let line = "run kron:8 --backend gpu --memory-limit 1KiB";
    Folder::new()
        .launch(RIG, 2, line)
        .fails(1, &["1024 are free"]);
}

#[test]
fn ranks_take_the_gpus_in_turn_unless_one_is_named() {
    for (flag, devices) in [("", [0, 1, 2, 0]), ("--device 2", [2; 4])] {
        let outcome = Folder::new().launch(RIG, 4, &format!("run chain:5 --json {flag}"));
        assert_eq!(outcome.json()["backend"], "gpu");
        let mut opened = outcome.messages("rig:");
        opened.sort_unstable();
        let expected = (0..)
            .zip(devices)
            .map(|(rank, device)| format!("rig: rank {rank} opens GPU {device}"));
        assert_eq!(opened, Vec::from_iter(expected));
    }
}

#[test]
fn files_on_each_number_of_ranks() {
    let folder = Folder::new();
    folder.generate("directed.gbfs", "dkron:11");
    folder.generate("undirected.gbfs", "road:40x30");
    for ranks in RANKS {
        for graph in ["directed.gbfs", "undirected.gbfs"] {
            search(
                &folder,
                &command(),
                ranks,
                &format!("{graph} --parents --backend cpu"),
            );
        }
    }
}

#[test]
fn a_graph_with_no_edge_or_no_vertex() {
    let folder = Folder::new();
    folder.convert(
        "three.gbfs",
        "%%MatrixMarket matrix coordinate pattern general\n3 3 0\n",
    );
    search(&folder, &command(), 4, "three.gbfs --parents --backend cpu");
    let nothing = Graph::from_edges(0, [], Direction::Directed).unwrap();
    io::write(&nothing.into(), folder.path("none.gbfs")).unwrap();
    folder
        .run(4, "run none.gbfs")
        .fails(1, &["no vertex to search from"]);
}

#[test]
fn other_shapes_and_questions() {
    let folder = Folder::new();
    for (ranks, arguments) in [
        (4, "rgg:11"),
        (3, "urand:10 --source 1 --source 1000 --source 1"),
        (6, "dkron:11 --reverse"),
        (4, "dkron:11 --undirected"),
        (6, "kron:11 --max-depth 2"),
        (2, "chain:300 --source 100 --max-depth 0"),
        (4, "open:9x8x7 --diagonal --source 1,2,3"),
        (6, "diamond.gbfs --source y"),
    ] {
        search(
            &folder,
            &command(),
            ranks,
            &format!("{arguments} --parents --backend cpu"),
        );
    }
}

#[test]
fn a_list_longer_than_a_batch_of_edges_or_of_rows() {
    let folder = Folder::new();
    folder.generate("star.gbfs", "star:270000");
    search(
        &folder,
        &command(),
        4,
        "star.gbfs --source 7 --parents --backend cpu",
    );
}

#[test]
fn over_tcp_on_the_loopback() {
    let folder = Folder::new();
    let line = "run kron:12 --backend cpu --parents --validate --output - --output-format csv";
    let mut mpirun = folder.mpirun();
    mpirun
        .env("OMPI_MCA_btl", "self,tcp")
        .args(["-n", "4", &command()]);
    let rows = Outcome::from(mpirun.args(line.split(' ')));
    let without_parents = rows
        .text()
        .lines()
        .map(|row| row.rsplit_once(',').unwrap().0);
    assert!(without_parents.eq(folder.alone("run kron:12 --output -").text().lines()));
}

/// On two ranks, the grid is one column: a top-down step sends only what is found.
#[test]
fn a_frontier_travels_as_a_list_or_a_bitmap_whichever_is_smaller() {
    let folder = Folder::new();
    let bytes = |depth: u32| {
        let line = format!(
            "run star:6400 --source 1 --max-depth {depth} --strategy top-down --stats --json"
        );
        folder.run(2, &line).json()["mpi"]["frontier_bytes"].clone()
    };
    let (the_centre, half_the_leaves) = (4, 3200 / 8);
    assert_eq!(bytes(1), the_centre);
    assert_eq!(bytes(2), the_centre + half_the_leaves);
}
