//! Two ways to know that a result is right, which share no logic with the engines.

mod answers;
mod avoiding;
mod betweenness;
mod certificate;
#[cfg(feature = "internals")]
#[allow(missing_docs)]
pub(crate) mod certifier;
mod oracle;
#[cfg(test)]
mod tests;

pub use answers::{
    validate_components, validate_path_count, validate_route, validate_search, validate_summary,
};
pub use betweenness::validate_betweenness;
pub use certificate::validate;
pub use oracle::reference_depths;

use crate::{Error, Result, UNREACHED};

fn wrong<T>(reason: impl Into<String>) -> Result<T> {
    let reason = reason.into();
    Err(Error::WrongResult { reason })
}

fn check_length(what: &str, labels: &[u32], vertex_count: u32) -> Result<()> {
    if labels.len() != vertex_count as usize {
        let len = labels.len();
        return wrong(format!(
            "there are {len} {what} for {vertex_count} vertices"
        ));
    }
    Ok(())
}

/// "depth 3", or "no depth".
fn describe(what: &str, label: u32) -> String {
    match label {
        UNREACHED => format!("no {what}"),
        _ => format!("{what} {label}"),
    }
}
