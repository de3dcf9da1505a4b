//! Makes binary arithmetic come out as it does on paper, so that 0.1 + 0.2 is 0.3.

/// The powers of ten that a float holds exactly.
const POWERS_OF_TEN: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
    1e21, 1e22,
];

/// A decimal of up to 14 digits is below this, once its point is taken out.
const DIGITS_LIMIT: f64 = 1e14;

/// The short decimal that `result` is within a rounding error of, or else `result` itself. So a third is left alone.
///
/// `magnitude` is the size of the largest number that went into it, which sets how large that error can be.
#[inline]
fn snap_to_decimal(result: f64, magnitude: f64) -> f64 {
    if result == (result as i64) as f64 {
        return result;
    }
    let powers_that_fit = POWERS_OF_TEN.partition_point(|power| magnitude * power < DIGITS_LIMIT);
    let Some(scale) = POWERS_OF_TEN[..powers_that_fit].last() else { return result };
    let decimal = (result * scale).round() / scale;
    if (decimal - result).abs() <= 2.0 * f64::EPSILON * magnitude { decimal + 0.0 } else { result }
}

pub fn decimal_sum(left: f64, right: f64) -> f64 {
    let sum = left + right;
    snap_to_decimal(sum, sum.abs().max(left.abs()).max(right.abs()))
}

/// For a product, a quotient or a power, whose error is in proportion to the result.
pub fn decimal_result(result: f64) -> f64 {
    snap_to_decimal(result, result.abs())
}

pub fn decimal_remainder(left: f64, right: f64) -> f64 {
    let remainder = snap_to_decimal(left % right, left.abs());
    // In binary, 0.3 is a little under three times 0.1.
    if remainder.abs() == right.abs() { 0.0 } else { remainder }
}
