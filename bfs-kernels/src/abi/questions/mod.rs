//! What an ordinary search does not answer, or only at too high a price: pairs, neighbourhoods,
//! all shortest paths and components.

mod arc_pass;
mod components;
mod paths;
pub(crate) mod scouts;

pub use arc_pass::ArcPass;
pub use components::{FindLowest, FindRoots, JoinTrees, NumberComponents, PlantForest};
pub use paths::TracePaths;
pub use scouts::{Answer, Cursors, Scouts, SendScouts};
