//! Shape x format x filter x address mode x kind of coordinate x path x storage.

use std::sync::LazyLock;

use fastrand::Rng;
use trilerp::{Address, Component, Dimension, Filter, Format, Path, Precision, Reading, Sampler};

use super::covering;
use crate::probe::{self, Probe, Storage};
use crate::reference::{Image, Operation};
use crate::{Case, Checked, Context, Effort};

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    OneLevel(Dimension),
    /// 2D with mip levels, at a given level of detail.
    Mipmapped,
    /// 2D with mip levels, at the level of detail of gradients.
    Gradient,
}

const SHAPES: [Shape; 8] = [
    Shape::OneLevel(Dimension::D1),
    Shape::OneLevel(Dimension::D2),
    Shape::OneLevel(Dimension::D3),
    Shape::OneLevel(Dimension::D2Array),
    Shape::OneLevel(Dimension::Cube),
    Shape::OneLevel(Dimension::CubeArray),
    Shape::Mipmapped,
    Shape::Gradient,
];

impl Shape {
    fn name(self) -> String {
        match self {
            Self::OneLevel(dimension) => dimension.to_string(),
            Self::Mipmapped => "mipmapped".into(),
            Self::Gradient => "gradient".into(),
        }
    }

    fn dimension(self) -> Dimension {
        if let Self::OneLevel(dimension) = self { dimension } else { Dimension::D2 }
    }
}

/// The plan's own choice mixes access modes that no forced path does, so it counts as two more paths.
#[derive(Clone, Copy, PartialEq)]
enum Route {
    Forced(Path),
    Planned(Precision),
}

const ROUTES: [Route; 5] = [
    Route::Forced(Path::Hardware),
    Route::Forced(Path::Assisted),
    Route::Forced(Path::Software),
    Route::Planned(Precision::Exact),
    Route::Planned(Precision::Fast),
];

static FORMATS: LazyLock<Vec<Format>> = LazyLock::new(|| probe::float_formats().collect());
static STORAGES: LazyLock<Vec<Storage>> = LazyLock::new(|| [&Storage::ALL[..], &[Storage::Layer]].concat());
static PAIRS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    covering::all_pairs(Row::counts(), |row| Row::new(row).is_possible()).into_iter().map(Row::new).collect()
});

/// The pairs where a format counts as two settings: its family, and its place in that.
static QUICK_PAIRS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let families: Vec<_> =
        probe::format_families().into_iter().filter(|(_, kin)| FORMATS.contains(&kin[0])).collect();
    let row = |[family, shape, storage, member, filter, address, texels, route]: [usize; 8]| {
        let format = *families[family].1.get(member)?;
        Some(Row { format, ..Row::new([0, shape, storage, filter, address, texels, route]) })
            .filter(Row::is_possible)
    };
    let (members, [_, shapes, storages, filters, modes, kinds, routes]) =
        (families[0].1.len(), Row::counts());
    let counts = [families.len(), shapes, storages, members, filters, modes, kinds, routes];
    covering::all_pairs(counts, |indices| row(indices).is_some()).into_iter().filter_map(row).collect()
});

#[derive(Clone, Copy)]
struct Row {
    shape: Shape,
    format: Format,
    storage: Storage,
    filter: Filter,
    address: Address,
    texels: bool,
    route: Route,
}

impl Row {
    fn counts() -> [usize; 7] {
        [FORMATS.len(), SHAPES.len(), STORAGES.len(), Filter::ALL.len(), Address::ALL.len(), 2, ROUTES.len()]
    }

    fn new([format, shape, storage, filter, address, texels, route]: [usize; 7]) -> Self {
        Self {
            shape: SHAPES[shape],
            format: FORMATS[format],
            storage: STORAGES[storage],
            filter: Filter::ALL[filter],
            address: Address::ALL[address],
            texels: texels == 1,
            route: ROUTES[route],
        }
    }

    /// Whether such a texture can be made, and NVIDIA's texture unit has this path for it.
    /// A row whose path does not exist would cover none of the pairs with that path.
    fn is_possible(&self) -> bool {
        let (dimension, component) = (self.shape.dimension(), self.format.component());
        let can_be_made = match self.storage {
            Storage::Owned | Storage::Linear => true,
            Storage::Layer => dimension == Dimension::D2,
            _ => matches!(self.shape, Shape::OneLevel(_)),
        };
        let fetches = self.format.channels() != 3
            && !matches!(component, Component::F64 | Component::BF16)
            && matches!(self.storage, Storage::Owned | Storage::Linear | Storage::Pitched);
        let repeats_slices = self.address == Address::Repeat && dimension.axes() == 3 && !dimension.is_cube();
        let blends = matches!(self.filter, Filter::Linear | Filter::BSpline)
            && (component.is_float() || component.bytes() <= 2)
            && (self.format.reading() != Reading::Srgb || self.format.channels() == 4)
            && (!repeats_slices || self.storage == Storage::Owned);
        can_be_made
            && match self.route {
                Route::Forced(Path::Hardware) => fetches && (self.filter == Filter::Nearest || blends),
                Route::Forced(Path::Assisted) => fetches,
                _ => true,
            }
    }

    fn probe(&self, rng: &mut Rng) -> Probe {
        let (path, precision) = match self.route {
            Route::Forced(Path::Hardware) if self.filter != Filter::Nearest => {
                (Some(Path::Hardware), Precision::Fast)
            }
            Route::Forced(path) => (Some(path), Precision::Exact),
            Route::Planned(precision) => (None, precision),
        };
        let sampler = Sampler::new(self.filter).address(self.address).precision(precision);
        let sampler = if self.texels { sampler.texels() } else { sampler };
        let mipmapped = !matches!(self.shape, Shape::OneLevel(_));
        let image = Image::small(rng, self.format, self.shape.dimension(), mipmapped);
        let operation = if self.shape == Shape::Gradient { Operation::Gradient } else { Operation::Level };
        Probe { path, ..Probe::new(rng, image, sampler, operation).stored(self.storage) }
    }
}

