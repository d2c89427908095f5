//! One page of a TIFF: its kind, and the decoding of its strips or tiles.

use std::io::{Read, Seek};

use anyhow::{Context, Result, bail, ensure};
use tiff::tags::{SampleFormat, Tag};

use super::codec::{Codec, Rows};
use super::directory::{Directory, Tiff};
use super::{sample_format, samples};
use crate::files::{DataType, zeros};

/// Tiles that are left out come nearest.
pub(super) const MAX_RATIO: u64 = 1 << 18;
pub(super) const YCBCR: u64 = 6;
const IMAGE_DEPTH: Tag = Tag::Unknown(32_997);
const TILE_DEPTH: Tag = Tag::Unknown(32_998);
const FAX_OPTIONS: Tag = Tag::Unknown(292);

/// What the pages of one volume share.
#[derive(Clone, PartialEq)]
pub(super) struct Page {
    pub size: [usize; 3],
    pub samples: usize,
    pub bits: usize,
    pub ty: DataType,
    pub photometric: u64,
    pub is_planar: bool,
}

/// How one page is stored.
struct Chunks {
    size: [usize; 3],
    /// Along x, y, z and the planes.
    counts: [usize; 4],
    offsets: Vec<u64>,
    lengths: Vec<u64>,
    codec: Codec,
    predictor: u64,
    has_reversed_bits: bool,
    jpeg_tables: Vec<u8>,
}

impl Page {
    pub fn of(tiff: &mut Tiff<impl Read + Seek>, directory: &Directory) -> Result<Self> {
        let mut number = |tag, default| tiff.number_or(directory, tag, default);
        let size = [number(Tag::ImageWidth, 0)?, number(Tag::ImageLength, 0)?, number(IMAGE_DEPTH, 1)?];
        let (samples, is_planar) =
            (number(Tag::SamplesPerPixel, 1)?, number(Tag::PlanarConfiguration, 1)? == 2);
        let is_valid =
            size.iter().all(|side| (1..=u32::MAX.into()).contains(side)) && (1..1 << 16).contains(&samples);
        ensure!(
            is_valid,
            "its TIFF structure is damaged: a page has the size {size:?}, with {samples} samples"
        );
        let photometric = number(Tag::PhotometricInterpretation, if samples < 3 { 1 } else { 2 })?;
        let mut shared = |tag, what| match &tiff.numbers(directory, tag, samples.min(16) as usize)?[..] {
            [] => Ok(1),
            [first, others @ ..] if others.iter().all(|other| other == first) => Ok(*first),
            each => bail!("its samples differ in their {what}, {each:?}: save them in one type"),
        };
        let (bits, format) = (shared(Tag::BitsPerSample, "bits")?, shared(Tag::SampleFormat, "formats")?);
        let format = SampleFormat::from_u16_exhaustive(format as u16);
        ensure!(
            matches!(format, SampleFormat::Uint | SampleFormat::Int | SampleFormat::IEEEFP),
            "its samples are complex or untyped, and trilerp reads a TIFF's integers and real floats"
        );
        let width =
            if format == SampleFormat::IEEEFP { bits } else { bits.clamp(8, 128).next_power_of_two() };
        let suits = |ty: &DataType| {
            *ty != DataType::BF16 && sample_format(*ty) == format && 8 * ty.bytes() as u64 == width
        };
        let ty = DataType::ALL.iter().copied().find(suits).filter(|_| bits > 0).with_context(|| {
            format!("its samples have {bits} bits, and trilerp reads integers of 1 to 64, and floats of 16, 32 and 64")
        })?;
        let (size, samples) = (size.map(|side| side as usize), samples as usize);
        Ok(Self { size, samples, bits: bits as usize, ty, photometric, is_planar: is_planar && samples > 1 })
    }

    /// The numbers in it.
    pub fn count(&self) -> usize {
        self.size.iter().fold(self.samples, |count, &side| count.saturating_mul(side))
    }

    /// The samples of a pixel that lie in one chunk.
    fn interleaved(&self) -> usize {
        if self.is_planar { 1 } else { self.samples }
    }

    fn row_bytes(&self, width: usize) -> usize {
        (width * self.interleaved() * self.bits).div_ceil(8)
    }

    /// Whether its YCbCr stays so when it is decoded.
    pub fn gives_ycbcr(&self, tiff: &mut Tiff<impl Read + Seek>, directory: &Directory) -> Result<bool> {
        Ok(self.photometric == YCBCR && (self.is_planar || codec_of(tiff, directory)? != Codec::Jpeg))
    }

