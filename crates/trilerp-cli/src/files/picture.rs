//! PNG and JPEG files.

use std::io::{BufRead, Seek, Write};

use anyhow::{Context, Result, bail, ensure};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{PngDecoder, PngEncoder};
use image::{ColorType, ImageDecoder, ImageEncoder, ImageFormat};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Array, DataType, Layout, MAX_DEFLATE_RATIO};

const JPEG_QUALITY: u8 = 95;
/// Even a blank JPEG spends one bit on each block of 8 by 8 pixels.
const MAX_JPEG_PIXELS_PER_BYTE: u64 = 512;
/// A PNG may have one bit for each pixel.
const MAX_PNG_PIXELS_PER_BYTE: u64 = 8 * MAX_DEFLATE_RATIO;

/// Reads either kind, since pictures are often saved under the other's extension.
pub fn read(mut file: impl BufRead + Seek, file_bytes: u64) -> Result<Array> {
    match image::guess_format(file.fill_buf()?) {
        Ok(ImageFormat::Png) => read_png(file, file_bytes),
        Ok(ImageFormat::Jpeg) => read_jpeg(file, file_bytes),
        _ => bail!("it does not start as a PNG or a JPEG does"),
    }
}

fn read_png(file: impl BufRead + Seek, file_bytes: u64) -> Result<Array> {
    let decoder = PngDecoder::new(file).context("its PNG header is damaged or cut short")?;
    let ((width, height), colour) = (decoder.dimensions(), decoder.color_type());
    let ty = if colour.bytes_per_pixel() == colour.channel_count() { DataType::U8 } else { DataType::U16 };
    let size = [width as usize, height as usize];
    let mut array = pixels(ty, size, colour.channel_count().into(), file_bytes, MAX_PNG_PIXELS_PER_BYTE)?;
    decoder.read_image(&mut array.bytes).context("its PNG data is damaged or cut short")?;
    Ok(array)
}

/// The `image` crate gives no way to ask this decoder to be strict, and so paints a missing half grey.
fn read_jpeg(file: impl BufRead + Seek, file_bytes: u64) -> Result<Array> {
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    // Cameras leave stray bytes between headers, which harm no pixel.
    let mut decoder = JpegDecoder::new_with_options(file, options.set_strict_mode(false));
    decoder.decode_headers().context("its JPEG header is damaged or cut short")?;
    let (width, height) = decoder.dimensions().context("its JPEG header has no size")?;
    let is_grey = decoder.input_colorspace() == Some(ColorSpace::Luma);
    let colour = if is_grey { ColorSpace::Luma } else { ColorSpace::RGB };
    decoder.set_options(options.set_strict_mode(true).jpeg_set_out_colorspace(colour));
    let channels = colour.num_components();
    let mut array = pixels(DataType::U8, [width, height], channels, file_bytes, MAX_JPEG_PIXELS_PER_BYTE)?;
    decoder.decode_into(&mut array.bytes).context("its JPEG data is damaged or cut short")?;
    Ok(array)
}

/// Room for the pixels that a header claims, if the file can hold them.
fn pixels(
    ty: DataType,
    size: [usize; 2],
    channels: usize,
    file_bytes: u64,
    most_per_byte: u64,
) -> Result<Array> {
    let size = trilerp::Size::from(size);
    ensure!(
        size.count() as u64 / most_per_byte <= file_bytes,
        "it is cut short: its header claims {size} pixels, more than it holds"
    );
    Array::zeros(Layout::grid(ty, size, channels))
}

/// What an encoder is told.
pub struct Header {
    width: u32,
    height: u32,
    colour: ColorType,
}

impl Header {
    pub fn png(layout: &Layout) -> Result<Self> {
        Self::new("PNG", layout, i32::MAX as usize)
    }

    pub fn jpeg(layout: &Layout) -> Result<Self> {
        let header = Self::new("JPEG", layout, u16::MAX.into())?;
        ensure!(!header.colour.has_alpha(), "a JPEG cannot hold alpha: write .png or .npy");
        ensure!(layout.ty == DataType::U8, "a JPEG cannot hold {}: write .png or .npy", layout.ty);
        Ok(header)
    }

    fn new(name: &str, layout: &Layout, longest: usize) -> Result<Self> {
        let Ok((size, channels)) = layout.size_and_channels(Some(2)) else {
            bail!("a {name} holds one image, not data of shape {:?}: write .npy", layout.shape)
        };
        ensure!(size.iter().all(|&side| side <= longest), "a {name} cannot be {size}: write .npy");
        let colours = match layout.ty {
            DataType::U8 => [ColorType::L8, ColorType::La8, ColorType::Rgb8, ColorType::Rgba8],
            DataType::U16 => [ColorType::L16, ColorType::La16, ColorType::Rgb16, ColorType::Rgba16],
            other => bail!("a {name} cannot hold {other}: write .npy"),
        };
        Ok(Self { width: size[0] as u32, height: size[1] as u32, colour: colours[channels - 1] })
    }

    fn encode(self, encoder: impl ImageEncoder, array: &Array) -> Result<()> {
        Ok(encoder.write_image(&array.bytes, self.width, self.height, self.colour.into())?)
    }
}

pub fn write_png(file: impl Write, array: &Array) -> Result<()> {
    Header::png(&array.layout)?.encode(PngEncoder::new(file), array)
}

pub fn write_jpeg(file: impl Write, array: &Array) -> Result<()> {
    Header::jpeg(&array.layout)?.encode(JpegEncoder::new_with_quality(file, JPEG_QUALITY), array)
}
