//! Single-file NIfTI-1 volumes.

use std::io::{self, BufRead, Read};

use anyhow::{Context, Result, bail, ensure};
use flate2::bufread::MultiGzDecoder;
use nifti::header::MAGIC_CODE_NIP1;
use nifti::{Endianness, NiftiHeader, NiftiType};
use trilerp::Size;

use super::{Array, DataType, Layout, MAX_DEFLATE_RATIO};

const HEADER_BYTES: u64 = 348;
/// Four bytes after the header say whether extensions follow.
const LEAST_DATA_OFFSET: u64 = 352;

pub fn read_gzipped(file: impl BufRead, file_bytes: u64) -> Result<Array> {
    let mut stream = MultiGzDecoder::new(file);
    let array = read(&mut stream, file_bytes.saturating_mul(MAX_DEFLATE_RATIO))?;
    // The checksum is tested only at the end of the stream.
    io::copy(&mut stream, &mut io::sink())?;
    Ok(array)
}

pub fn read(mut file: impl Read, most_bytes: u64) -> Result<Array> {
    let header = NiftiHeader::from_reader(&mut file).context("it has no NIfTI-1 header")?;
    ensure!(&header.magic == MAGIC_CODE_NIP1, "it is the header of a .hdr and .img pair, not a single file");
    let layout = layout(&header)?;
    let gap = (header.vox_offset as u64).max(LEAST_DATA_OFFSET) - HEADER_BYTES;
    io::copy(&mut file.by_ref().take(gap), &mut io::sink())?;
    let stored = Array::read(layout, file, most_bytes, header.endianness != Endianness::native())?;

    // The standard leaves colours unscaled, and a slope of 0 means that there is no scaling.
    let (slope, intercept) = (f64::from(header.scl_slope), f64::from(header.scl_inter));
    let is_colour = Some(stored.layout.shape.len()) != stored.layout.axes;
    if is_colour || slope == 0.0 || !slope.is_finite() || (slope, intercept) == (1.0, 0.0) {
        return Ok(stored);
    }
    ensure!(intercept.is_finite(), "its scaling has the slope {slope} but the intercept {intercept}");
    scaled(&stored, slope, intercept)
}

fn layout(header: &NiftiHeader) -> Result<Layout> {
    let (ty, channels) = match header.data_type()? {
        NiftiType::Uint8 => (DataType::U8, 1),
        NiftiType::Int8 => (DataType::I8, 1),
        NiftiType::Uint16 => (DataType::U16, 1),
        NiftiType::Int16 => (DataType::I16, 1),
        NiftiType::Uint32 => (DataType::U32, 1),
        NiftiType::Int32 => (DataType::I32, 1),
        NiftiType::Uint64 => (DataType::U64, 1),
        NiftiType::Int64 => (DataType::I64, 1),
        NiftiType::Float32 => (DataType::F32, 1),
        NiftiType::Float64 => (DataType::F64, 1),
        NiftiType::Rgb24 => (DataType::U8, 3),
        NiftiType::Rgba32 => (DataType::U8, 4),
        other => bail!("its type is {other:?}, and trilerp reads integers, RGB, and floats of 32 or 64 bits"),
    };
    let sides = Vec::from_iter(header.dim()?.iter().map(|&side| usize::from(side)));
    let (space, others) = sides.split_at(sides.len().min(3));
    ensure!(
        others.iter().all(|&side| side == 1),
        "it is a series of volumes, {sides:?}: save one of them alone"
    );
    Ok(Layout::grid(ty, Size::from_slice(space)?, channels))
}

/// The values in the file's units, as `f32` if that holds every stored number and else as `f64`.
fn scaled(stored: &Array, slope: f64, intercept: f64) -> Result<Array> {
    let is_narrow = stored.layout.ty.bytes() <= 2 || stored.layout.ty == DataType::F32;
    let ty = if is_narrow { DataType::F32 } else { DataType::F64 };
    let mut array = Array::zeros(Layout { ty, ..stored.layout.clone() })?;
    for (place, number) in array.bytes.chunks_exact_mut(ty.bytes()).zip(stored.numbers()) {
        let value = number * slope + intercept;
        match is_narrow {
            true => place.copy_from_slice(&(value as f32).to_ne_bytes()),
            false => place.copy_from_slice(&value.to_ne_bytes()),
        }
    }
    Ok(array)
}
