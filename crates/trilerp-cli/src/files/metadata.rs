//! What a file says about its numbers, and keeps through a warp.

use trilerp::Size;
use trilerp::ops::Affine;

use super::nifti::Nifti;
use super::tiff::Arrangement;
use super::{DataType, Frame, Space};

#[derive(Clone, Default)]
pub struct Metadata {
    pub numbers: Numbers,
    /// What the last channel is, if it is alpha.
    pub alpha: Option<Alpha>,
    pub spacing: Option<Spacing>,
    /// From stored numbers to the file's units, unless they are the same.
    pub scaling: Option<Scaling>,
    /// Whether the numbers have been taken to those units, so that what a header says of that no longer holds.
    pub has_applied_scaling: bool,
    /// Whether a type was asked for, in place of those of its channels.
    pub has_new_type: bool,
    /// If its channels may be a vector's components, the signs that take them to RAS.
    pub vectors_to_ras: Option<[f64; 3]>,
    /// Where it is read otherwise than its writer may have meant.
    pub notes: Vec<String>,
    pub(super) space: Option<Box<Space>>,
    /// What the file has and no output keeps.
    pub lost: Vec<&'static str>,
    pub(super) icc_profile: Option<Vec<u8>>,
    pub(super) png: Option<Box<png::Info<'static>>>,
    pub(super) exr: Option<Box<exr::meta::header::Header>>,
    pub(super) nifti: Option<Box<Nifti>>,
    pub(super) tiff: Option<Arrangement>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Numbers {
    #[default]
    Plain,
    /// Bytes of 0 and 1.
    Booleans,
    /// Two channels of floats.
    Complex,
    /// Places in a palette.
    Indices,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Alpha {
    Straight,
    Premultiplied,
}

#[derive(Clone, Copy)]
pub struct Spacing {
    /// Of a voxel, x first.
    pub sides: [f64; 3],
    /// The metres in their unit, if they have one.
    pub unit: Option<f64>,
}

pub(super) const INCH: f64 = 0.0254;

/// The metres in each unit, and its names, of which the first is written.
const UNITS: [(f64, &[&str]); 8] = [
    (1e-12, &["pm", "picometer"]),
    (1e-10, &["angstrom", "å", "\\u00c5", "\\u212b", "a"]),
    (1e-9, &["nm", "nanometer", "nanometre"]),
    // The last is what becomes of ImageJ's µ in Latin-1.
    (1e-6, &["um", "micron", "micrometer", "micrometre", "µm", "μm", "\\u00b5m", "\\u03bcm", "\u{fffd}m"]),
    (1e-3, &["mm", "millimeter", "millimetre"]),
    (1e-2, &["cm", "centimeter", "centimetre"]),
    (1.0, &["m", "meter", "metre"]),
    (INCH, &["inch", "in", "inche"]),
];

/// Those in a unit, which may be named in the plural.
pub fn metres(unit: &str) -> Option<f64> {
    let name = unit.to_lowercase();
    let singular = name.strip_suffix('s').filter(|rest| rest.len() > 3).unwrap_or(&name);
    UNITS.iter().find(|(_, names)| names.contains(&singular)).map(|&(metres, _)| metres)
}

pub fn unit_name(metres: f64) -> Option<&'static str> {
    UNITS.iter().find(|known| known.0 == metres).map(|(_, names)| names[0])
}

#[derive(Clone, Copy)]
pub struct Scaling {
    pub slope: f64,
    pub intercept: f64,
}

impl Scaling {
    /// `f32` if that holds every stored number, and else `f64`.
    pub fn type_for(stored: DataType) -> DataType {
        if stored.needs_f64() { DataType::F64 } else { DataType::F32 }
    }

    pub fn to_stored(self, value: f64) -> f64 {
        (value - self.intercept) / self.slope
    }

    pub fn to_units(self, stored: f64) -> f64 {
        stored * self.slope + self.intercept
    }

