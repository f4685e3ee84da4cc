//! The untimed parts of the Graph500 benchmark: choosing roots, validating, and counting edges.
//!
//! They work on the generator's edge list itself, not on anything that was built from it.

mod roots;
mod validator;

pub use roots::{choose_roots, first_roots, vertex_count_of};
pub use validator::Validator;
