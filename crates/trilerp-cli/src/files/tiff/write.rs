//! Writing a TIFF.

use std::borrow::Cow;
use std::io::{Seek, Write};
use std::iter::repeat;

use anyhow::{Result, ensure};
use tiff::encoder::{DirectoryEncoder, Rational, TiffEncoder, TiffKind};
use tiff::tags::{Tag, Type};
use trilerp::Size;

use super::hyperstack::Style;
use super::{EXTRA_SAMPLES, Hyperstack, RESOLUTION_UNITS, codec, sample_format, samples};
use crate::files::metadata::{INCH, Spacing};
use crate::files::{Array, Compression, DataType, Grid, Layout, Metadata, Numbers};

/// Past this, with room for its directories, a file is BigTIFF.
const MAX_CLASSIC_BYTES: usize = 4_000_000_000;
const STRIP_BYTES: usize = 1 << 18;

pub fn check(layout: &Layout, is_ome: bool) -> Result<Grid> {
    let grid = layout.series_of_grids(None)?;
    let fits = grid.size.len() > 1
        && grid.size.iter().all(|&side| u32::try_from(side).is_ok())
        && grid.channels <= u16::MAX.into();
    ensure!(fits, "a TIFF holds images, not data of shape {:?}: write .npy", layout.shape);
    ensure!(
        !is_ome || grid.series <= 1,
        "OME has one axis beside space and channels, not {}: write .tif",
        grid.series
    );
    ensure!(!is_ome || ome_holds(layout.ty), "OME cannot hold {}: write .tif, or give --dtype", layout.ty);
    Ok(grid)
}

fn ome_holds(ty: DataType) -> bool {
    !matches!(ty, DataType::I64 | DataType::U64 | DataType::F16)
}

/// How all the pages are stored.
struct Plan<'a> {
    array: &'a Array,
    size: Size,
    stack: Hyperstack,
    samples: usize,
    /// In a page: 1, or one for each sample.
    planes: usize,
    rows_per_strip: usize,
    is_colour: bool,
    compression: Option<Compression>,
}

impl<'a> Plan<'a> {
    fn new(
        array: &'a Array,
        metadata: &Metadata,
        is_ome: bool,
        compression: Option<Compression>,
    ) -> Result<Self> {
        let (layout, Grid { series, size, channels }) = (&array.layout, check(&array.layout, is_ome)?);
        let kept = metadata.tiff.as_ref();
        let mut stack =
            kept.map_or_else(|| Hyperstack::of_other_file(metadata.spacing), |kept| kept.stack.clone());
        (stack.series, stack.slices) = (layout.shape[..series].into(), size.get(2).copied().unwrap_or(1));
        let is_colour = kept.map_or((3..=4).contains(&channels), |kept| kept.is_colour);
        match &mut stack.style {
            Style::Ome(_) => {
                ensure!(ome_holds(layout.ty), "OME cannot hold {}: write another format", layout.ty)
            }
            _ if is_ome => {
                (stack.style, stack.unit) = (Style::Ome(Default::default()), None);
                stack.channels = if is_colour { 1 } else { channels };
            }
            Style::ImageJ(kept) if metadata.has_applied_scaling => kept.calibration.clear(),
            _ => {}
        }
        let samples = channels / stack.channels;
        let planes = if kept.is_some_and(|kept| kept.is_planar) { samples } else { 1 };
        let rows_per_strip =
            (STRIP_BYTES / (size[0] * samples / planes * layout.ty.bytes())).clamp(1, size[1]);
        Ok(Self { array, size, stack, samples, planes, rows_per_strip, is_colour, compression })
    }

    /// Differences compress better than integers do.
    fn is_predicted(&self) -> bool {
        let ty = self.array.layout.ty;
        self.compression.is_some() && !ty.is_float() && ty.bytes() < 8
    }

    /// Writes all pages back to back, as readers of ImageJ's stacks expect, and gives each strip's offset and length.
    fn write_pixels<K: TiffKind>(
        &self,
        page: &mut DirectoryEncoder<impl Write + Seek, K>,
    ) -> Result<Vec<(u64, u64)>> {
        let (item, stack, mut strips) = (self.array.layout.ty.bytes(), &self.stack, Vec::new());
        // Channels have pages of their own or planes, and never both.
        let (step, interleaved) = (stack.channels * self.planes, self.samples / self.planes);
        let row_bytes = self.size[0] * interleaved * item;
        let image_bytes = row_bytes * self.size[1] * step;
        for (image, channel) in (0..stack.pages()).map(|number| stack.place_of(number)) {
            let image = &self.array.bytes[image * image_bytes..][..image_bytes];
            for channel in channel..channel + self.planes {
                for rows in image.chunks(self.rows_per_strip * row_bytes * step) {
                    let mut strip = match step {
                        1 => Cow::from(rows),
                        _ => rows.chunks_exact(item).skip(channel).step_by(step).flatten().copied().collect(),
                    };
                    if self.is_predicted() {
                        strip
                            .to_mut()
                            .chunks_mut(row_bytes)
                            .for_each(|row| samples::differentiate(row, item, interleaved));
                    }
                    if let Some(compression) = self.compression {
                        strip = codec::encode(compression, &strip)?.into();
                    }
                    strips.push((page.write_data(&strip[..])?, strip.len() as u64));
                }
            }
        }
        Ok(strips)
    }

