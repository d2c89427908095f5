//! OpenEXR files, with any channels. Of several parts, the first is read.

use std::io::{BufRead, Seek, Write};

use anyhow::{Context, Result, anyhow, bail, ensure};
use exr::block::UncompressedBlock;
use exr::block::lines::LineIndex;
use exr::block::reader::ChunksReader;
use exr::block::writer::ChunksWriter;
use exr::compression::Compression;
use exr::math::Vec2;
use exr::meta::BlockDescription;
use exr::meta::attribute::{ChannelDescription, ChannelList, IntegerBounds, LineOrder, SampleType};
use exr::meta::header::Header;
use trilerp::{Size, f16};

use super::metadata::Spacing;
use super::{Alpha, Array, DataType, Layout, Metadata, Stored};

/// A blank picture under DWA comes nearest.
const MAX_RATIO: u64 = 1 << 18;
const TYPES: [(SampleType, DataType); 3] =
    [(SampleType::F16, DataType::F16), (SampleType::F32, DataType::F32), (SampleType::U32, DataType::U32)];

fn data_type(channel: &ChannelDescription) -> DataType {
    TYPES.iter().find(|known| known.0 == channel.sample_type).map_or(DataType::F32, |known| known.1)
}

/// Where each channel lies in a texel. The file lists them by name, and a texel has its colours and alpha first.
fn places(header: &Header) -> Vec<usize> {
    let rank = |channel: &ChannelDescription| {
        ["R", "G", "B", "Y", "A"].iter().position(|&name| channel.name.eq(name)).unwrap_or(5)
    };
    let ranks = Vec::from_iter(header.channels.list.iter().map(rank).zip(0..));
    ranks.iter().map(|own| ranks.iter().filter(|&other| other < own).count()).collect()
}

/// The bytes of one channel along one line of a block.
fn line_of(
    layout: &Layout,
    places: &[usize],
    line: LineIndex,
) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
    let (item, channels) = (layout.ty.bytes(), places.len());
    let first = (line.position.y() * layout.shape[1] + line.position.x()) * channels + places[line.channel];
    (0..line.sample_count).map(move |x| (first + x * channels) * item).map(move |start| start..start + item)
}

/// Channels of several types are held in one that is exact for all of them.
fn convert(from: DataType, bytes: &[u8], to: DataType, place: &mut [u8]) {
    match to {
        _ if from == to => place.copy_from_slice(bytes),
        DataType::F16 => place.copy_from_slice(&f16::from_f64(from.decode(bytes)).to_ne_bytes()),
        DataType::F32 => place.copy_from_slice(&(from.decode(bytes) as f32).to_ne_bytes()),
        DataType::U32 => place.copy_from_slice(&(from.decode(bytes).round() as u32).to_ne_bytes()),
        _ => place.copy_from_slice(&from.decode(bytes).to_ne_bytes()),
    }
}

fn explain(error: exr::error::Error, part: &str) -> anyhow::Error {
    match error {
        exr::error::Error::NotSupported(feature) => anyhow!(
            "it is OpenEXR of a kind that trilerp does not read ({feature}): save it flat, as RGB, with ZIP or PIZ, as with oiiotool"
        ),
        other => anyhow!(other).context(format!("its OpenEXR {part} is damaged or cut short")),
    }
}

