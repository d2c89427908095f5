//! TIFF files, whose pages make a volume.

mod codec;
mod colours;
mod directory;
mod hyperstack;
mod imagej;
mod ome;
mod page;
mod read;
mod samples;
mod shaped;
mod write;

use tiff::tags::SampleFormat;

use super::metadata::INCH;
use super::{Alpha, DataType};
use hyperstack::Hyperstack;
pub use read::read;
pub use write::{check, write};

const RESOLUTION_UNITS: [(u16, f64); 2] = [(2, INCH), (3, 0.01)];
const EXTRA_SAMPLES: [(u16, Alpha); 2] = [(1, Alpha::Premultiplied), (2, Alpha::Straight)];

/// How a file arranges its numbers, which a TIFF that is made from it keeps.
#[derive(Clone)]
pub(super) struct Arrangement {
    stack: Hyperstack,
    is_colour: bool,
    is_planar: bool,
    /// The palette of a picture that holds indices.
    table: Option<Vec<u16>>,
}

impl Arrangement {
    /// Whether a plain TIFF that is made from it can state how its values are scaled.
    pub fn states_scaling(&self) -> bool {
        matches!(self.stack.style, hyperstack::Style::ImageJ(_))
    }
}

fn sample_format(ty: DataType) -> SampleFormat {
    match ty {
        _ if ty.is_float() => SampleFormat::IEEEFP,
        _ if ty.is_signed_integer() => SampleFormat::Int,
        _ => SampleFormat::Uint,
    }
}
