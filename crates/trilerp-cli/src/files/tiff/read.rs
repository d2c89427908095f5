//! Reading a TIFF: which pages make its volume, and what it says of them.

use std::io::{Read, Seek};

use anyhow::{Context, Result, bail, ensure};
use tiff::tags::Tag;

use super::colours::Colours;
use super::directory::{Directory, Tiff};
use super::hyperstack::Style;
use super::page::{MAX_RATIO, Page, YCBCR};
use super::{Arrangement, EXTRA_SAMPLES, Hyperstack, RESOLUTION_UNITS, imagej, ome, shaped};
use crate::files::metadata::Spacing;
use crate::files::{Alpha, Array, Layout, Metadata, Numbers, Palette, Stored};

const IMAGEJ_METADATA: Tag = Tag::Unknown(50_839);
const INK_SET: Tag = Tag::Unknown(332);
const WHITE_IS_ZERO: u64 = 0;
const RGB: u64 = 2;
const PALETTE: u64 = 3;
const INKS: u64 = 5;
/// The bits of `NewSubfileType` for a thumbnail and for a mask.
const AUXILIARY: u64 = 0b101;

/// The pages that make the volume.
struct Selection {
    page: Page,
    stack: Hyperstack,
    /// For each of the stack's pages, its directory. It is empty if they follow the first, with no directories of their own.
    directories: Vec<Option<usize>>,
    first: usize,
}

struct Reader<'a, R> {
    tiff: Tiff<R>,
    directories: &'a [Directory],
    metadata: Metadata,
}

pub fn read(file: impl Read + Seek, file_bytes: u64, name: &str, palette: Palette) -> Result<Stored> {
    let (tiff, directories) = Tiff::open(file, file_bytes)?;
    let mut reader = Reader { tiff, directories: &directories, metadata: Metadata::default() };
    let mut selection = reader.select(name)?;
    selection.page.check_supported(&mut reader.tiff, &directories[selection.first])?;
    let colours = reader.colours(&selection, palette)?;
    let (ty, samples) = colours.result(&selection.page);
    reader.make_grid(&mut selection, samples);
    reader.describe(&selection, &colours)?;
    let (Reader { mut tiff, metadata, .. }, Selection { page, stack, first, .. }) = (reader, &selection);

    let [width, height, _] = page.size;
    let size = if stack.slices > 1 { [width, height, stack.slices].into() } else { [width, height].into() };
    let layout = Layout::grid(ty, size, samples * stack.channels).in_series(&stack.series);
    let mut array = Array::claimed(layout, file_bytes, MAX_RATIO)?;
    for (number, place) in
        array.bytes.chunks_mut(page.count() / page.samples * samples * ty.bytes()).enumerate()
    {
        let (directory, later) =
            selection.directories.get(number).map_or((Some(*first), number), |&own| (own, 0));
        let Some(directory) = directory else { continue };
        colours
            .convert(page, place, |place| page.decode(&mut tiff, &directories[directory], later, place))
            .with_context(|| {
            format!("page {} of {} is damaged or cut short", number + 1, stack.pages() / page.size[2])
        })?;
    }

    let (series, x) = (array.layout.series, array.layout.series + size.len() - 1);
    let channel = x + 1..array.layout.shape.len();
    let (inner, outer) = if samples == 1 { (vec![x, x - 1], channel) } else { (vec![x + 1, x, x - 1], 0..0) };
    let pages = stack.order.chars().flat_map(|axis| match axis {
        'C' => outer.clone().rev(),
        'Z' => (series..x - 1).rev(),
        _ => (0..series).rev(),
    });
    let orientation = tiff.number_or(&directories[*first], Tag::Orientation, 1)? as u16;
    Ok(Stored::new(array, metadata).in_order(inner.into_iter().chain(pages)).upright(orientation))
}

