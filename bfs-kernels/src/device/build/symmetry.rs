//! Checks that every arc has its reverse, in a graph whose offsets and targets are valid.

use crate::abi::build::SumAsymmetry;

impl SumAsymmetry {
    #[inline(always)]
    pub(crate) unsafe fn run(&self) {
        let mut sum = 0u64;
        self.arcs.for_each(|arc| {
            let (forward, back) = (arc.packed(), arc.packed().rotate_left(32));
            sum = sum
                .wrapping_add(self.hash(forward))
                .wrapping_sub(self.hash(back));
        });
        if sum != 0 {
            self.sum.fetch_add(0u32, sum);
        }
    }

    #[inline(always)]
    fn hash(&self, arc: u64) -> u64 {
        let mut hash = arc ^ self.salt;
        unroll4!(_round => hash = (hash ^ hash >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        hash
    }
}
