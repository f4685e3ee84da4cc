//! `gpubfs-mpi` under `mpirun`. `GPUBFS_MPI_BIN` names the command on a machine with no cargo.

mod betweenness;
mod failures;
mod like_gpubfs;
mod mpirun;
mod oracle;
mod searches;
mod support;
