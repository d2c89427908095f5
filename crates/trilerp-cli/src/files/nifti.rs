//! NIfTI volumes, and series of them. Both versions and pairs of files are read, and single NIfTI-1 files written.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use bytemuck::bytes_of;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use nifti::header::MAGIC_CODE_NIP1;
use nifti::{Endianness, NiftiHeader, NiftiType};
use trilerp::Size;

use super::{
    Alpha, Array, DEFLATE_LEVEL, DataType, Grid, LPS, Layout, MAX_DEFLATE_RATIO, Metadata, Numbers, Scaling,
    Space, Stored, extension, nifti_2, open_file,
};

const HEADER_BYTES: usize = 348;
/// The intents of vectors. ITK takes the first for RAS, and writes its own LPS as the second.
const DISPLACEMENTS: i16 = 1006;
const VECTORS: i16 = 1007;
/// Four bytes after the header say whether extensions follow.
const LEAST_DATA_OFFSET: usize = 352;
const MAX_SIDE: usize = i16::MAX as usize;

/// With the channels of each.
const TYPES: [(NiftiType, DataType, usize); 14] = [
    (NiftiType::Uint8, DataType::U8, 1),
    (NiftiType::Int8, DataType::I8, 1),
    (NiftiType::Uint16, DataType::U16, 1),
    (NiftiType::Int16, DataType::I16, 1),
    (NiftiType::Uint32, DataType::U32, 1),
    (NiftiType::Int32, DataType::I32, 1),
    (NiftiType::Uint64, DataType::U64, 1),
    (NiftiType::Int64, DataType::I64, 1),
    (NiftiType::Float32, DataType::F32, 1),
    (NiftiType::Float64, DataType::F64, 1),
    (NiftiType::Complex64, DataType::F32, 2),
    (NiftiType::Complex128, DataType::F64, 2),
    (NiftiType::Rgb24, DataType::U8, 3),
    (NiftiType::Rgba32, DataType::U8, 4),
];

#[derive(Clone)]
pub(super) struct Nifti {
    header: NiftiHeader,
    /// In the host's byte order.
    extensions: Vec<u8>,
}

/// A file, unzipped if its name says so, and the most bytes that it can give.
fn stream(path: &Path) -> Result<(Box<dyn Read>, u64)> {
    let (file, bytes) = open_file(path)?;
    Ok(match is_gzipped(path) {
        true => (Box::new(MultiGzDecoder::new(file)), bytes.saturating_mul(MAX_DEFLATE_RATIO)),
        false => (Box::new(file), bytes),
    })
}

fn is_gzipped(path: &Path) -> bool {
    extension(path) == "gz"
}

fn unzipped_name(path: &Path) -> PathBuf {
    if is_gzipped(path) { path.with_extension("") } else { path.into() }
}

/// The other file of a pair, zipped or not, in the case of this one's extension.
fn partner(path: &Path, lower: &str) -> PathBuf {
    let name = unzipped_name(path);
    let is_upper = name.extension().is_some_and(|own| own == "HDR" || own == "IMG");
    let plain = name.with_extension(if is_upper { lower.to_uppercase() } else { lower.into() });
    Some(plain.with_added_extension("gz"))
        .filter(|zipped| !plain.exists() && zipped.exists())
        .unwrap_or(plain)
}

fn header_length(start: [u8; 4]) -> Option<usize> {
    let lengths = [u32::from_le_bytes(start), u32::from_be_bytes(start)].map(|length| length as usize);
    lengths.into_iter().find(|length| [HEADER_BYTES, nifti_2::HEADER_BYTES].contains(length))
}

/// Whether it is a `.img`, or a `.hdr` that is not Radiance's.
pub fn is_pair(path: &Path) -> bool {
    let mut start = [0; 4];
    match &*extension(&unzipped_name(path)) {
        "hdr" => {
            stream(path).is_ok_and(|(mut file, _)| file.read_exact(&mut start).is_ok())
                && header_length(start).is_some()
        }
        other => other == "img",
    }
}

struct Start {
    header: NiftiHeader,
    length: usize,
    data_offset: u64,
    space: Space,
    /// The slowest first.
    series: Vec<usize>,
}