    /// Writes a stored number's value as a float of `place`'s size.
    pub fn write(self, stored: f64, place: &mut [u8]) {
        match place.len() {
            4 => place.copy_from_slice(&(self.to_units(stored) as f32).to_ne_bytes()),
            _ => place.copy_from_slice(&self.to_units(stored).to_ne_bytes()),
        }
    }
}

impl Spacing {
    /// One with no unit stays as it is.
    pub fn in_unit(self, metres: f64) -> Self {
        let ratio = self.unit.map_or(1.0, |own| own / metres);
        Self { sides: self.sides.map(|side| side * ratio), unit: self.unit.map(|_| metres) }
    }

    /// In millimetres, or in micrometres where it is a microscope's.
    pub fn shown(self) -> Self {
        let is_small =
            self.unit.is_some_and(|unit| unit < 1e-3 || unit > 1e-3 && self.sides[0] * unit < 1e-5);
        self.in_unit(if is_small { 1e-6 } else { 1e-3 })
    }

    /// `None` unless each side is a length.
    pub(super) fn new(sides: [f64; 3], unit: Option<f64>) -> Option<Self> {
        sides.iter().all(|&side| side.is_normal() && side > 0.0).then_some(Self { sides, unit })
    }

    /// Pixels along x and y in so many metres, or with no unit, `scale` along x.
    pub(super) fn density(self, metres: f64, scale: f64) -> [f64; 2] {
        let length = self.unit.map_or(scale * self.sides[0], |unit| metres / unit);
        [length / self.sides[0], length / self.sides[1]]
    }
}

impl Metadata {
    pub fn voxel_sides(&self) -> [f64; 3] {
        self.spacing.map_or([1.0; 3], |spacing| spacing.sides)
    }

    pub fn has_icc_profile(&self) -> bool {
        self.icc_profile.is_some()
    }

    /// Makes indices plain numbers, for a format that has no palette.
    pub fn drop_palette(&mut self) {
        if self.numbers == Numbers::Indices {
            (self.numbers, self.icc_profile) = (Numbers::Plain, None);
            self.lost.push("its palette");
        }
    }

    pub fn space(&self) -> Option<&Space> {
        self.space.as_deref()
    }

    pub fn set_space(&mut self, space: Space) {
        (self.spacing, self.space) = (space.spacing(), Some(Box::new(space)));
    }

    /// An EXR's display window, unless that is its data window.
    pub fn frame(&self) -> Option<Frame> {
        super::exr::frame_of(self.exr.as_ref()?)
    }

    /// As `regrid`, for such an EXR.
    pub fn reframe(&mut self, map: &Affine, size: Size, frame: Frame) -> anyhow::Result<()> {
        self.respace(map, size);
        self.exr.iter_mut().try_for_each(|header| super::exr::reframe(header, size, frame))
    }

    /// Describes another grid on the same place in the world. `map` leads from its indices to the old ones.
    pub fn regrid(&mut self, map: &Affine, size: Size, is_resize: bool) {
        if let Some(header) = &mut self.exr {
            super::exr::regrid(header, size, is_resize);
        }
        self.respace(map, size);
    }

    fn respace(&mut self, map: &Affine, size: Size) {
        let (sides, rows) = (self.voxel_sides(), map.rows());
        let dot = |one: [f64; 3], other: [f64; 3]| (0..3).map(|row| one[row] * other[row]).sum::<f64>();
        // A shear moves no row and no plane apart, so each step loses its share along the earlier ones.
        let mut steps = [0, 1, 2].map(|axis| [0, 1, 2].map(|row| sides[row] * rows[row][axis]));
        for (earlier, axis) in [(0, 1), (0, 2), (1, 2)] {
            let share = dot(steps[earlier], steps[axis]) / dot(steps[earlier], steps[earlier]);
            steps[axis] = [0, 1, 2].map(|row| steps[axis][row] - share * steps[earlier][row]);
        }
        self.spacing = self
            .spacing
            .and_then(|spacing| Spacing::new(steps.map(|step| dot(step, step).sqrt()), spacing.unit));
        if let Some(space) = self.space() {
            self.set_space(space.regridded(map, size));
        }
    }
}
