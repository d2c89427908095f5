//! A filter that is stretched as far as an axis shrinks, as a table of each element's taps.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;
use trilerp_compiler::FilterCurve;

use super::line::{IndexRange, Line, around, length};
use super::warp::Settings;
use crate::{Error, Filter, Result};

/// A table takes the host longer to make than a GPU takes to use, so some recent ones are kept, unless they are large.
const KEPT_TABLES: usize = 8;
const MOST_KEPT_ENTRIES: usize = 1 << 17;

/// Element `i` of an axis is centred on `offset + i * factor`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shrink {
    factor: f64,
    offset: f64,
    /// With none, a texel weighs as much as the element covers of it.
    filter: Option<Filter>,
    /// Whether each element's weights are divided by their sum.
    is_mean: bool,
}

impl Shrink {
    /// A spline gives way to Catmull-Rom, as Pillow's bicubic is: it also passes through the data, and is short.
    pub fn new(factor: f64, offset: f64, settings: &Settings) -> Self {
        let filter = settings.spline.map_or(settings.sampler.state().filter, |_| Filter::CatmullRom);
        Self { factor, offset, filter: (!settings.shrinks_by_area).then_some(filter), is_mean: true }
    }

    /// The adjoint of sampling a control grid along one axis. See displacements.wgsl.
    pub fn onto_control_points(spacing: f64) -> Self {
        Self { factor: spacing, offset: -spacing, filter: Some(Filter::BSpline), is_mean: false }
    }

    fn reach(self) -> f64 {
        self.filter.map_or(self.factor + 1.0, |filter| self.factor * filter.width() as f64) / 2.0
    }

    fn centre(self, element: usize) -> f64 {
        self.offset + element as f64 * self.factor
    }

    pub fn taps(self, elements: &Range<usize>) -> IndexRange {
        around([self.centre(elements.start) - self.reach(), self.centre(elements.end - 1) + self.reach()], 0)
    }
}

/// The taps of some elements, tap by tap: the same tap of neighbouring elements lies side by side.
pub(super) struct TapTable {
    pub width: usize,
    /// In the part of the source. After the last tap comes the texel at the element's centre.
    pub indices: Vec<u32>,
    pub weights: Vec<f64>,
}

/// All that decides a [`TapTable`].
#[derive(Clone, PartialEq)]
pub(super) struct TableKey {
    pub shrink: Shrink,
    pub elements: Range<usize>,
    pub line: Line,
    /// The indices on the line that the source holds.
    pub part: IndexRange,
}

impl TableKey {
    pub fn table(self) -> Result<Arc<TapTable>> {
        static RECENT: Mutex<VecDeque<(TableKey, Arc<TapTable>)>> = Mutex::new(VecDeque::new());
        if let Some((_, table)) = RECENT.lock().iter().find(|(key, _)| *key == self) {
            return Ok(table.clone());
        }
        let table = Arc::new(self.compute()?);
        if table.weights.len() <= MOST_KEPT_ENTRIES {
            let mut recent = RECENT.lock();
            recent.push_front((self, table.clone()));
            recent.truncate(KEPT_TABLES);
        }
        Ok(table)
    }

    fn compute(&self) -> Result<TapTable> {
        let Self { shrink, line, .. } = *self;
        let count = self.elements.len();
        let width = (2.0 * shrink.reach()).ceil() as usize;
        let entries = u32::try_from(width.saturating_add(1).saturating_mul(count))
            .map_err(|_| Error::unsupported("the axis is too long to shrink"))?
            as usize;
        let mut table = TapTable { width, indices: vec![0; entries], weights: vec![0.0; entries] };
        let part = Line { side: length(&self.part), ..line };
        let index_of = |tap: i64| part.texel_at(tap - self.part.start).unwrap_or(0) as u32;
        let mut curve = shrink.filter.map(FilterCurve::of).transpose()?.map(|curve| curve.evaluator());
        let mut share_at = |distance: f64| match &mut curve {
            Some(curve) => curve(distance / shrink.factor),
            None => (shrink.reach() - distance.abs()).clamp(0.0, 1.0),
        };
        for (element, centre) in self.elements.clone().map(|element| shrink.centre(element)).enumerate() {
            let first = (centre - shrink.reach()).floor() as i64 + 1;
            // Taps past an edge are left out, as in Pillow, unless the axis repeats.
            let taps = (first..first + width as i64)
                .enumerate()
                .filter(|(_, tap)| line.is_periodic() || line.whole().contains(tap));
            let shares = Vec::from_iter(taps.clone().map(|(_, tap)| share_at(tap as f64 - centre)));
            let sum: f64 = if shrink.is_mean { shares.iter().sum() } else { 1.0 };
            for ((number, tap), share) in taps.zip(shares) {
                table.indices[number * count + element] = index_of(tap);
                table.weights[number * count + element] = share / sum;
            }
            table.indices[width * count + element] = index_of(centre.round() as i64);
        }
        Ok(table)
    }
}