fn read_start(file: &mut dyn Read) -> Result<Start> {
    const MISSING: &str = "it has no NIfTI header";
    let mut bytes = [0; nifti_2::HEADER_BYTES];
    file.read_exact(&mut bytes[..HEADER_BYTES]).context(MISSING)?;
    let length = header_length([bytes[0], bytes[1], bytes[2], bytes[3]]).unwrap_or(HEADER_BYTES);
    let (header, sides, data_offset) = if length == HEADER_BYTES {
        let is_analyze = bytes[344..348] == [0; 4] && bytes[..4].contains(&0x5c);
        ensure!(
            !is_analyze,
            "it is Analyze 7.5, which does not say where left is: convert it to NIfTI, as with nibabel"
        );
        let header = NiftiHeader::from_reader(&bytes[..]).context(MISSING)?;
        let (sides, offset) =
            (header.dim()?.iter().map(|&side| usize::from(side)).collect(), header.vox_offset as u64);
        (header, sides, offset)
    } else {
        file.read_exact(&mut bytes[HEADER_BYTES..]).context(MISSING)?;
        nifti_2::parse(&bytes)?
    };
    let (space, series) = sides.split_at(sides.len().min(3));
    let space = Space::of(&header, Size::from_slice(space)?)?;
    Ok(Start { header, length, data_offset, space, series: series.iter().rev().copied().collect() })
}

fn open_header(path: &Path) -> Result<(Box<dyn Read>, u64)> {
    let header = partner(path, "hdr");
    match extension(&unzipped_name(path)) == "img" {
        true => stream(&header).with_context(|| format!("its header {}", header.display())),
        false => stream(path),
    }
}

pub fn read_space(path: &Path) -> Result<Space> {
    Ok(read_start(&mut open_header(path)?.0)?.space)
}

pub fn read(path: &Path) -> Result<Stored> {
    let (mut file, mut most_bytes) = open_header(path)?;
    let Start { header, length, data_offset, space, series } = read_start(&mut file)?;
    let stored_type = header.data_type()?;
    let Some(&(_, ty, channels)) = TYPES.iter().find(|known| known.0 == stored_type) else {
        bail!(
            "its type is {stored_type:?}, and trilerp reads integers, RGB, and real or complex floats of 32 or 64 bits"
        )
    };
    let (mut gap, is_swapped) = (Vec::new(), header.endianness != Endianness::native());
    let is_single = header.magic[1] == b'+';
    ensure!(is_single || is_pair(path), "it is the header of a .hdr and .img pair, not a single file");
    let gap_bytes = if is_single { data_offset.saturating_sub(length as u64).max(4) } else { u64::MAX };
    file.by_ref().take(gap_bytes).read_to_end(&mut gap)?;
    let mut is_zipped = is_gzipped(path);
    if !is_single {
        let image = partner(path, "img");
        (file, most_bytes) = stream(&image).with_context(|| format!("its data file {}", image.display()))?;
        io::copy(&mut file.by_ref().take(data_offset), &mut io::sink())?;
        is_zipped = is_gzipped(&image);
    }
    let layout = Layout::grid(ty, space.size, channels).in_series(&series);
    let array = Array::read(layout, &mut file, most_bytes, is_swapped)?;
    if is_zipped {
        // The checksum is tested only at the end of the stream.
        io::copy(&mut file, &mut io::sink())?;
    }

    // The standard leaves colours unscaled, and a slope of 0 means that there is no scaling.
    let (slope, intercept) = (f64::from(header.scl_slope), f64::from(header.scl_inter));
    let is_scaled = channels < 3 && slope.is_normal() && (slope, intercept) != (1.0, 0.0);
    ensure!(
        !is_scaled || intercept.is_finite(),
        "its scaling has the slope {slope} but the intercept {intercept}"
    );
    let metadata = Metadata {
        numbers: if channels == 2 { Numbers::Complex } else { Numbers::Plain },
        alpha: (channels == 4).then_some(Alpha::Straight),
        spacing: space.spacing(),
        space: Some(Box::new(space)),
        scaling: is_scaled.then_some(Scaling { slope, intercept }),
        vectors_to_ras: match header.intent_code {
            DISPLACEMENTS => Some([1.0; 3]),
            VECTORS => Some(LPS),
            _ => None,
        },
        nifti: Some(Box::new(Nifti { header, extensions: extensions(&gap, is_swapped) })),
        ..Metadata::default()
    };
    Ok(Stored::new(array, metadata))
}

/// The whole extensions between the header and the data. Each starts with its size and its code.
fn extensions(gap: &[u8], is_swapped: bool) -> Vec<u8> {
    let (mut kept, mut rest) = (Vec::new(), gap.get(4..).filter(|_| gap[0] != 0).unwrap_or_default());
    while let Some(start) = rest.first_chunk::<8>() {
        let words = bytemuck::pod_read_unaligned::<[u32; 2]>(start)
            .map(|word| if is_swapped { word.swap_bytes() } else { word });
        let Some((extension, after)) =
            rest.split_at_checked(words[0] as usize).filter(|_| words[0] > 0 && words[0] % 16 == 0)
        else {
            break;
        };
        kept.extend([bytes_of(&words), &extension[8..]].concat());
        rest = after;
    }
    kept
}

