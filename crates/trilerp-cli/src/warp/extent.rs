//! The size and the place of an output that must hold something.

use anyhow::{Context, Result, ensure};
use trilerp::Size;
use trilerp::ops::Affine;

use crate::files::Spacing;
use crate::values::Lengths;

/// As many as a texture has along a side.
const MAX_SIDE: f64 = ((1u32 << 31) - 256) as f64;

fn size_of(sides: impl Iterator<Item = f64>) -> Result<Size> {
    let sides = Vec::from_iter(sides.map(|side| side.round().max(1.0)));
    ensure!(
        sides.iter().all(|&side| side <= MAX_SIDE),
        "the output would have the sides {sides:?}, past the limit of 2³¹ - 256"
    );
    Ok(Size::from_slice(&Vec::from_iter(sides.iter().map(|&side| side as usize)))?)
}

/// A grid of the `wanted` voxels about the same centre, as near the same extent as they come, and its map to the old one.
pub fn respaced(size: Size, spacing: Option<Spacing>, wanted: &Lengths) -> Result<(Size, Affine)> {
    let spacing = spacing.context("it states no size of a voxel, which --spacing needs: use --resize")?;
    ensure!(
        [1, size.len()].contains(&wanted.numbers.len()),
        "--spacing has {} sides, not 1 or {}",
        wanted.numbers.len(),
        size.len()
    );
    ensure!(
        wanted.unit.is_none() || spacing.unit.is_some(),
        "the size of its voxel has no unit, so --spacing can have none"
    );
    let sides = wanted.unit.map_or(spacing.shown(), |unit| spacing.in_unit(unit)).sides;
    let steps =
        Vec::from_iter(wanted.numbers.iter().cycle().zip(&sides[..size.len()]).map(|(new, old)| new / old));
    let new = size_of(size.iter().zip(&steps).map(|(&side, step)| side as f64 / step))?;
    let shift = |axis: usize| (size[axis] as f64 - 1.0 - steps[axis] * (new[axis] as f64 - 1.0)) / 2.0;
    Ok((new, Affine::scaling(&steps, &Vec::from_iter((0..size.len()).map(shift)))?))
}

/// A matrix of `axes + 1` rows and columns, from the output to the input.
pub struct Homogeneous(Vec<Vec<f64>>);

impl Homogeneous {
    pub fn new(axes: usize, numbers: &[f64]) -> Self {
        let last = Vec::from_iter((0..=axes).map(|column| f64::from(column == axes)));
        Self(numbers.chunks(axes + 1).map(Vec::from).chain([last]).take(axes + 1).collect())
    }

    /// The output's homogeneous point that it takes to `point`, by Gauss and Jordan's elimination.
    fn solve(&self, point: &[f64]) -> Vec<f64> {
        let mut rows =
            Vec::from_iter(self.0.iter().zip(point).map(|(row, &wanted)| [row, &[wanted][..]].concat()));
        for column in 0..rows.len() {
            rows[column..].sort_by(|one, other| other[column].abs().total_cmp(&one[column].abs()));
            let pivot = Vec::from_iter(rows[column].iter().map(|entry| entry / rows[column][column]));
            for row in &mut rows {
                let factor = row[column];
                row.iter_mut().zip(&pivot).for_each(|(entry, pivot)| *entry -= factor * pivot);
            }
            rows[column] = pivot;
        }
        rows.iter().map(|row| row[point.len()]).collect()
    }

    /// The least and the greatest coordinate, along each of the output's axes, of the input's outer edges.
    pub fn bounds(&self, input: Size) -> Result<Vec<[f64; 2]>> {
        let axes = input.len();
        let corner = |bits: usize| {
            let edges =
                input.iter().enumerate().map(|(axis, &side)| (side * (bits >> axis & 1)) as f64 - 0.5);
            self.solve(&Vec::from_iter(edges.chain([1.0])))
        };
        let corners = Vec::from_iter((0..1 << axes).map(corner));
        ensure!(
            corners.iter().all(
                |point| point[axes] * corners[0][axes] > 0.0 && point.iter().all(|part| part.is_finite())
            ),
            "no output can hold all of it: the matrix has no inverse, or takes part of it past the horizon"
        );
        let span = |axis: usize| {
            let coordinates = corners.iter().map(|point| point[axis] / point[axes]);
            coordinates
                .fold([f64::INFINITY, f64::NEG_INFINITY], |[least, most], at| [least.min(at), most.max(at)])
        };
        Ok((0..axes).map(span).collect())
    }

    /// The size that holds the input, and where in the matrix's own coordinates its first texel lies.
    pub fn expanded(&self, input: Size) -> Result<(Size, Vec<f64>)> {
        let bounds = self.bounds(input)?;
        let size = size_of(bounds.iter().map(|[least, most]| most - least))?;
        Ok((
            size,
            bounds
                .iter()
                .zip(size.iter())
                .map(|([least, most], &side)| (least + most - (side as f64 - 1.0)) / 2.0)
                .collect(),
        ))
    }

    /// Its numbers, for an output whose first texel lies at `origin`.
    pub fn starting_at(&self, origin: &[f64]) -> Vec<f64> {
        let moved = |row: &Vec<f64>| {
            let (weights, offset) = row.split_at(origin.len());
            [weights, &[offset[0] + weights.iter().zip(origin).map(|(weight, at)| weight * at).sum::<f64>()]]
                .concat()
        };
        self.0.iter().flat_map(moved).collect()
    }
}

/// The window of whole texels that a picture reaches, as its size and its first texel. It stays within any `limits`.
pub fn window(map: &Affine, input: Size, limits: Option<[[f64; 2]; 2]>) -> Result<(Size, [f64; 2])> {
    const ROUNDING: f64 = 1e-9;
    let numbers = map.rows()[..2].iter().flat_map(|&[x, y, _, offset]| [x, y, offset]).collect::<Vec<_>>();
    let bounds = Homogeneous::new(2, &numbers).bounds(input)?;
    let [x, y] = [0, 1].map(|axis| {
        let ends = [(bounds[axis][0] + 0.5 + ROUNDING).floor(), (bounds[axis][1] + 0.5 - ROUNDING).ceil()];
        limits.map_or(ends, |limits| ends.map(|end| end.clamp(limits[axis][0], limits[axis][1])))
    });
    Ok((size_of([x[1] - x[0], y[1] - y[0]].into_iter())?, [x[0], y[0]]))
}
