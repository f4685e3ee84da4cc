//! Numbers of paths, which outgrow a double on a square grid of side 516.

/// `digits` times 2^(256 × `scale`). No graph has enough paths to overflow it.
#[derive(Clone, Copy, Debug)]
pub struct PathCount {
    pub digits: f64,
    pub scale: i32,
}

/// 2^(256 × `scale`) for a `scale` of at most 1, or 0 where a double is too coarse for that.
#[inline(always)]
fn power(scale: i32) -> f64 {
    let exponent = (1023 + 256 * scale.max(-4)).max(0);
    f64::from_bits((exponent as u64) << 52)
}

impl PathCount {
    /// Its scale is below any other, so that adding it loses nothing.
    pub const ZERO: Self = Self {
        digits: 0.0,
        scale: -(1 << 29),
    };
    pub const ONE: Self = Self {
        digits: 1.0,
        scale: 0,
    };

    /// Its digits at a `scale` that is at least its own.
    #[inline(always)]
    fn at(self, scale: i32) -> f64 {
        self.digits * power(self.scale - scale)
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        let scale = self.scale.max(other.scale);
        let digits = self.at(scale) + other.at(scale);
        Self { digits, scale }
    }

    #[inline(always)]
    pub fn sum([a, b, c, d]: [Self; 4]) -> Self {
        let scale = a.scale.max(b.scale).max(c.scale.max(d.scale));
        let digits = (a.at(scale) + b.at(scale)) + (c.at(scale) + d.at(scale));
        Self { digits, scale }
    }

    /// A vertex's finished sum, with digits from 1 to 2^256, so that no child has a lower scale.
    #[inline(always)]
    pub fn carried(self) -> Self {
        let carry = (self.digits >= power(1)) as i32;
        Self {
            digits: self.digits * power(-carry),
            scale: self.scale + carry,
        }
    }

    /// What the backward sweep leaves at a vertex with this count, which so many `pairs` pass or end at.
    #[inline(always)]
    pub fn per_path(self, pairs: f64) -> Self {
        Self {
            digits: pairs / self.digits,
            scale: -self.scale,
        }
    }

    /// This count times what one or more of its children hold.
    #[inline(always)]
    pub fn times(self, children: Self) -> f64 {
        self.digits * children.digits * power(self.scale + children.scale)
    }
}