pub fn check(layout: &Layout, metadata: &Metadata) -> Result<(Grid, NiftiType)> {
    let grid = layout.series_of_grids(None)?;
    let ty = TYPES.iter().find(|known| (known.1, known.2) == (layout.ty, grid.channels));
    let Some(&(ty, ..)) = ty.filter(|_| grid.channels != 2 || metadata.numbers == Numbers::Complex) else {
        bail!("a NIfTI file cannot hold voxels of {} × {}: write .tif or .npy", grid.channels, layout.ty)
    };
    let fits = grid.series <= 4 && layout.shape.iter().all(|&side| side <= MAX_SIDE);
    ensure!(
        fits,
        "a NIfTI-1 file has up to 7 axes of up to {MAX_SIDE}, not the shape {:?}: write .npy",
        layout.shape
    );
    Ok((grid, ty))
}

pub fn write(mut file: impl Write, array: &Array, metadata: &Metadata, is_gzipped: bool) -> Result<()> {
    let (grid, ty) = check(&array.layout, metadata)?;
    let space = metadata.space().cloned().unwrap_or_else(|| Space::unplaced(grid.size, metadata.spacing));
    let Nifti { mut header, extensions } = metadata.nifti.as_deref().cloned().unwrap_or_else(|| Nifti {
        header: NiftiHeader { dim: [0; 8], ..NiftiHeader::default() },
        extensions: Vec::new(),
    });
    match metadata.scaling {
        Some(Scaling { slope, intercept }) => {
            (header.scl_slope, header.scl_inter) = (slope as f32, intercept as f32)
        }
        None if metadata.has_applied_scaling => (header.scl_slope, header.scl_inter) = (1.0, 0.0),
        None => {}
    }
    let mut sides = grid.size.to_vec();
    if grid.series > 0 {
        sides.resize(3, 1);
        sides.extend(array.layout.shape[..grid.series].iter().rev());
    }
    // Axes of length 1 at the end stay, but not what is said of slices that are gone.
    let rank = header.dim[0].max(sides.len() as u16);
    if header.dim[1..4] != [0, 1, 2].map(|axis| sides.get(axis).map_or(1, |&side| side as u16)) {
        (header.slice_code, header.slice_start, header.slice_end, header.slice_duration) = (0, 0, 0, 0.0);
    }
    header.dim = std::array::from_fn(|axis| {
        axis.checked_sub(1).map_or(rank, |axis| sides.get(axis).map_or(1, |&side| side as u16))
    });
    (header.datatype, header.bitpix) = (ty as i16, (8 * array.layout.ty.bytes() * grid.channels) as i16);
    (header.vox_offset, header.magic) = ((LEAST_DATA_OFFSET + extensions.len()) as f32, *MAGIC_CODE_NIP1);
    space.write(&mut header);

    let start =
        [&header_bytes(header)[..], &[u8::from(!extensions.is_empty()), 0, 0, 0], &extensions].concat();
    if !is_gzipped {
        return Ok([&start, &array.bytes].into_iter().try_for_each(|bytes| file.write_all(bytes))?);
    }
    let mut encoder = GzEncoder::new(file, DEFLATE_LEVEL);
    [&start, &array.bytes].into_iter().try_for_each(|bytes| encoder.write_all(bytes))?;
    Ok(encoder.try_finish()?)
}

/// The `nifti` crate writes only to a path, and only from an `ndarray`.
fn header_bytes(mut header: NiftiHeader) -> Vec<u8> {
    macro_rules! fields {
        ($($field:ident)*) => { [$(bytes_of(&header.$field)),*].concat() };
    }
    header.descrip.resize(80, 0);
    header.sizeof_hdr = HEADER_BYTES as i32;
    let before = fields!(
        sizeof_hdr data_type db_name extents session_error regular dim_info dim intent_p1 intent_p2 intent_p3 intent_code
        datatype bitpix slice_start pixdim vox_offset scl_slope scl_inter slice_end slice_code xyzt_units cal_max cal_min
        slice_duration toffset glmax glmin
    );
    let after = fields!(
        aux_file qform_code sform_code quatern_b quatern_c quatern_d quatern_x quatern_y quatern_z srow_x srow_y srow_z
        intent_name magic
    );
    [before, header.descrip, after].concat()
}
