//! The conventions of PyTorch's `grid_sample`. See grid.wgsl.

use super::job::Job;
use super::warp::Domain;
use super::{DataType, Warp};
use crate::{Address, Filter, LaunchBuilder};

/// What the values of a sampling grid count.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GridUnits {
    /// -1 and 1 are the centres of the outer texels.
    Centres,
    /// -1 and 1 are their outer edges.
    Edges,
    /// They are index coordinates.
    Texels,
}

/// What happens to a point outside. The numbers are those of grid.wgsl.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Padding {
    Keeps,
    Clips,
    Reflects,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct GridRule {
    units: GridUnits,
    padding: Padding,
    /// How far outside the outer centres the mirrors stand.
    mirror_margin: f64,
}

impl Warp {
    /// Reads its field, and pads, as `grid_sample` does. The sampler's first address mode is the padding.
    #[doc(hidden)]
    pub fn like_torch(mut self, units: GridUnits, prefilter: bool) -> Self {
        let settings = &mut self.settings;
        let address = settings.sampler.state().address[0];
        // Up to linear, PyTorch pads the point and not each tap. That shows in ties, and in gradients at the edge.
        let padding = match address {
            _ if !matches!(settings.filter(), Filter::Nearest | Filter::Linear) => Padding::Keeps,
            Address::Clamp => Padding::Clips,
            Address::MirrorRepeat | Address::Mirror101 => Padding::Reflects,
            _ => Padding::Keeps,
        };
        if padding == Padding::Reflects {
            settings.sampler = settings.sampler.address(Address::Clamp);
        }
        let mirror_margin = if address == Address::MirrorRepeat { 0.5 } else { 0.0 };
        settings.grid = Some(GridRule { units, padding, mirror_margin });
        settings.prefilter = prefilter;
        settings.domain = Domain::Everything;
        settings.is_scipy = true;
        self
    }
}

impl Job {
    /// The texels for each unit of a field's values, along an axis.
    pub(super) fn field_scale(&self, axis: usize) -> f64 {
        let side = self.lines[axis].side as f64;
        match self.settings.grid.map(|rule| rule.units) {
            Some(GridUnits::Centres) => (side - 1.0) / 2.0,
            Some(GridUnits::Edges) => side / 2.0,
            _ => 1.0,
        }
    }

    /// Sets the overrides and the uniform of grid.wgsl, for a field of this type.
    pub(super) fn set_grid(&self, launch: LaunchBuilder, field: DataType) -> LaunchBuilder {
        let Some(rule) = self.settings.grid else { return launch.set("units", [[0.0; 3]; 6]) };
        let last = |axis: usize| self.lines[axis].side as f64 - 1.0;
        // An axis of one texel may have no span, and is then clipped to that texel anyway.
        let span = |axis: usize| (last(axis) + 2.0 * rule.mirror_margin).max(1.0);
        let units = [
            [f64::from(rule.units != GridUnits::Texels); 3],
            self.for_each_axis(|axis| self.field_scale(axis)),
            [if rule.units == GridUnits::Edges { -0.5 } else { 0.0 }; 3],
            self.for_each_axis(last),
            [-rule.mirror_margin; 3],
            self.for_each_axis(span),
        ];
        launch
            .set("IS_GRID", true)
            .set("PADDING", rule.padding as u32)
            .set("IS_NARROW_GRID", !field.needs_f64())
            .set("units", units)
    }
}
