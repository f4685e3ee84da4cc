//! The parents on a grid with diagonal moves.

use crate::search::Labels;
use crate::{Avoiding, Occupancy};

/// Gives each reached cell the parent that differs from it in the fewest coordinates, and the lowest
/// of those. It has the same nearest source, if those are present.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StraightenParents {
    pub grid: Avoiding<Occupancy>,
    pub labels: Labels,
}
