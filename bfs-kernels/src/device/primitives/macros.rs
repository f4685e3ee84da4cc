//! Macros that all kernels use.

/// Repeats a statement for `$index` in `0..4`, so that arrays indexed by it stay in registers.
macro_rules! unroll4 {
    ($index:ident => $body:expr) => {{
        {
            let $index: usize = 0;
            $body;
        }
        {
            let $index: usize = 1;
            $body;
        }
        {
            let $index: usize = 2;
            $body;
        }
        #[allow(unused_assignments)]
        {
            let $index: usize = 3;
            $body;
        };
    }};
}

/// Deals the `u64` indexes below `$len` out to the threads of the grid.
macro_rules! for_each_thread {
    ($index:ident in $len:expr => $body:block) => {{
        let (len, block_size) = (u64::from($len), u64::from($crate::device::arch::block_size()));
        let mut $index = u64::from($crate::device::arch::block_index()) * block_size
            + u64::from($crate::device::arch::thread_index());
        while $index < len {
            $body
            $index += u64::from($crate::device::arch::block_count()) * block_size;
        }
    }};
}

/// Deals the `u32` indexes below `$len` out to the threads of the block.
macro_rules! for_each_block_thread {
    ($index:ident in $len:expr => $body:block) => {{
        let (len, mut $index) = ($len, $crate::device::arch::thread_index());
        while $index < len {
            $body
            $index += $crate::device::arch::block_size();
        }
    }};
}