    fn write_tags<K: TiffKind>(
        &self,
        page: &mut DirectoryEncoder<impl Write + Seek, K>,
        metadata: &Metadata,
    ) -> Result<()> {
        let (ty, samples) = (self.array.layout.ty, self.samples);
        let table = metadata.tiff.as_ref().and_then(|kept| kept.table.as_ref());
        let table = table
            .filter(|_| metadata.numbers == Numbers::Indices && matches!(ty, DataType::U8 | DataType::U16));
        let sides = [
            (Tag::ImageWidth, self.size[0]),
            (Tag::ImageLength, self.size[1]),
            (Tag::RowsPerStrip, self.rows_per_strip),
        ];
        sides.into_iter().try_for_each(|(tag, value)| page.write_tag(tag, value as u32))?;
        for (tag, value) in [
            (Tag::Compression, codec::code_of(self.compression)),
            (Tag::PlanarConfiguration, 1 + u16::from(self.planes > 1)),
            (Tag::SamplesPerPixel, samples as u16),
            (Tag::PhotometricInterpretation, if table.is_some() { 3 } else { 1 + u16::from(self.is_colour) }),
        ] {
            page.write_tag(tag, value)?;
        }
        if self.is_predicted() {
            page.write_tag(Tag::Predictor, 2u16)?;
        }
        if let Some(table) = table {
            // Indices of fewer bits have grown to a byte.
            let grown = |entries: &[u16]| {
                Vec::from_iter(entries.iter().copied().chain(repeat(0)).take(1 << (8 * ty.bytes())))
            };
            page.write_tag(
                Tag::ColorMap,
                &Vec::from_iter(table.chunks((table.len() / 3).max(1)).flat_map(grown))[..],
            )?;
        }
        page.write_tag(Tag::BitsPerSample, &vec![8 * ty.bytes() as u16; samples][..])?;
        page.write_tag(Tag::SampleFormat, &vec![sample_format(ty); samples][..])?;
        let extra =
            EXTRA_SAMPLES.iter().find(|known| Some(known.1) == metadata.alpha).map_or(0, |known| known.0);
        if let count @ 1.. = samples - if self.is_colour { 3 } else { 1 } {
            page.write_tag(Tag::ExtraSamples, &vec![extra; count][..])?;
        }
        Ok(())
    }
}

pub fn write(
    file: impl Write + Seek,
    array: &Array,
    metadata: &Metadata,
    is_ome: bool,
    compression: Option<Compression>,
) -> Result<()> {
    let plan = Plan::new(array, metadata, is_ome, compression)?;
    // LZW can swell noise by a half.
    match array.bytes.len() > MAX_CLASSIC_BYTES / (1 + usize::from(compression.is_some())) {
        true => write_pages(TiffEncoder::new_big(file)?, &plan, metadata),
        false => write_pages(TiffEncoder::new(file)?, &plan, metadata),
    }
}

fn write_pages<K: TiffKind>(
    mut encoder: TiffEncoder<impl Write + Seek, K>,
    plan: &Plan,
    metadata: &Metadata,
) -> Result<()> {
    let Plan { array, size, stack, samples, planes, .. } = plan;
    let description =
        stack.describe(array.layout.ty, [size[0], size[1]], *samples, *planes > 1, metadata.spacing);
    let mut strips = Vec::new();
    for number in 0..stack.pages() {
        let mut page = encoder.image_directory()?;
        if number == 0 {
            strips = plan.write_pixels(&mut page)?;
        }
        let count = strips.len() / stack.pages();
        let own = &strips[number * count..][..count];
        write_offsets(&mut page, Tag::StripOffsets, own.iter().map(|&(offset, _)| offset))?;
        write_offsets(&mut page, Tag::StripByteCounts, own.iter().map(|&(_, length)| length))?;
        plan.write_tags(&mut page, metadata)?;
        if let Some(spacing) = metadata.spacing {
            write_resolution(
                &mut page,
                spacing,
                description.as_ref().is_some_and(|text| text.starts_with("ImageJ=")),
            )?;
        }
        if let Some(profile) = metadata.icc_profile.as_ref().filter(|_| number == 0) {
            let mut directory = tiff::Directory::empty();
            directory.extend([(Tag::IccProfile, page.write_entry_bytes(Type::UNDEFINED, profile)?)]);
            page.extend_from(&directory);
        }
        if let Some(text) = description.as_deref().filter(|_| number == 0) {
            page.write_tag(Tag::ImageDescription, text)?;
        }
        page.finish()?;
    }
    Ok(())
}

fn write_offsets<K: TiffKind>(
    page: &mut DirectoryEncoder<impl Write + Seek, K>,
    tag: Tag,
    numbers: impl Iterator<Item = u64>,
) -> Result<()> {
    let numbers = numbers.map(K::convert_offset).collect::<Result<Vec<_>, _>>()?;
    Ok(page.write_tag(tag, K::convert_slice(&numbers))?)
}

/// ImageJ names the unit in its description, and TIFF itself knows only inches and centimetres.
fn write_resolution<K: TiffKind>(
    page: &mut DirectoryEncoder<impl Write + Seek, K>,
    spacing: Spacing,
    is_imagej: bool,
) -> Result<()> {
    let (code, metres) = match spacing.unit {
        Some(unit) if !is_imagej => RESOLUTION_UNITS[usize::from(unit != INCH)],
        unit => (1, unit.unwrap_or(1.0)),
    };
    page.write_tag(Tag::ResolutionUnit, code)?;
    for (tag, density) in
        [Tag::XResolution, Tag::YResolution].into_iter().zip(spacing.density(metres, 1.0 / spacing.sides[0]))
    {
        let d = libm::pow(10.0, libm::log10(1e9 / density.max(1.0)).floor()).max(1.0);
        page.write_tag(tag, Rational { n: (density * d).round() as u32, d: d as u32 })?;
    }
    Ok(())
}
