//! The edges between the cells of a box that share a face, numbered axis by axis.

/// The cells and the edges. Both saturate.
pub(super) fn counts(size: [u64; 3]) -> (u64, u64) {
    let cells = size.into_iter().fold(1, u64::saturating_mul);
    let along = |extent: u64| cells - cells / extent.max(1);
    let edges = size.map(along).into_iter().fold(0, u64::saturating_add);
    (cells, edges)
}

/// The edge with a given number, for a box that is not empty.
pub(super) fn edges(size: [u64; 3]) -> impl Fn(u64) -> [u32; 2] {
    let (cells, strides) = (counts(size).0, [1, size[0], size[0] * size[1]]);
    let edge_counts = size.map(|extent| cells - cells / extent);
    move |mut index| {
        let mut axis = 0;
        while index >= edge_counts[axis] {
            index -= edge_counts[axis];
            axis += 1;
        }
        // The cells at the far end of the axis start no edge, and are passed over.
        let stride = strides[axis];
        let from = index + index / (stride * (size[axis] - 1)) * stride;
        [from as u32, (from + stride) as u32]
    }
}
