//! A matrix in fixed point, with which a warp that blends in `f32` needs no `f64`. See fixed.wgsl.
//!
//! Each number is rounded to 44 bits of fraction. So while the destination's sides sum to 2¹⁹ or less, a point is
//! within 2⁻²⁶ of the true one, and a projective map's within 2⁻¹⁸ at worst. A point that close to a whole or half
//! texel is computed again in `f64`, in SciPy's order, as is every point of a row that does not fit.

use std::array;

use super::elementwise::MAX_COLUMNS;
use super::map::Matrix;

const FRACTION_UNIT: f64 = (1u64 << 44) as f64;
const DIVISOR_UNIT: f64 = (1u64 << 61) as f64;
/// The limit of a coordinate, and of the sum of the destination's sides.
const REACH: f64 = (1 << 19) as f64;
/// How near to a tie a point is not sure, in units of 2⁻³².
const AFFINE_TOLERANCE: u32 = 1 << 7;
const PROJECTIVE_TOLERANCE: u32 = 1 << 15;

/// As fixed.wgsl lays it out: the offsets, each column's weights, and the words for ties.
pub(super) type FixedMatrix = [[u64; 4]; MAX_COLUMNS + 2];

#[derive(Clone, Copy, Default)]
struct FixedRow {
    offset: u64,
    weights: [u64; MAX_COLUMNS],
    tie_bias: u32,
    tie_mask: u32,
}

fn is_multiple(number: f64, bits: u32) -> bool {
    (number * f64::from(1u32 << bits)).fract() == 0.0
}

impl Matrix {
    /// A bound on the size of a row's sum and of each of its terms, over a destination with these sides.
    fn reach(&self, (weights, offset): &(Vec<f64>, f64), sides: &[usize]) -> f64 {
        let span = |column: usize| weights[column].abs() * (sides[column] as f64 + self.before[column].abs());
        (0..sides.len()).fold(offset.abs(), |sum, column| sum + span(column))
    }

    /// Whether neither fixed point nor `f64` rounds a row's points, so that its ties are true ones.
    fn is_exact(&self, (weights, offset): &(Vec<f64>, f64)) -> bool {
        let is_short = |(&weight, &before): (&f64, &f64)| {
            is_multiple(weight, 23) && (weight == 0.0 || is_multiple(before, 8))
        };
        self.divisor.is_none() && is_multiple(*offset, 31) && weights.iter().zip(&self.before).all(is_short)
    }

    fn fixed_rows(&self, sides: &[usize]) -> [FixedRow; 4] {
        let divisor_reach = self.divisor.as_ref().map(|divisor| self.reach(divisor, sides));
        let is_scalable = divisor_reach.is_none_or(|reach| (1e-150..1e150).contains(&reach));
        if !is_scalable || sides.iter().map(|&side| side as f64).sum::<f64>() > REACH {
            return Default::default();
        }
        // The power of two that takes the divisor's reach to between a half and 1.
        let scale = divisor_reach.map_or(1.0, |reach| libm::ldexp(1.0, -libm::frexp(reach).1));
        let tolerance = if self.divisor.is_some() { PROJECTIVE_TOLERANCE } else { AFFINE_TOLERANCE };
        let fixed_row = |row: &(Vec<f64>, f64), unit: f64| {
            let fixed = |number: f64| (number * (scale * unit)).round_ties_even() as i64 as u64;
            let (tie_bias, tie_mask) =
                if self.is_exact(row) { (1, 1) } else { (tolerance, (1 << 31) - 2 * tolerance) };
            FixedRow {
                offset: fixed(self.apply(row, |_| 0.0)),
                weights: array::from_fn(|column| row.0.get(column).map_or(0, |&weight| fixed(weight))),
                tie_bias,
                tie_mask: if self.reach(row, sides) * scale < REACH { tie_mask } else { 0 },
            }
        };
        let mut rows = array::from_fn(|row| self.rows.get(row).map(|row| fixed_row(row, FRACTION_UNIT)));
        rows[3] = self.divisor.as_ref().map(|divisor| fixed_row(divisor, DIVISOR_UNIT));
        rows.map(Option::unwrap_or_default)
    }

    /// For a whole destination with these sides.
    pub(super) fn in_fixed_point(&self, sides: &[usize]) -> FixedMatrix {
        let rows = self.fixed_rows(sides);
        let mut columns = [[0u64; 4]; MAX_COLUMNS + 2];
        columns[0] = rows.map(|row| row.offset);
        (0..MAX_COLUMNS).for_each(|column| columns[1 + column] = rows.map(|row| row.weights[column]));
        columns[MAX_COLUMNS + 1] =
            bytemuck::cast([rows.map(|row| row.tie_bias), rows.map(|row| row.tie_mask)]);
        columns
    }
}
