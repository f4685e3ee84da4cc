//! `components` and `diameter`.

use crate::model::{Model, SIZE, id, vertex};
use crate::support::{Shell, pick};
use serde_json::json;

on_both_backends!(components_are_weak_and_numbered_by_their_first_vertex);

/// Each component's vertices, in the order of their lowest.
fn components(undirected: &Model) -> Vec<Vec<usize>> {
    let around = |one| Vec::from_iter((0..SIZE).filter(|&to| undirected.depth(one, to).is_some()));
    let mut components: Vec<_> = (0..SIZE).map(around).collect();
    components.sort();
    components.dedup();
    components
}

fn components_are_weak_and_numbered_by_their_first_vertex(shell: &Shell) {
    for edge_count in [0, 12, 25, 70] {
        let expected = components(&Model::write(shell, edge_count).undirected());
        let report = shell.json("components g.csv --validate -o out.csv");
        assert_eq!(
            pick(&report, "components largest"),
            json!([expected.len(), expected.iter().map(Vec::len).max()])
        );
        let number = |one| expected.iter().position(|all| all.contains(&one)).unwrap();
        let rows = (0..SIZE).map(|one| format!("{},{}\n", id(one), number(one)));
        let rows: String = rows.collect();
        assert_eq!(shell.read("out.csv"), format!("vertex,component\n{rows}"));
    }
    let summary = shell.run("components diamond.csv");
    assert!(
        summary
            .text()
            .contains("components 2 weak\nlargest    6 vertices\n")
    );
}

#[test]
fn blocked_cells_are_in_no_component() {
    let shell = Shell::new();
    shell.write("wall.map", "type octile\nheight 1\nwidth 4\nmap\n.@..\n");
    assert_eq!(
        shell.run("components wall.map -o -").text(),
        "vertex,component\n\"0,0\",0\n\"2,0\",1\n\"3,0\",1\n"
    );
}

#[test]
fn the_diameter_spans_any_two_connected_vertices() {
    let shell = Shell::new();
    for edge_count in [0, 25, 35, 70] {
        let model = Model::write(&shell, edge_count).undirected();
        let all = Vec::from_iter(0..SIZE);
        let pairs = crate::model::product(&all, &all).into_iter();
        let expected = pairs.filter_map(|[from, to]| model.depth(from, to)).max();
        let report = shell.json("diameter g.csv --undirected");
        assert_eq!(report["diameter"], json!(expected));
        let [from, to] = [0, 1].map(|end| vertex(&report["ends"][end]));
        assert_eq!(model.depth(from, to), expected);
    }
    assert!(
        shell
            .run("diameter grid:40x30")
            .text()
            .contains("diameter   68\n")
    );
    shell.write("two.txt", "0 1\n0 2\n0 3\n0 4\n0 5\n6 7\n7 8\n8 9\n");
    assert_eq!(shell.json("diameter two.txt --undirected")["diameter"], 3);
    shell.run("diameter diamond.csv").fails(1, "--undirected");
}
