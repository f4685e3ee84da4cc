//! The options that every kind of question takes.

use super::avoided::Avoided;
use crate::CancelToken;

#[derive(Clone, Debug)]
pub(crate) struct Options<'a> {
    /// `u32::MAX` for no limit.
    pub max_depth: u32,
    pub reverse: bool,
    pub avoided: Avoided<'a>,
    pub cancel: Option<CancelToken>,
}

impl Options<'_> {
    pub const NONE: Self = Self {
        max_depth: u32::MAX,
        reverse: false,
        avoided: Avoided::NOTHING,
        cancel: None,
    };
}

/// The builder methods of a question whose field `options` is an `Options<$a>`.
macro_rules! option_methods {
    ($a:lifetime) => {
        /// Follows no path of more than `depth` edges. The cost follows what is reached.
        pub fn max_depth(mut self, depth: u32) -> Self {
            self.options.max_depth = depth;
            self
        }

        /// Follows edges backwards, so that a depth is the distance *to* a source.
        pub fn reverse(mut self) -> Self {
            self.options.reverse = true;
            self
        }

        /// Searches as if `vertices` had no edges. On a grid they act as blocked cells, whose
        /// corners are not cut. None may be a source or a target.
        pub fn avoid(mut self, vertices: &$a [u32]) -> Self {
            self.options.avoided.vertices = vertices;
            self
        }

        /// Searches as if the graph lacked `edges`, each given as `[from, to]` in the graph's own
        /// direction. One that it does lack has no effect:
        /// [`Searcher::absent_edges`](crate::Searcher::absent_edges) finds those.
        pub fn avoid_edges(mut self, edges: &$a [[u32; 2]]) -> Self {
            self.options.avoided.edges = edges;
            self
        }

        /// Ends the work with [`Error::Cancelled`](crate::Error::Cancelled) once `token` is
        /// cancelled.
        pub fn cancel_with(mut self, token: &$crate::CancelToken) -> Self {
            self.options.cancel = Some(token.clone());
            self
        }
    };
}
pub(crate) use option_methods;
