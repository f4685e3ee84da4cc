//! Starts ranks on this machine only. The memory benchmark uses it too.

use std::path::Path;
use std::process::{Command, Stdio};

/// `mpirun`, for any user and any number of cores, with its own files kept in `scratch`. Its time
/// limit turns a deadlock into a failure.
pub fn mpirun(scratch: &Path) -> Command {
    let mut command = match option_env!("MPICC") {
        Some("mpicc.mpich") => mpich(),
        _ => open_mpi(scratch),
    };
    command.env("TMPDIR", scratch).stdin(Stdio::null());
    command
}

fn mpich() -> Command {
    let mut command = Command::new("mpirun.mpich");
    command.args(["-hosts", "localhost", "-iface", "lo"]);
    command
        .env("UCX_TLS", "self,posix")
        .env("MPIEXEC_TIMEOUT", "300");
    command
}

fn open_mpi(scratch: &Path) -> Command {
    let mut command = Command::new("mpirun");
    command.args("--allow-run-as-root --oversubscribe --bind-to none --timeout 300".split(' '));
    for (name, value) in [
        ("pml", "ob1"),
        ("btl", "self,vader"),
        ("btl_vader_single_copy_mechanism", "none"),
        ("btl_tcp_if_include", "lo"),
        ("oob_tcp_if_include", "lo"),
        ("mpi_yield_when_idle", "1"),
        ("odls_base_sigkill_timeout", "0"),
    ] {
        command.env(format!("OMPI_MCA_{name}"), value);
    }
    command.env("OMPI_MCA_btl_vader_backing_directory", scratch);
    command
}