pub fn read(file: impl BufRead + Seek, file_bytes: u64) -> Result<Stored> {
    let reader = exr::block::read(file, false).map_err(|error| explain(error, "header"))?;
    let (header, others) = reader.headers().split_first().context("it has no part")?;
    let notes = Vec::from_iter(
        (!others.is_empty())
            .then(|| format!("it has {} parts, and only the first is read", others.len() + 1)),
    );
    let (header, channels) = (header.clone(), &header.channels.list);
    ensure!(!header.deep, "it holds deep data: flatten it");
    ensure!(
        channels.iter().all(|channel| channel.sampling == Vec2(1, 1)),
        "its chroma is subsampled: convert it to RGB"
    );
    let has = |ty: DataType| channels.iter().any(|channel| data_type(channel) == ty);
    let ty = match [DataType::F16, DataType::F32, DataType::U32].map(has) {
        [true, false, false] => DataType::F16,
        [false, false, true] => DataType::U32,
        [.., false] => DataType::F32,
        _ => DataType::F64,
    };
    let (size, places) = ([header.layer_size.width(), header.layer_size.height()].into(), places(&header));
    let (mut array, mut filled) =
        (Array::claimed(Layout::grid(ty, size, places.len()), file_bytes, MAX_RATIO)?, 0);
    let blocks =
        reader.filter_chunks(false, |_, tile, block| block.layer == 0 && tile.is_largest_resolution_level());
    let outcome = blocks.and_then(|blocks| {
        blocks.decompress_sequential(false, |_, block| {
            for line in block.lines(&header.channels) {
                let stored = data_type(&header.channels.list[line.location.channel]);
                for (place, bytes) in line_of(&array.layout, &places, line.location)
                    .zip(line.value.chunks_exact(stored.bytes()))
                {
                    convert(stored, bytes, ty, &mut array.bytes[place]);
                }
                filled += line.location.sample_count;
            }
            Ok(())
        })
    });
    outcome.map_err(|error| explain(error, "data"))?;
    ensure!(filled == array.layout.count(), "it is cut short: some of its blocks are missing");
    let is_last_alpha = header
        .channels
        .list
        .iter()
        .zip(&places)
        .any(|(channel, place)| channel.name.eq("A") && place + 1 == places.len());
    let aspect = f64::from(header.shared_attributes.pixel_aspect);
    let metadata = Metadata {
        alpha: is_last_alpha.then_some(Alpha::Premultiplied),
        spacing: Spacing::new([aspect, 1.0, 1.0], None).filter(|_| aspect != 1.0),
        exr: Some(Box::new(header)),
        notes,
        ..Metadata::default()
    };
    Ok(Stored::new(array, metadata))
}

/// A display window, and where the data's first texel lies from its own.
#[derive(Clone, Copy)]
pub struct Frame {
    pub size: Size,
    pub data_origin: [f64; 2],
}

pub(super) fn frame_of(header: &Header) -> Option<Frame> {
    let (display, data) = (header.shared_attributes.display_window, header.data_window());
    let from_display = |data: i32, display: i32| f64::from(data) - f64::from(display);
    (display != data && display.size.area() > 0).then(|| Frame {
        size: [display.size.0, display.size.1].into(),
        data_origin: [
            from_display(data.position.0, display.position.0),
            from_display(data.position.1, display.position.1),
        ],
    })
}

pub(super) fn reframe(header: &mut Header, size: Size, frame: Frame) -> Result<()> {
    let display = &mut header.shared_attributes.display_window;
    let moved = |at: i32, old: usize, new: usize| (f64::from(at) * new as f64 / old as f64).round();
    let corner = [
        moved(display.position.0, display.size.0, frame.size[0]),
        moved(display.position.1, display.size.1, frame.size[1]),
    ];
    let data = [0, 1].map(|axis| corner[axis] + frame.data_origin[axis]);
    ensure!(
        corner.iter().chain(&data).all(|at| at.abs() < f64::from(1 << 30)),
        "its windows would lie too far out for OpenEXR"
    );
    *display =
        IntegerBounds::new(Vec2(corner[0] as i32, corner[1] as i32), Vec2(frame.size[0], frame.size[1]));
    (header.own_attributes.layer_position, header.layer_size) =
        (Vec2(data[0] as i32, data[1] as i32), Vec2(size[0], size[1]));
    Ok(())
}

