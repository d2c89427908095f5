//! Reading and writing arrays, in the format that a file's extension names.

mod array;
mod exr;
mod hdr;
mod jpeg;
mod metadata;
mod nifti;
mod npy;
mod nvdb;
mod output;
mod png;
mod stored;
mod tiff;
mod world;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

pub use array::{Array, Grid, Layout, with_axes, zeros};
pub use metadata::{Alpha, Metadata, Numbers};
pub use nifti::Scaling;
pub use nvdb::{is_sparse, list_grids};
pub use output::{Output, Staged};
pub use stored::Stored;
pub use trilerp::ops::DataType;
pub use world::Space;

/// The most that deflate, in a PNG or a gzip file, can shrink anything.
const MAX_DEFLATE_RATIO: u64 = 1032;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Png,
    Jpeg,
    Tiff,
    Exr,
    Hdr,
    Npy,
    Nifti { is_gzipped: bool },
    Nvdb,
}

impl Encoding {
    pub fn of(path: &Path) -> Result<Self> {
        Ok(match &*extension(path) {
            "png" => Self::Png,
            "jpg" | "jpeg" => Self::Jpeg,
            "tif" | "tiff" | "btf" => Self::Tiff,
            "exr" => Self::Exr,
            "hdr" => Self::Hdr,
            "npy" => Self::Npy,
            "nii" => Self::Nifti { is_gzipped: false },
            "gz" if extension(&path.with_extension("")) == "nii" => Self::Nifti { is_gzipped: true },
            "nvdb" => Self::Nvdb,
            _ => bail!(
                "trilerp knows .png, .jpg, .jpeg, .tif, .tiff, .exr, .hdr, .npy, .nii, .nii.gz and .nvdb files"
            ),
        })
    }
}

/// What the pixels of a picture with a palette become.
#[derive(Clone, Copy, PartialEq)]
pub enum Palette {
    Colours,
    Indices,
}

/// Reads a whole file, packed and in its own units. The error names it.
pub fn read(path: &Path) -> Result<Array> {
    let stored = open(path, Palette::Colours)?;
    reading(path, || stored.into_plain())
}

/// Reads a whole file as it is stored. The error names it.
pub fn open(path: &Path, palette: Palette) -> Result<Stored> {
    reading(path, || {
        ensure!(!is_sparse(path), "a sparse grid can only be sampled, rendered, or bound to a `texture_3d`");
        let (mut file, bytes) = open_file(path)?;
        match Encoding::of(path)? {
            // Pictures are often saved under the other's extension.
            Encoding::Png | Encoding::Jpeg => match file.fill_buf()? {
                [0x89, b'P', ..] => png::read(file, bytes, palette),
                [0xff, 0xd8, ..] => jpeg::read(file),
                _ => bail!("it does not start as a PNG or a JPEG does"),
            },
            Encoding::Tiff => tiff::read(file, bytes),
            Encoding::Exr => exr::read(file, bytes),
            Encoding::Hdr => hdr::read(file, bytes),
            Encoding::Nifti { is_gzipped } => nifti::read(file, bytes, is_gzipped),
            Encoding::Npy | Encoding::Nvdb => npy::read(file, bytes),
        }
    })
}

/// The grid of a NIfTI file, from its header alone.
pub fn read_space(path: &Path) -> Result<Space> {
    reading(path, || match Encoding::of(path) {
        Ok(Encoding::Nifti { is_gzipped }) => nifti::read_space(open_file(path)?.0, is_gzipped),
        _ => bail!("only a .nii or a .nii.gz file has a world matrix"),
    })
}

fn open_file(path: &Path) -> Result<(BufReader<File>, u64)> {
    let metadata = path.metadata()?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(metadata.len() > 0, "it is empty");
    Ok((BufReader::with_capacity(1 << 16, File::open(path)?), metadata.len()))
}

fn reading<T>(path: &Path, attempt: impl FnOnce() -> Result<T>) -> Result<T> {
    attempt().with_context(|| format!("cannot read {}", path.display()))
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
