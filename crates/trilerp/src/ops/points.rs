//! What a warp's kernels are told of its points: the matrix, and the rules for edges and ties.

use std::array;
use std::ops::Range;

use bytemuck::bytes_of;
use trilerp_compiler::SampleFlags;

use super::DataType;
use super::elementwise::MAX_COLUMNS;
use super::fixed::FixedMatrix;
use super::job::Job;
use super::map::Matrix;
use super::warp::Domain;
use crate::{Address, LaunchBuilder};

/// No point that cells.wgsl splits lies this far off, so a longer side need not be told apart.
const LONGEST_SIDE: usize = 1 << 29;

/// A kernel's array with an entry for each column, padded with zeros.
pub(super) fn for_each_column<T: Default>(entry: impl Fn(usize) -> Option<T>) -> [T; MAX_COLUMNS] {
    array::from_fn(|column| entry(column).unwrap_or_default())
}

impl Job {
    pub(super) fn for_each_axis<T: Default>(&self, value: impl Fn(usize) -> T) -> [T; 3] {
        array::from_fn(|axis| if axis < self.resampled { value(axis) } else { T::default() })
    }

    /// `Frame`, in careful.wgsl.
    fn frame(&self) -> [[f64; 3]; 5] {
        let side = |axis: usize| self.lines[axis].side as f64;
        let ends = |axis: usize| match self.settings.domain {
            Domain::Edges => [-0.5, (side(axis) - 0.5).next_down()],
            Domain::Centres | Domain::WrappedCentres => [0.0, side(axis) - 1.0],
            _ => [f64::NEG_INFINITY, f64::INFINITY],
        };
        [
            self.for_each_axis(|axis| ends(axis)[0]),
            self.for_each_axis(|axis| ends(axis)[1]),
            self.for_each_axis(side),
            self.for_each_axis(|axis| self.starts[axis] as f64),
            self.settings.edge_tolerance,
        ]
    }

    /// `Limits`, in cells.wgsl.
    fn limits(&self) -> [[i32; 3]; 4] {
        let last = |axis: usize| self.lines[axis].side.min(LONGEST_SIDE) as i32 - 1;
        let margin = i32::from(self.settings.domain == Domain::Edges);
        [
            self.for_each_axis(last),
            self.for_each_axis(|axis| self.starts[axis] as i32),
            [-margin; 3],
            self.for_each_axis(|axis| 2 * last(axis) + margin),
        ]
    }

    /// Sets the overrides and uniforms of cells.wgsl and careful.wgsl.
    pub(super) fn set_cell_rules(&self, launch: LaunchBuilder, result: DataType) -> LaunchBuilder {
        let settings = &self.settings;
        let is_continuous = settings.blends() && !settings.is_bounded();
        let address = self.lines[0].address;
        let derivative = SampleFlags::derivative(settings.derivative);
        let mirrors_ties = settings.is_scipy
            && settings.is_nearest()
            && matches!(address, Address::MirrorRepeat | Address::Mirror101);
        launch
            .set("AXES", self.resampled)
            .set("IS_NEAREST", settings.is_nearest())
            .set("FILLS", settings.domain != Domain::Everything)
            .set("IS_BOUNDED", settings.is_bounded())
            .set("SNAPS", settings.edge_tolerance != [0.0; 3])
            .set("WRAPS", settings.domain == Domain::WrappedCentres)
            .set("MIRRORS_TIES", mirrors_ties)
            .set("MIRROR_REPEATS_EDGE", mirrors_ties && address == Address::MirrorRepeat)
            .set("ENDS_EARLY", self.ends_early())
            .set("IGNORES_TIES", is_continuous && self.has_narrow_integers(result))
            .set("IS_PART", self.starts[..self.resampled].iter().any(|&start| start != 0))
            .set("DERIVATIVE", derivative.bits() >> SampleFlags::DERIVATIVE.bits().trailing_zeros())
            .set("frame", self.frame())
            .set("limits", self.limits())
    }