impl<R: Read + Seek> Reader<'_, R> {
    fn select(&mut self, name: &str) -> Result<Selection> {
        let mut pages = Vec::new();
        for (number, directory) in self.directories.iter().enumerate() {
            pages.extend(
                (self.tiff.number_or(directory, Tag::NewSubfileType, 0)? & AUXILIARY == 0).then_some(number),
            );
        }
        let first = pages.first().copied().unwrap_or(0);
        let description =
            self.tiff.bytes(&self.directories[first], Tag::ImageDescription)?.unwrap_or_default();
        let text = String::from_utf8_lossy(description.split(|&byte| byte == 0).next().unwrap_or_default());
        let text = text.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
        if ome::is_ome(text)
            && let Some((stack, directories)) =
                ome::parse(text, name, self.directories.len(), &mut self.metadata)?
        {
            return self.select_listed(stack, directories);
        }

        let page = Page::of(&mut self.tiff, &self.directories[first])?;
        let is_alike = |&&number: &&usize| {
            Page::of(&mut self.tiff, &self.directories[number]).is_ok_and(|other| other == page)
        };
        let alike = Vec::from_iter(
            [&first].into_iter().chain(pages.iter().skip(1).filter(is_alike)).map(|&number| Some(number)),
        );
        if let others @ 1.. = pages.len().saturating_sub(alike.len()) {
            self.metadata.notes.push(format!(
                "{others} of its pages differ from the first in size or type, and are left out"
            ));
        }
        let described = match text.starts_with("ImageJ=") {
            true => Some(imagej::parse(text, &page, alike.len(), &mut self.metadata)?),
            false => shaped::parse(text, &page, alike.len(), &mut self.metadata.notes),
        };
        let stack = described.unwrap_or_else(|| Hyperstack::of_slices(alike.len()));
        let (stated, held) = (stack.pages(), alike.len());
        // Past 4 GB, ImageJ writes only the first page's directory, as tifffile does on request.
        let follow_first = held < stated
            && stated.saturating_mul(page.count()) as u64 / 8 <= self.tiff.length / page.bits as u64;
        ensure!(
            held == stated || follow_first,
            "its description speaks of {stated} pages, but it has {held}: it is cut short, or was saved with another's description"
        );
        Ok(Selection { page, stack, directories: if follow_first { Vec::new() } else { alike }, first })
    }

    fn select_listed(&mut self, stack: Hyperstack, directories: Vec<Option<usize>>) -> Result<Selection> {
        let mut listed = directories.iter().flatten().copied();
        let first = listed.next().context("its OME description lists none of its pages")?;
        let page = Page::of(&mut self.tiff, &self.directories[first])?;
        for number in listed {
            ensure!(
                Page::of(&mut self.tiff, &self.directories[number])? == page,
                "page {} differs in size or type from the others of its OME image",
                number + 1
            );
        }
        Ok(Selection { page, stack, directories, first })
    }

    /// Makes a series of what a volume with channels cannot hold: pages that are volumes, or channels with several samples.
    fn make_grid(&mut self, Selection { page, stack, .. }: &mut Selection, samples: usize) {
        let has_both = stack.channels > 1 && samples > 1;
        if !has_both && page.size[2] == 1 {
            return;
        }
        // The pages stay in the file's order, so the axes are listed in that.
        let axes = stack
            .order
            .chars()
            .rev()
            .flat_map(|axis| if axis == 'T' { stack.series.clone() } else { vec![stack.side(axis)] });
        let mut series = Vec::from_iter(axes.filter(|&side| side > 1));
        let ends_in_slices = stack.order.chars().find(|&axis| stack.side(axis) > 1) == Some('Z');
        let slices =
            if page.size[2] == 1 && ends_in_slices { series.pop().unwrap_or(1) } else { page.size[2] };
        if has_both {
            self.metadata.notes.push(format!(
                "each of its channels has {samples} samples, so its pages count as a series of {series:?}"
            ));
        }
        *stack = Hyperstack { series, sides: stack.sides, unit: stack.unit, ..Hyperstack::of_slices(slices) };
    }

    fn colours(
        &mut self,
        Selection { page, stack, first, .. }: &Selection,
        palette: Palette,
    ) -> Result<Colours> {
        let (tiff, directory) = (&mut self.tiff, &self.directories[*first]);
        let colours = match page.photometric {
            // A microscope's table only tints its counts.
            PALETTE
                if palette == Palette::Indices || matches!(stack.style, Style::ImageJ(_) | Style::Ome(_)) =>
            {
                Colours::Stored
            }
            PALETTE => Colours::Palette(self.colour_table(directory)?),
            // tifffile calls a mask's 1 black, and reads it as true.
            _ if page.bits == 1 => {
                Colours::Bilevel { is_inverted: page.photometric == WHITE_IS_ZERO && !stack.is_shaped }
            }
            WHITE_IS_ZERO => Colours::WhiteIsZero,
            INKS if page.samples >= 4 && tiff.number_or(directory, INK_SET, 1)? == 1 => Colours::Cmyk,
            YCBCR if page.samples > 1 && page.gives_ycbcr(tiff, directory)? => {
                let steps = tiff.numbers(directory, Tag::ChromaSubsampling, 2)?;
                ensure!(
                    steps == [1, 1],
                    "its chroma is subsampled, which trilerp reads only in JPEG: convert it to RGB"
                );
                Colours::YCbCr
            }
            8..=10 => bail!("its colours are CIE L*a*b*, which trilerp does not read: convert them to RGB"),
            _ => Colours::Stored,
        };
        colours.check(page).map(|()| colours)
    }

    fn colour_table(&mut self, directory: &Directory) -> Result<Vec<u16>> {
        let entries = self.tiff.numbers(directory, Tag::ColorMap, 3 << 16)?;
        // Old writers gave 8 bits where 16 are due.
        let scale = if entries.iter().all(|&entry| entry < 256) { 257 } else { 1 };
        Ok(entries.into_iter().map(|entry| (entry * scale) as u16).collect())
    }

    fn describe(
        &mut self,
        Selection { page, stack, first, .. }: &Selection,
        colours: &Colours,
    ) -> Result<()> {
        let directory = &self.directories[*first];
        let samples = colours.result(page).1;
        let is_colour = samples >= 3 && [RGB, YCBCR].contains(&page.photometric)
            || matches!(colours, Colours::Palette(_) | Colours::Cmyk);
        let keeps_indices = page.photometric == PALETTE && matches!(colours, Colours::Stored);
        let table = Some(self.colour_table(directory)?).filter(|_| keeps_indices && samples == 1);
        let extra = self.tiff.numbers(directory, Tag::ExtraSamples, 2)?;
        let alpha = EXTRA_SAMPLES.iter().find(|known| extra == [u64::from(known.0)]).map(|known| known.1);
        let (spacing, profile) =
            (self.spacing(directory, stack)?, self.tiff.bytes(directory, Tag::IccProfile)?);

        let metadata = &mut self.metadata;
        metadata.notes.extend(page.doubts(&mut self.tiff, directory)?);
        metadata.numbers = if table.is_some() { Numbers::Indices } else { Numbers::Plain };
        metadata.alpha = alpha
            .or((is_colour && samples == 4 && extra.is_empty()).then_some(Alpha::Straight))
            .filter(|_| samples > 1);
        (metadata.spacing, metadata.icc_profile) =
            (spacing, profile.filter(|_| !matches!(colours, Colours::Cmyk)));
        metadata.lost.extend(directory.has(Tag::GeoKeyDirectoryTag).then_some("its GeoTIFF tags"));
        metadata
            .lost
            .extend(directory.has(IMAGEJ_METADATA).then_some("ImageJ's colour tables, labels and overlays"));
        metadata.notes.extend(match colours {
            Colours::WhiteIsZero | Colours::Bilevel { is_inverted: true } => {
                Some("it has white as 0: the values are inverted, so that it looks the same".into())
            }
            Colours::Cmyk => Some(crate::files::CMYK_NOTE.into()),
            _ => None,
        });
        metadata.tiff =
            Some(Arrangement { stack: stack.clone(), is_colour, is_planar: page.is_planar, table });
        Ok(())
    }

    fn spacing(&mut self, directory: &Directory, stack: &Hyperstack) -> Result<Option<Spacing>> {
        let code = self.tiff.number_or(directory, Tag::ResolutionUnit, 2)?;
        let is_stated = directory.has(Tag::XResolution);
        let of_tags = RESOLUTION_UNITS
            .iter()
            .find(|known| u64::from(known.0) == code && is_stated)
            .map(|known| known.1);
        let unit = stack.unit.or(of_tags);
        // ImageJ's resolution counts pixels in its own unit. Anyone else's is in the tags'.
        let scales = match (&stack.style, of_tags.zip(unit)) {
            (Style::ImageJ(_), _) => [1.0, stack.y_unit_ratio],
            (_, Some((of_tags, unit))) => [of_tags / unit; 2],
            _ => [1.0; 2],
        };
        let mut side = |axis: usize, tag| {
            anyhow::Ok(
                stack.sides[axis]
                    .or(self.tiff.rational(directory, tag)?.map(|density| scales[axis] / density)),
            )
        };
        let [x, y] = [side(0, Tag::XResolution)?, side(1, Tag::YResolution)?].map(|side| side.unwrap_or(1.0));
        let sides = [x, y, stack.sides[2].unwrap_or(x)];
        Ok(Spacing::new(sides, unit).filter(|_| unit.is_some() || sides != [1.0; 3]))
    }
}
