//! The transforms of a registration, as ITK and ANTs save them. The Python package reads them through this too.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use trilerp::ops::{Affine, DataType};

use crate::files::{self, Encoding, LPS, Palette};

/// One step from the fixed image's world to the moving one's. Both are RAS, in millimetres.
pub enum Transform {
    /// It has two or three axes.
    Affine(Affine),
    /// A displacement for each point of a grid.
    Field(Field),
}

/// A displacement field.
pub struct Field {
    /// Floats in the host's byte order.
    pub bytes: Vec<u8>,
    /// Their type.
    pub ty: DataType,
    /// The components, and then the sides, x first.
    pub shape: Vec<usize>,
    /// For each of those, in numbers.
    pub strides: Vec<isize>,
    /// From indices to the world.
    pub placement: Affine,
    /// The signs that take a vector's components to RAS.
    pub to_ras: Affine,
}

/// The file, and whether it is inverted: as in ANTs, that is written `[FILE,1]`.
pub fn split_name(given: &Path) -> (PathBuf, bool) {
    let inside =
        given.to_str().filter(|_| !given.exists()).and_then(|text| text.strip_prefix('[')?.strip_suffix(']'));
    match inside.and_then(|inside| inside.rsplit_once(',')).map(|(name, flag)| (name.trim(), flag.trim())) {
        Some((name, flag @ ("0" | "1"))) => (name.into(), flag == "1"),
        _ => (given.into(), false),
    }
}

fn signs(each: [f64; 3], axes: usize) -> Result<Affine> {
    Ok(Affine::scaling(&each[..axes], &[0.0; 3][..axes])?)
}

impl Transform {
    /// Reads `FILE`, or `[FILE,1]` for its inverse.
    pub fn read(given: &Path) -> Result<Self> {
        let (path, is_inverted) = split_name(given);
        let subject = || format!("{} is no transform that trilerp can use", path.display());
        if Encoding::of(&path).is_ok() || files::is_nifti_pair(&path) {
            ensure!(
                !is_inverted,
                "{} is a field, which cannot be inverted: give the inverse field that the registration wrote",
                path.display()
            );
            return Field::of(files::open(&path, Palette::Colours)?).map(Self::Field).with_context(subject);
        }
        let in_lps = files::read_itk_transform(&path)?;
        let flip = signs(LPS, in_lps.axes())?;
        let map = flip.then(&in_lps).then(&flip);
        Ok(Self::Affine(if is_inverted { map.inverse().with_context(subject)? } else { map }))
    }

    /// The dimensions of its world.
    pub fn axes(&self) -> usize {
        match self {
            Self::Affine(map) => map.axes(),
            Self::Field(field) => field.shape[0],
        }
    }
}

impl Field {
    fn of(stored: files::Stored) -> Result<Self> {
        let (layout, metadata) = (&stored.array.layout, &stored.metadata);
        let grid = layout.series_of_grids(None)?;
        let Some(space) = metadata.space().filter(|space| space.is_placed()) else {
            bail!("it has no world matrix")
        };
        // NIfTI keeps a vector's components on its fifth axis.
        let component_axis = match layout.shape[..grid.series] {
            [] if grid.channels > 1 => layout.shape.len() - 1,
            [_, 1] if grid.channels == 1 => 0,
            _ => bail!(
                "its shape is {:?}, with no vector for each voxel as ITK saves them; FSL's fields have another meaning",
                layout.shape
            ),
        };
        let axes = layout.shape[component_axis];
        let has_axes =
            (2..=grid.size.len()).contains(&axes) && grid.size[axes..].iter().all(|&side| side == 1);
        ensure!(has_axes, "it has vectors of {axes} components on a grid of {}", grid.size);
        ensure!(
            layout.ty.is_float() && metadata.scaling.is_none(),
            "it holds {}, or is scaled, and displacements are plain floats",
            layout.ty
        );
        let to_ras = metadata
            .vectors_to_ras
            .context("it does not say in which frame its vectors lie: save it with ITK or ANTs")?;
        let x = grid.series + grid.size.len() - 1;
        let order = Vec::from_iter([component_axis].into_iter().chain((0..axes).map(|axis| x - axis)));
        Ok(Self {
            ty: layout.ty,
            shape: stored.shape_in(&order),
            strides: order.iter().map(|&axis| stored.strides[axis]).collect(),
            placement: space.in_axes(axes)?,
            to_ras: signs(to_ras, axes)?,
            bytes: stored.array.bytes,
        })
    }
}
