//! `gpubfs convert`: writes a graph in another format.

use crate::args::ConvertArgs;
use crate::exit::usage;
use crate::input::GraphSource;
use crate::output::{defusing_note, json};
use crate::progress::Indicator;
use crate::report::units::graph_size;
use crate::{lease, terminal};
use anyhow::Result;
use bfs_host::io::Writer;
use bfs_host::{Direction, Error};

pub fn execute(args: &ConvertArgs) -> Result<()> {
    let origin = GraphSource::new(&args.graph, &args.read)?;
    let mut writer = Writer::create(&args.out).map_err(|error| match error {
        Error::InvalidArgument { .. } => usage(error),
        _ => error.into(),
    })?;
    if args.formulas.no_defuse_formulas {
        writer = writer.keep_formulas();
    }
    let mapping = writer.mapping_path();
    origin.refuse_clashes(&[], &[Some(&args.out), Some(&mapping)])?;
    let loaded = origin.load(&args.read)?;

    let name = args.out.display().to_string();
    let progress = Indicator::spinner(&format!("writing {name}"));
    let written = writer.write(&loaded.dataset)?;
    drop(progress);
    let defused = defusing_note(written.defused_ids(), ".gbfs keeps");
    lease::end_if_broken();
    let mut notes = written.commit()?;
    notes.extend(defused);

    notes.iter().for_each(terminal::note);
    let graph = loaded.dataset.graph();
    let (vertices, arcs) = (graph.vertex_count(), graph.arc_count());
    let directed = graph.direction() == Direction::Directed;
    if args.json {
        return json::print(&serde_json::json!({
            "output": name,
            "vertices": vertices,
            "arcs": arcs,
            "directed": directed,
            "notes": notes,
        }));
    }
    let size = graph_size(vertices.into(), arcs, directed);
    terminal::line(format_args!("wrote {name}: {size}"))
}