    /// Sets those of columns.wgsl and fixed.wgsl.
    pub(super) fn set_columns(
        &self,
        launch: LaunchBuilder,
        tile: &[Range<usize>],
        column_axes: usize,
        is_projective: bool,
    ) -> LaunchBuilder {
        let starts = for_each_column(|column| Some(tile.get(column)?.start));
        launch
            .set("COLUMNS", tile.len())
            .set("COLUMN_AXES", column_axes)
            .set("IS_PROJECTIVE", is_projective)
            .set("tile_start", starts)
            .set("fixed_start", starts.map(|start| start as u32))
    }

    /// The same, and those of matrix.wgsl.
    pub(super) fn set_matrix(
        &self,
        launch: LaunchBuilder,
        matrix: &Matrix,
        tile: &[Range<usize>],
        column_axes: usize,
    ) -> LaunchBuilder {
        let MatrixForm { is_projective, weighed_rows, adds_before, .. } = matrix.form();
        let MatrixUniforms { offsets, weights, before, fixed } = matrix.uniforms(&self.whole_sides);
        self.set_columns(launch, tile, column_axes, is_projective)
            .set("WEIGHED_ROWS", weighed_rows)
            .set("ADDS_BEFORE", adds_before)
            .set_bytes("offsets", &offsets)
            .set_bytes("weights_of_columns", &weights)
            .set_bytes("before", &before)
            .set_bytes("fixed_matrix", &fixed)
    }
}

/// What a kernel over matrix.wgsl is compiled for.
#[derive(PartialEq)]
pub(super) struct MatrixForm {
    is_projective: bool,
    weighed_rows: u32,
    adds_before: bool,
    /// Whether neighbours' points lie about as close as under a rotation, so that a block's taps fit a tile.
    pub is_compact: bool,
}

/// Its uniforms.
#[doc(hidden)]
pub struct MatrixUniforms {
    offsets: [f64; 4],
    weights: [[f64; 4]; MAX_COLUMNS],
    before: [f64; MAX_COLUMNS],
    fixed: FixedMatrix,
}

impl MatrixUniforms {
    /// Each by its name, which no other kernel of a warp has.
    pub fn bytes(&self) -> [(&str, &[u8]); 4] {
        [
            ("offsets", bytes_of(&self.offsets)),
            ("weights_of_columns", bytes_of(&self.weights)),
            ("before", bytes_of(&self.before)),
            ("fixed_matrix", bytes_of(&self.fixed)),
        ]
    }
}

impl Matrix {
    fn four_rows(&self) -> [Option<&(Vec<f64>, f64)>; 4] {
        [self.rows.first(), self.rows.get(1), self.rows.get(2), self.divisor.as_ref()]
    }

    fn weights_of(&self, column: usize) -> [f64; 4] {
        self.four_rows().map(|row| row.map_or(0.0, |(weights, _)| weights[column]))
    }

    pub(super) fn form(&self) -> MatrixForm {
        let is_projective = self.divisor.is_some();
        // Adding a zero can change the sign of a zero, which only a division shows.
        let counts = |weight: f64| weight != 0.0 || is_projective;
        let entries = (0..self.before.len()).flat_map(|column| self.weights_of(column)).enumerate();
        MatrixForm {
            is_projective,
            is_compact: self
                .rows
                .iter()
                .all(|(weights, _)| weights.iter().map(|weight| weight.abs()).sum::<f64>() < 1.9),
            weighed_rows: entries.map(|(bit, weight)| u32::from(counts(weight)) << bit).sum(),
            adds_before: self.before.iter().any(|&before| before != 0.0),
        }
    }

    /// For a whole destination with these sides.
    pub(super) fn uniforms(&self, sides: &[usize]) -> MatrixUniforms {
        MatrixUniforms {
            offsets: self.four_rows().map(|row| row.map_or(0.0, |&(_, offset)| offset)),
            weights: for_each_column(|column| (column < self.before.len()).then(|| self.weights_of(column))),
            before: for_each_column(|column| self.before.get(column).copied()),
            fixed: self.in_fixed_point(sides),
        }
    }
}
