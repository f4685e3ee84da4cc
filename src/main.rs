//! The `gpubfs` command.

fn main() -> std::process::ExitCode {
    bfs_host::internals::hush_caught_panics();
    gpubfs::exit::status(gpubfs::args::parse().and_then(gpubfs::commands::execute))
}