    fn chunks(&self, tiff: &mut Tiff<impl Read + Seek>, directory: &Directory) -> Result<Chunks> {
        let (codec, is_tiled) = (codec_of(tiff, directory)?, directory.has(Tag::TileWidth));
        let mut side = |tag, default| {
            tiff.number_or(directory, tag, default).map(|side| side.min(u32::MAX.into()) as usize)
        };
        let size = match is_tiled {
            true => [side(Tag::TileWidth, 0)?, side(Tag::TileLength, 0)?, side(TILE_DEPTH, 1)?],
            false => [self.size[0], side(Tag::RowsPerStrip, u64::MAX)?.min(self.size[1]), 1],
        };
        ensure!(!size.contains(&0), "its strips or tiles have the size {size:?}");
        let [x, y, z] = [0, 1, 2].map(|axis| self.size[axis].div_ceil(size[axis]));
        let counts = [x, y, z, self.samples / self.interleaved()];
        let padded =
            [x, y, z].iter().chain(&size).fold(self.samples, |count, &side| count.saturating_mul(side));
        ensure!(padded as u64 / MAX_RATIO <= tiff.length, "its tiles of {size:?} are more than it holds");

        let count = counts.iter().product();
        let mut listed = |of_tiles, of_strips| {
            tiff.numbers(directory, if directory.has(of_tiles) { of_tiles } else { of_strips }, count)
        };
        let (offsets, mut lengths) = (
            listed(Tag::TileOffsets, Tag::StripOffsets)?,
            listed(Tag::TileByteCounts, Tag::StripByteCounts)?,
        );
        if lengths.is_empty() && (count == 1 || codec == Codec::None) {
            lengths = offsets.iter().map(|&offset| tiff.length.saturating_sub(offset)).collect();
        }
        ensure!(offsets.len().min(lengths.len()) == count, "it lists fewer strips or tiles than its {count}");
        let is_predicted = !matches!(codec, Codec::None | Codec::Jpeg);
        Ok(Chunks {
            size,
            counts,
            offsets,
            lengths,
            codec,
            predictor: if is_predicted { tiff.number_or(directory, Tag::Predictor, 1)? } else { 1 },
            has_reversed_bits: codec != Codec::Jpeg && tiff.number_or(directory, Tag::FillOrder, 1)? == 2,
            jpeg_tables: tiff.bytes(directory, Tag::JPEGTables)?.unwrap_or_default(),
        })
    }

    /// Refuses a page that is valid, but stored in a way that is not read.
    pub fn check_supported(&self, tiff: &mut Tiff<impl Read + Seek>, directory: &Directory) -> Result<()> {
        let (codec, predictor) = (codec_of(tiff, directory)?, tiff.number_or(directory, Tag::Predictor, 1)?);
        let feature = match codec {
            Codec::Jpeg if self.bits != 8 => format!("JPEG of {} bits", self.bits),
            Codec::Jpeg if ![1, 3, 4].contains(&self.interleaved()) => {
                format!("JPEG of {} samples", self.samples)
            }
            Codec::Huffman | Codec::Group3 | Codec::Group4 if self.bits * self.interleaved() != 1 => {
                "fax compression of several bits".into()
            }
            Codec::None | Codec::Jpeg => return Ok(()),
            _ if predictor > 3 || predictor > 1 && self.bits != 8 * self.ty.bytes() => {
                format!("the predictor {predictor} for {} bits", self.bits)
            }
            _ => return Ok(()),
        };
        bail!(
            "it has {feature}, which trilerp does not read: save it uncompressed, or with LZW, deflate or zstd"
        )
    }

    /// Says where libtiff and tifffile would read it differently.
    pub fn doubts(&self, tiff: &mut Tiff<impl Read + Seek>, directory: &Directory) -> Result<Vec<String>> {
        let is_unused =
            codec_of(tiff, directory)? == Codec::None && tiff.number_or(directory, Tag::Predictor, 1)? > 1;
        let has_no_order =
            !tiff.is_big_endian && self.bits.is_multiple_of(8) && self.bits != 8 * self.ty.bytes();
        let doubts = [
            is_unused.then(|| {
                "it names a predictor but is not compressed, so none is applied, as in libtiff".into()
            }),
            has_no_order.then(|| {
                format!("its samples of {} bits are read with the high byte first, as in tifffile", self.bits)
            }),
        ];
        Ok(doubts.into_iter().flatten().collect())
    }

