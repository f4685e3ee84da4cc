//! The `gpubfs` command.

fn main() -> std::process::ExitCode {
    gpubfs::exit::status(gpubfs::args::parse().and_then(gpubfs::commands::execute))
}
