//! Tells when a warp's recorded launches serve for another matrix, once its numbers are put in their arguments.

use super::elementwise::MAX_COLUMNS;
use super::line::IndexRange;
use super::map::Kind;
use super::points::{MatrixForm, MatrixUniforms};
use super::warp::Settings;
use super::warp_plan::WarpPlan;
use super::{DataType, Map, Warp};

/// A warp but for its map, with the shapes and types of its arrays.
#[doc(hidden)]
pub struct WarpCall {
    pub(super) settings: Settings,
    pub(super) source: (Vec<usize>, DataType),
    pub(super) destination: (Vec<usize>, DataType),
}

/// All that the launches of a [`WarpCall`] take from a matrix, beside [`MatrixUniforms`].
#[doc(hidden)]
#[derive(PartialEq)]
pub struct Pattern {
    source_order: Vec<usize>,
    destination_order: Vec<usize>,
    resampled: usize,
    is_nearest: bool,
    edge_tolerance: [f64; 3],
    form: MatrixForm,
    /// What the prefilter reads and writes.
    ranges: Option<[Vec<IndexRange>; 2]>,
}

impl WarpCall {
    /// `None` unless the map is a matrix that suits the arrays. There are no uniforms if it only copies.
    pub fn with_map(&self, map: Map) -> Option<(Pattern, Option<MatrixUniforms>)> {
        let _float_mode = crate::DefaultFloatMode::enter();
        let Self { settings, source: (source, from), destination: (destination, to) } = self;
        if !matches!(&map.0, Kind::Matrix(matrix) if matrix.before.len() <= MAX_COLUMNS) {
            return None;
        }
        let plan = WarpPlan::new(&Warp { map, settings: *settings }, source, *from, destination, *to).ok()?;
        let Kind::Matrix(matrix) = &plan.map else { return None };
        let ranges = plan.settings.prefilter_order().map(|order| {
            let whole = Vec::from_iter(plan.destination_order.iter().map(|&axis| 0..destination[axis]));
            let bounds = plan.bounds(&whole);
            [plan.source_ranges(&whole, &bounds), plan.coefficient_ranges(order, &bounds)]
        });
        let uniforms = (plan.resampled > 0).then(|| matrix.uniforms(&plan.whole_sides));
        let pattern = Pattern {
            form: matrix.form(),
            resampled: plan.resampled,
            is_nearest: plan.settings.is_nearest(),
            edge_tolerance: plan.settings.edge_tolerance,
            source_order: plan.source_order,
            destination_order: plan.destination_order,
            ranges,
        };
        Some((pattern, uniforms))
    }
}