    /// Fills `place`, which holds zeros, with its pixels. With `later`, it is the plane that lies so many after the
    /// page's own, and has no directory.
    pub fn decode(
        &self,
        tiff: &mut Tiff<impl Read + Seek>,
        directory: &Directory,
        later: usize,
        place: &mut [u8],
    ) -> Result<()> {
        let chunks = self.chunks(tiff, directory)?;
        ensure!(
            later == 0 || chunks.codec == Codec::None && !directory.has(Tag::TileWidth),
            "it has no directory"
        );
        let page_bytes = self.row_bytes(self.size[0]) * self.size[1] * chunks.counts[3];
        let ([width, height, depth], [side, rows, slices], [across, down, deep, _]) =
            (self.size, chunks.size, chunks.counts);
        let (item, texel) = (self.ty.bytes(), self.ty.bytes() * self.samples);
        let part = item * self.interleaved();
        let mut apart: Vec<u8> = Vec::new();
        for (index, (&offset, &length)) in chunks.offsets.iter().zip(&chunks.lengths).enumerate() {
            // GDAL and tifffile leave out a chunk that is empty.
            if (offset, length) == (0, 0) {
                continue;
            }
            let [left, top, front] =
                [index % across * side, index / across % down * rows, index / across / down % deep * slices];
            let plane = index / across / down / deep;
            let (kept_rows, kept_slices) = (rows.min(height - top), slices.min(depth - front));
            let (needed, start) = (
                ((kept_slices - 1) * rows + kept_rows) * side * part,
                offset.saturating_add((later * page_bytes) as u64),
            );
            let first = ((front * height + top) * width + left) * texel;
            if (side, part, kept_slices) == (width, texel, 1) {
                self.decode_chunk(tiff, &chunks, start, length, &mut place[first..][..needed])?;
                continue;
            }
            if apart.len() < needed {
                apart = zeros(needed)?;
            }
            self.decode_chunk(tiff, &chunks, start, length, &mut apart[..needed])?;
            for (number, row) in apart[..needed]
                .chunks(side * part)
                .enumerate()
                .filter(|(number, _)| number % rows < kept_rows)
            {
                let at = first + (number / rows * height + number % rows) * width * texel;
                let texels = &mut place[at..][..side.min(width - left) * texel];
                if part == texel {
                    texels.copy_from_slice(&row[..texels.len()]);
                } else {
                    texels
                        .chunks_mut(texel)
                        .zip(row.chunks(part))
                        .for_each(|(texel, number)| texel[plane * part..][..part].copy_from_slice(number));
                }
            }
        }
        Ok(())
    }

    /// Fills whole rows of numbers.
    fn decode_chunk(
        &self,
        tiff: &mut Tiff<impl Read + Seek>,
        chunks: &Chunks,
        offset: u64,
        length: u64,
        numbers: &mut [u8],
    ) -> Result<()> {
        let (item, samples, width, is_big_endian) =
            (self.ty.bytes(), self.interleaved(), chunks.size[0], tiff.is_big_endian);
        let (row, bytes_each) = (width * samples * item, self.row_bytes(width));
        let is_packed = self.bits != 8 * item;
        let mut packed = if is_packed { zeros(numbers.len() / row * bytes_each)? } else { Vec::new() };
        let bytes = if is_packed { &mut packed[..] } else { &mut *numbers };
        let reverse = |bytes: &mut [u8]| {
            bytes.iter_mut().filter(|_| chunks.has_reversed_bits).for_each(|byte| *byte = byte.reverse_bits())
        };
        if chunks.codec == Codec::None {
            ensure!(
                length >= bytes.len() as u64,
                "a strip or a tile has {length} bytes, not {}",
                bytes.len()
            );
            tiff.read_at(offset, bytes)?;
            reverse(bytes);
        } else {
            // No codec swells its data this much, and chunks may all claim the whole file.
            let mut data = tiff.bytes_at(offset, length.min(16 * bytes.len() as u64 + (1 << 16)))?;
            reverse(&mut data);
            let rows = Rows {
                width,
                samples,
                bytes_each,
                jpeg_tables: &chunks.jpeg_tables,
                is_ycbcr: self.photometric == YCBCR,
            };
            chunks.codec.decode(data, &rows, bytes)?;
        }
        for (index, row) in numbers.chunks_mut(row).enumerate() {
            if is_packed {
                samples::unpack(&packed[index * bytes_each..], self.bits, self.ty, row);
            } else if chunks.predictor == 3 {
                samples::gather_floats(row, item, samples);
            } else if item > 1 && is_big_endian != cfg!(target_endian = "big") {
                row.chunks_exact_mut(item).for_each(<[u8]>::reverse);
            }
            if chunks.predictor == 2 {
                samples::accumulate(row, item, samples);
            }
        }
        Ok(())
    }
}

fn codec_of(tiff: &mut Tiff<impl Read + Seek>, directory: &Directory) -> Result<Codec> {
    Codec::of(
        tiff.number_or(directory, Tag::Compression, 1)?,
        tiff.number_or(directory, FAX_OPTIONS, 0)? & 1 == 1,
    )
}
