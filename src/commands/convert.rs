//! `gpubfs convert`: writes a graph in another format.

use crate::args::ConvertArgs;
use crate::exit::usage;
use crate::input::GraphSource;
use crate::output::json;
use crate::output::{open_replacement, refuse_overwriting};
use crate::progress::Indicator;
use crate::report::units::graph_size;
use crate::terminal;
use anyhow::{Context, Result};
use bfs_host::internals;

pub fn execute(args: &ConvertArgs) -> Result<()> {
    let origin = GraphSource::new(&args.graph, &args.read)?;
    internals::check_writable(&args.out).map_err(usage)?;
    let mapping = internals::mapping_path(&args.out);
    refuse_overwriting(&[origin.file()], &[Some(&args.out), Some(&mapping)])?;
    let name = args.out.display().to_string();
    let file = open_replacement(&args.out).with_context(|| format!("cannot write {name}"))?;
    let loaded = origin.load(&args.read)?;

    let progress = Indicator::spinner(&format!("writing {name}"));
    let notes = internals::write_into(&loaded.dataset, &args.out, file, args.defuse_formulas)?;
    drop(progress);

    notes.iter().for_each(terminal::note);
    let graph = loaded.dataset.graph();
    let (vertices, arcs) = (graph.vertex_count(), graph.arc_count());
    if args.json {
        return json::print(&serde_json::json!({
            "output": name,
            "vertices": vertices,
            "arcs": arcs,
            "notes": notes,
        }));
    }
    terminal::line(format_args!(
        "wrote {name}: {}",
        graph_size(vertices.into(), arcs)
    ))
}
