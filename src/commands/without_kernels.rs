//! The jobs for which the GPU engine has no kernels.

use crate::args::{BackendChoice, Command, PathArgs, RunArgs};
use crate::terminal;
use anyhow::{Result, ensure};

/// Turns `--backend auto` into `cpu` for such a job, and refuses `gpu` if it could not run there.
pub fn send_to_cpu(command: &mut Command) -> Result<()> {
    const AVOIDING: &str = "avoiding vertices or edges";
    const LIST: &str = "a list of pairs";
    let (engine, job) = match command {
        Command::Run(RunArgs { search, .. }) | Command::Path(PathArgs { search, .. })
            if search.avoid.is_given() =>
        {
            (&mut search.engine, AVOIDING)
        }
        Command::Batch(args) if args.avoid.is_given() => (&mut args.engine, AVOIDING),
        Command::Pairs(args) if args.avoid.is_given() => (&mut args.engine, AVOIDING),
        Command::Bench(args) if args.avoid.is_given() => (&mut args.engine, AVOIDING),
        Command::Path(args) if args.count || args.all => {
            (&mut args.search.engine, "finding all shortest paths")
        }
        Command::Pairs(args) if args.pairs_file.is_some() => (&mut args.engine, LIST),
        Command::Bench(args) if args.components => (&mut args.engine, "finding components"),
        Command::Components(args) => (&mut args.engine, "finding components"),
        Command::Diameter(args) => (&mut args.engine, "finding the diameter"),
        _ => return Ok(()),
    };
    // The GPU takes a list as one whole search for each pair.
    ensure!(
        engine.backend != BackendChoice::Gpu || job == LIST,
        "{job} needs the CPU engine; leave out --backend gpu"
    );
    if engine.backend == BackendChoice::Auto {
        terminal::note(format_args!(
            "using the CPU: the GPU engine has no kernels for {job}"
        ));
        engine.backend = BackendChoice::Cpu;
    }
    Ok(())
}