/// A resize stretches both windows. Otherwise the data window grows about its centre.
pub(super) fn regrid(header: &mut Header, size: Size, is_resize: bool) {
    let (old, new) =
        (header.layer_size, Vec2(size[0], size.get(1).copied().unwrap_or(header.layer_size.height())));
    let stretched = |Vec2(x, y): Vec2<i32>| {
        let scale =
            |place: i32, from: usize, to: usize| (f64::from(place) * to as f64 / from as f64).round() as i32;
        Vec2(scale(x, old.0, new.0), scale(y, old.1, new.1))
    };
    let (display, position) =
        (&mut header.shared_attributes.display_window, &mut header.own_attributes.layer_position);
    if is_resize {
        let sides = stretched(display.size.to_i32());
        *display = IntegerBounds::new(
            stretched(display.position),
            Vec2(sides.0.max(1) as usize, sides.1.max(1) as usize),
        );
        *position = stretched(*position);
    } else {
        *position = Vec2(
            position.0 - (new.0 as i32 - old.0 as i32) / 2,
            position.1 - (new.1 as i32 - old.1 as i32) / 2,
        );
    }
    header.layer_size = new;
}

pub fn check(layout: &Layout, metadata: &Metadata) -> Result<Header> {
    if let Some(old) = &metadata.exr {
        let grid = layout.series_of_grids(None)?;
        ensure!(
            grid.size.len() == 2,
            "an OpenEXR file holds one image, not {}: write .tif or .npy",
            grid.size
        );
        let mut header = Header { layer_size: Vec2(grid.size[0], grid.size[1]), ..*old.clone() };
        header.shared_attributes.pixel_aspect =
            metadata.spacing.map_or(1.0, |Spacing { sides, .. }| (sides[0] / sides[1]) as f32);
        if let Some(&(ty, _)) = TYPES.iter().find(|known| metadata.has_new_type && known.1 == layout.ty) {
            header.channels = ChannelList::new(
                old.channels
                    .list
                    .iter()
                    .map(|old| ChannelDescription { sample_type: ty, ..old.clone() })
                    .collect(),
            );
        } else if metadata.has_new_type {
            bail!("an OpenEXR file cannot hold {}: write .tif or .npy", layout.ty);
        }
        let compression = Some(old.compression).filter(|compression| !compression.may_loose_data());
        return Ok(header.with_encoding(
            compression.unwrap_or(Compression::ZIP16),
            BlockDescription::ScanLines,
            LineOrder::Increasing,
        ));
    }
    let (width, height, channels) = layout.picture("an OpenEXR file", i32::MAX as usize / 2)?;
    let Some(&(ty, _)) = TYPES.iter().find(|known| known.1 == layout.ty) else {
        bail!("an OpenEXR file cannot hold {}: write .tif or .npy", layout.ty)
    };
    let names = ["Y", "AY", "BGR", "ABGR"][channels - 1];
    let list = (0..channels).map(|index| ChannelDescription::named(&names[index..=index], ty)).collect();
    let mut header = Header::new("".into(), (width as usize, height as usize), list);
    header.own_attributes.layer_name = None;
    Ok(header.with_encoding(Compression::ZIP16, BlockDescription::ScanLines, LineOrder::Increasing))
}

pub fn write(file: impl Write + Seek, array: &Array, metadata: &Metadata) -> Result<()> {
    let header = check(&array.layout, metadata)?;
    let places = places(&header);
    Ok(exr::block::write(file, [header].into_iter().collect(), false, |meta, writer| {
        let channels = &meta.headers[0].channels;
        let blocks = meta.collect_ordered_blocks(|index| {
            UncompressedBlock::from_lines(channels, index, |line| {
                let stored = data_type(&channels.list[line.location.channel]);
                for (from, place) in line_of(&array.layout, &places, line.location)
                    .zip(line.value.chunks_exact_mut(stored.bytes()))
                {
                    convert(array.layout.ty, &array.bytes[from], stored, place);
                }
            })
        });
        let mut compressor = writer.sequential_blocks_compressor(&meta);
        blocks.into_iter().try_for_each(|(index, block)| compressor.compress_block(index, block))
    })?)
}