/// Every sampler on every forced path, for one shape and format in owned storage, linear storage and a view.
/// Storage is the outer loop, so that the kinds which compile alike make the same kernels.
fn product(rng: &mut Rng, context: &Context, shape: Shape, format: Format) -> Vec<Vec<Row>> {
    let paths = [Path::Software, Path::Assisted, Path::Hardware];
    let paths = &paths[..if context.device.info().has_texture_unit { 3 } else { 1 }];
    // A cube has neither address modes nor texel coordinates, and the pairs show that it ignores them.
    let settings = if shape.dimension().is_cube() { [1, 1] } else { [Address::ALL.len(), 2] };
    let mut groups = Vec::new();
    for &path in paths {
        let view = match shape {
            Shape::OneLevel(_) if path == Path::Software => Storage::ALL[rng.usize(3..Storage::ALL.len())],
            Shape::OneLevel(_) => Storage::Pitched,
            _ => Storage::Layer,
        };
        for storage in [Storage::Owned, Storage::Linear, view] {
            let row = |[address, texels, filter]: [usize; 3]| {
                let (filter, address) = (Filter::ALL[filter], Address::ALL[address]);
                Row {
                    shape,
                    format,
                    storage,
                    filter,
                    address,
                    texels: texels == 1,
                    route: Route::Forced(path),
                }
            };
            let rows = covering::product([settings[0], settings[1], Filter::ALL.len()]).map(row);
            groups.push(rows.filter(Row::is_possible).collect());
        }
    }
    groups
}

fn check_rows(rng: &mut Rng, context: &Context, rows: impl IntoIterator<Item = Row>) -> Checked {
    probe::check(context, &rows.into_iter().map(|row| row.probe(rng)).collect::<Vec<_>>())
}

fn check_family(context: &Context, shape: Shape, formats: &[Format]) -> Checked {
    let rng = &mut probe::seeded(format!("{} {}", shape.name(), formats[0]));
    let is_ours = |row: &Row| row.shape == shape && formats.contains(&row.format);
    check_rows(rng, context, PAIRS.iter().copied().filter(is_ours))?;
    for &format in formats.iter().filter(|_| context.effort == Effort::Full) {
        for rows in product(rng, context, shape, format) {
            check_rows(rng, context, rows)?;
        }
    }
    Ok(())
}

/// Software stands in for a missing path, so without this a device could pass and never use its texture unit.
fn check_each_path_runs(context: &Context, shape: Shape) -> Checked {
    let rng = &mut probe::seeded(shape.name());
    let forced = [Path::Hardware, Path::Assisted, Path::Software];
    let probes = forced.map(|path| {
        let (format, storage, route) = (Format::RGBA8_UNORM, Storage::Owned, Route::Forced(path));
        Row { shape, format, storage, filter: Filter::Linear, address: Address::Clamp, texels: false, route }
            .probe(rng)
    });
    let taken = probe::check_paths(context, &probes)?;
    let is_tiled = |most: &[u64]| {
        matches!(shape, Shape::OneLevel(dimension) if dimension != Dimension::D1) && most[0] > 0
    };
    let reads_it = trilerp::testing::texture_unit(&context.device).is_some_and(|unit| {
        unit.reads_linear_memory()
            || is_tiled(if shape.dimension().axes() == 3 { &unit.max_tiled_3d } else { &unit.max_tiled_2d })
    });
    let expected = if reads_it { forced } else { [Path::Software; 3] };
    ensure!(taken == expected, "forcing {forced:?} gave {taken:?}");
    Ok(())
}

pub(super) fn cases(effort: Effort) -> Vec<Case> {
    let mut cases = Vec::new();
    for shape in SHAPES {
        if effort == Effort::Quick {
            cases.push(Case::new(format!("matrix/{}", shape.name()), move |context| {
                check_rows(
                    &mut probe::seeded(shape.name()),
                    context,
                    QUICK_PAIRS.iter().copied().filter(|row| row.shape == shape),
                )
            }));
        }
        let families = probe::format_families().into_iter().filter(|(_, kin)| FORMATS.contains(&kin[0]));
        for (family, formats) in families.filter(|_| effort != Effort::Quick) {
            let name = format!("matrix/{}/{family}", shape.name());
            cases.push(Case::new(name, move |context| check_family(context, shape, &formats)));
        }
        cases.push(Case::new(format!("paths/{}", shape.name()), move |context| {
            check_each_path_runs(context, shape)
        }));
    }
    cases
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_possible_pair_is_covered() {
        covering::assert_covers(Row::counts(), |row| Row::new(row).is_possible());
    }

    #[test]
    fn every_path_that_the_pairs_force_exists_on_a_gpu() -> trilerp::Result<()> {
        let device = trilerp::testing::simulated_gpu("sm_90", |_, _| {})?;
        let context = Context { device, reference: trilerp::Device::open("interp")?, effort: Effort::Usual };
        let rng = &mut Rng::with_seed(0);
        let needs_unit = |row: &&Row| matches!(row.route, Route::Forced(Path::Hardware | Path::Assisted));
        let probes: Vec<_> = PAIRS.iter().filter(needs_unit).map(|row| row.probe(rng)).collect();
        for (probe, path) in probes.iter().zip(probe::check_paths(&context, &probes).unwrap()) {
            assert_ne!(path, Path::Software, "{probe}");
        }
        Ok(())
    }
}
