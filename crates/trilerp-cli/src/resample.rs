//! What `warp` and `sample` share: the sampler's words, and running a warp on a file's numbers.

use std::str::FromStr;

use anyhow::Result;
use trilerp::ops::{self, Tiles, Warp};
use trilerp::{Address, Buffer, Needs, Sampler, Scope};

use crate::console;
use crate::device_choice::DeviceChoice;
use crate::files::{Grid, Stored};
use crate::flags::{DeviceFlag, ExplainFlag};
use crate::warp::Route;

const PROGRESS_STEPS: u64 = 1000;

/// A sampler, and whether its words chose the address mode or left it at the default.
#[derive(Clone, Copy)]
pub struct SamplerWords {
    /// What they say, with `bspline` for `cubic` and `linear` for `area`.
    pub sampler: Sampler,
    /// Whether they have an address mode.
    pub names_address: bool,
    /// Whether they have a filter.
    pub names_filter: bool,
    /// Whether its B-spline has a prefilter.
    pub is_cubic: bool,
    /// Whether what shrinks is a mean over areas.
    pub is_area: bool,
}

impl FromStr for SamplerWords {
    type Err = trilerp::Error;

    fn from_str(text: &str) -> trilerp::Result<Self> {
        let text = text.to_lowercase();
        let names =
            |name: &dyn ToString| text.split([',', ':', '=']).any(|word| word.trim() == name.to_string());
        let words = Vec::from_iter(text.split(',').map(|word| match word.trim() {
            "cubic" => "bspline",
            "area" => "linear",
            _ => word,
        }));
        let (is_cubic, is_area) = (names(&"cubic"), names(&"area"));
        let in_own_words = |error: trilerp::Error| match is_cubic {
            true => trilerp::Error::invalid(error.to_string().replacen("`bspline`", "`cubic`", 1)),
            false => {
                trilerp::Error::invalid(error.to_string().replace("Filters: ", "Filters: cubic, area, "))
            }
        };
        Ok(Self {
            sampler: words.join(",").parse().map_err(in_own_words)?,
            names_address: Address::ALL.iter().any(|mode| names(mode)),
            is_area,
            names_filter: is_cubic || is_area || trilerp::Filter::ALL.iter().any(|filter| names(filter)),
            is_cubic,
        })
    }
}

impl SamplerWords {
    /// A warp that interpolates as they say.
    pub fn warp(&self, map: ops::Map) -> Warp {
        let warp = Warp::new(map).sampler(self.sampler);
        let warp = if self.is_area { warp.area() } else { warp };
        if self.is_cubic { warp.spline(3) } else { warp }
    }
}

/// The axes of a layout as a warp takes them: space with x first, channels, and then the series.
/// The channels are one past the last axis if they have none.
pub fn warp_order(grid: &Grid) -> Vec<usize> {
    let end = grid.series + grid.size.len();
    (grid.series..end).rev().chain([end]).chain((0..grid.series).rev()).collect()
}

impl Stored {
    /// Its axes in `order`, of which one past the last is a new one of length 1.
    pub fn shape_in(&self, order: &[usize]) -> Vec<usize> {
        order.iter().map(|&axis| self.array.layout.shape.get(axis).copied().unwrap_or(1)).collect()
    }

    fn over(&self, bytes: &Buffer<u8>, order: &[usize]) -> trilerp::Result<ops::Array> {
        let strides = Vec::from_iter(order.iter().map(|&axis| self.strides.get(axis).copied().unwrap_or(0)));
        ops::Array::strided(bytes, self.array.layout.ty, &self.shape_in(order), &strides, self.offset)
    }

    fn lend<'data>(&'data self, scope: &Scope<'data>, order: &[usize]) -> trilerp::Result<ops::Array> {
        self.over(&scope.borrow(&self.array.bytes)?, order)
    }
}

/// A file's numbers, and the order in which a warp takes their axes.
pub type Operand<'a> = (&'a Stored, &'a [usize]);

/// A blend in `f64` runs on a GPU that has none, but more slowly than on the CPU. Tiles keep the buffers small.
pub fn warp_needs(types: [ops::DataType; 2]) -> Needs {
    Needs { f64: types.into_iter().any(ops::DataType::needs_f64), ..Needs::default() }
}

/// Runs warps on the devices that suit them.
pub struct Runner<'a> {
    devices: DeviceChoice<'a>,
    explain: &'a ExplainFlag,
    pub tile_bytes: Option<usize>,
    /// How many jobs like the next one there are, which share a GPU's start.
    pub jobs: usize,
}

impl<'a> Runner<'a> {
    pub fn new(flag: &'a DeviceFlag, explain: &'a ExplainFlag) -> Self {
        Self { devices: DeviceChoice::new(flag), explain, tile_bytes: None, jobs: 1 }
    }

    /// `plan` makes the warp, from the route's map.
    pub fn run(
        &mut self,
        (source, source_order): Operand,
        field: Option<Operand>,
        (result, result_order): (&mut Stored, &[usize]),
        route: &Route,
        plan: impl Fn(ops::Map) -> Warp,
    ) -> Result<()> {
        let planner = self.devices.open("interp")?;
        let work = planner.scope(|scope| {
            let warp =
                plan(route.map(scope, field.map(|(field, order)| field.lend(scope, order)).transpose()?)?);
            warp.work(&source.shape_in(source_order), &result.shape_in(result_order))
        })?;
        let bytes = source.array.bytes.len()
            + result.array.bytes.len()
            + field.map_or(0, |(field, _)| field.array.bytes.len());
        let work = work.saturating_mul(self.jobs as u32);
        let mut written = std::mem::take(&mut result.array.bytes);
        let needs = warp_needs([source.array.layout.ty, result.array.layout.ty]);
        self.devices.run_sized(needs, work, bytes.saturating_mul(self.jobs), |device| {
            let host = if device.shares_host_memory() { device } else { &planner };
            let tiles = self.tile_bytes.into_iter().fold(Tiles::new(device), Tiles::memory);
            let mut bar = None;
            let explanations = host.scope(|scope| {
                let warp = plan(
                    route.map(scope, field.map(|(field, order)| field.lend(scope, order)).transpose()?)?,
                );
                let destination = result.over(&scope.borrow_mut(&mut written)?, result_order)?;
                tiles.run(&warp, &source.lend(scope, source_order)?, &destination, |done| {
                    if done < 1.0 {
                        let bar = bar.get_or_insert_with(|| console::progress("resampling", PROGRESS_STEPS));
                        bar.set_position((done * PROGRESS_STEPS as f64) as u64);
                    }
                    Ok(())
                })
            })?;
            drop(bar);
            self.explain.report(device, &explanations);
            Ok(())
        })?;
        result.array.bytes = written;
        Ok(())
    }
}
