//! Unrolls loops over four or eight items.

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

/// As `unroll4!`, for `0..8`.
macro_rules! unroll8 {
    ($index:ident => $body:expr) => {{
        unroll4!(low => { let $index = low; $body });
        unroll4!(high => { let $index = 4 + high; $body });
    }};
}
