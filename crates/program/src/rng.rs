//! Chance that asking cannot use up.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// A key from which any number of separate draws are made. A draw depends on the key and on what
/// it is for, and on no other draw, so the order in which rules are looked at changes nothing.
#[derive(Clone, Copy, Default)]
pub struct RngKey(pub u64);

impl RngKey {
    /// The key for one purpose.
    pub fn of(self, purpose: u64) -> Self {
        Self(Pcg32::seed_from_u64(self.0 ^ purpose).next_u64())
    }

    /// A fresh key each time, for a run of draws.
    pub fn advance(&mut self) -> Self {
        *self = self.of(0x5851_f42d_4c95_7f2d);
        *self
    }

    /// From 0 up to but not including 1.
    pub fn fraction(self) -> f64 {
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn below(self, count: usize) -> usize {
        ((u128::from(self.0) * count as u128) >> 64) as usize
    }

    /// A position, drawn by chances that add up to 1. One with no chance is never drawn.
    pub fn among(self, chances: impl Iterator<Item = f64>) -> Option<usize> {
        let (mut left, mut drawn) = (self.fraction(), None);
        for (at, chance) in chances.enumerate().filter(|(_, chance)| *chance > 0.0) {
            (left, drawn) = (left - chance, Some(at));
            if left < 0.0 {
                break;
            }
        }
        drawn
    }

    /// Both ends included.
    pub fn between(self, low: i64, high: i64) -> i64 {
        low.wrapping_add(((u128::from(self.0) * (u128::from(high.abs_diff(low)) + 1)) >> 64) as i64)
    }
}
