//! JPEG files, which decode to the same pixels as with libjpeg-turbo, and so in Pillow and OpenCV.

use std::io::{Read, Write};

use anyhow::{Context, Result, ensure};
use libjpeg_turbo_rs::{ColorSpace, Decoder, DensityUnit, Encoder, PixelFormat, Subsampling};

use super::metadata::{INCH, Spacing};
use super::{Array, DataType, Layout, Metadata, Stored};

const QUALITY: u8 = 95;
const MAX_SIDE: usize = 65_500;
/// Even a blank JPEG spends one bit on each block of 8 by 8 pixels.
const MAX_RATIO: u64 = 4 * 512;

pub fn read(mut file: impl Read) -> Result<Stored> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let mut decoder = Decoder::new(&bytes).context("its JPEG header is damaged or cut short")?;
    let (header, colours) = (decoder.header(), decoder.jpeg_color_space());
    ensure!(header.precision == 8, "it has {} bits, and trilerp reads JPEGs of 8", header.precision);
    let format = match colours {
        ColorSpace::Grayscale => PixelFormat::Grayscale,
        ColorSpace::Cmyk | ColorSpace::Ycck => PixelFormat::Cmyk,
        _ => PixelFormat::Rgb,
    };
    let layout = Layout::grid(
        DataType::U8,
        [usize::from(header.width), usize::from(header.height)].into(),
        format.bytes_per_pixel(),
    );
    let mut array = Array::claimed(layout, bytes.len() as u64, MAX_RATIO)?;
    decoder.set_output_format(format);
    let info =
        decoder.decode_image_into(&mut array.bytes).context("its JPEG data is damaged or cut short")?;
    let density = decoder.density();
    let unit = [(DensityUnit::Dpi, INCH), (DensityUnit::Dpcm, 0.01)]
        .into_iter()
        .find(|known| known.0 == density.unit)
        .map(|known| known.1);
    let spacing = Spacing::new([density.x, density.y, density.x].map(|count| 1.0 / f64::from(count)), unit)
        .filter(|_| unit.is_some() || density.x != density.y);
    let mut metadata = Metadata { spacing, icc_profile: info.icc_profile, ..Metadata::default() };
    if format == PixelFormat::Cmyk {
        // As Photoshop writes them, the inks are stored inverted.
        let rgb = |&[cyan, magenta, yellow, black]: &[u8; 4]| {
            [cyan, magenta, yellow].map(|ink| ((u32::from(ink) * u32::from(black) + 127) / 255) as u8)
        };
        (array.bytes, array.layout.shape[2]) = (array.bytes.as_chunks().0.iter().flat_map(rgb).collect(), 3);
        (metadata.icc_profile, metadata.notes) = (None, vec![super::CMYK_NOTE.into()]);
    }
    Ok(Stored::new(array, metadata).upright(decoder.exif_orientation().map_or(1, u16::from)))
}

pub fn check(layout: &Layout) -> Result<(u32, u32, usize)> {
    let picture @ (.., channels) = layout.picture("a JPEG", MAX_SIDE)?;
    let advice = if super::png::check(layout).is_ok() { ".png, .tif" } else { ".tif" };
    ensure!(channels % 2 == 1, "a JPEG cannot hold alpha: write {advice} or .npy");
    ensure!(layout.ty == DataType::U8, "a JPEG cannot hold {}: write {advice} or .npy", layout.ty);
    Ok(picture)
}

pub fn write(mut file: impl Write, array: &Array, metadata: &Metadata) -> Result<()> {
    let (width, height, channels) = check(&array.layout)?;
    let format = if channels == 1 { PixelFormat::Grayscale } else { PixelFormat::Rgb };
    let mut encoder = Encoder::new(&array.bytes, width as usize, height as usize, format)
        .quality(QUALITY)
        .subsampling(Subsampling::S444);
    if let Some(profile) = &metadata.icc_profile {
        encoder = encoder.icc_profile(profile);
    }
    if let Some(spacing) = metadata.spacing
        && let [Ok(x @ 1..), Ok(y @ 1..)] =
            spacing.density(INCH, 1e3).map(|count| u16::try_from(count.round() as u64))
    {
        encoder = encoder.density(spacing.unit.is_some().into(), x, y);
    }
    Ok(file.write_all(&encoder.encode()?)?)
}
