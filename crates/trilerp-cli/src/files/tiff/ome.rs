//! The XML with which OME describes a TIFF's pages.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use roxmltree::Node;

use super::hyperstack::{Hyperstack, Style, is_order};
use crate::files::metadata::{Spacing, metres};
use crate::files::{DataType, Metadata};

const MAX_PLANES: usize = 1 << 24;
const MAX_NESTING: usize = 100;
const NAMESPACE: &str = "http://www.openmicroscopy.org/Schemas/OME/2016-06";
/// Those that a warp leaves true, and that refer to no other element.
const KEPT_ATTRIBUTES: [&str; 9] = [
    "TimeIncrement",
    "TimeIncrementUnit",
    "Name",
    "Color",
    "Fluor",
    "EmissionWavelength",
    "EmissionWavelengthUnit",
    "ExcitationWavelength",
    "ExcitationWavelengthUnit",
];

/// Attributes, as XML.
#[derive(Clone, Default)]
pub(super) struct Kept {
    pixels: String,
    channels: Vec<String>,
}

/// In ASCII, which is all that a TIFF's text may hold.
fn attributes(text: &str, node: Node) -> String {
    let kept =
        node.attributes().filter(|each| each.namespace().is_none() && KEPT_ATTRIBUTES.contains(&each.name()));
    let letters = kept.flat_map(|each| " ".chars().chain(text[each.range()].chars()));
    letters
        .map(|letter| if letter.is_ascii() { letter.into() } else { format!("&#{};", u32::from(letter)) })
        .collect()
}

pub(super) fn is_ome(text: &str) -> bool {
    text.starts_with('<') && (text.contains("<OME") || text.contains(":OME"))
}

fn children<'a>(node: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

fn number(node: Node, name: &str) -> Result<Option<usize>> {
    let parsed = node.attribute(name).map(|text| text.trim().parse()).transpose();
    parsed.with_context(|| format!("its OME description is damaged: `{name}` is no count"))
}

/// The first image with planes in this file, and the directory of each of its pages. `None` if another file has the description.
pub(super) fn parse(
    text: &str,
    file_name: &str,
    directories: usize,
    metadata: &mut Metadata,
) -> Result<Option<(Hyperstack, Vec<Option<usize>>)>> {
    ensure!(nesting_of(text) < MAX_NESTING, "its OME description is damaged: its elements nest too deeply");
    let document = roxmltree::Document::parse(text).context("its OME description is damaged")?;
    let own_id = document.root_element().attribute("UUID");
    let is_here = |planes: &Node| {
        let names_this = |id: Node| {
            own_id.map_or(id.attribute("FileName") == Some(file_name), |own| {
                id.text().map(str::trim) == Some(own)
            })
        };
        children(*planes, "UUID").all(names_this)
    };
    let images = Vec::from_iter(document.descendants().filter(|node| node.tag_name().name() == "Pixels"));
    let has_planes_here = |&pixels: &Node| {
        children(pixels, "TiffData").any(|planes| is_here(&planes))
            || children(pixels, "TiffData").count() == 0
    };
    let mut own = images.iter().copied().filter(has_planes_here);
    let Some(pixels) = own.next() else {
        let note = format!(
            "it is one file of an OME set, and does not say what it holds: its {directories} pages count as slices"
        );
        metadata.notes.extend((directories > 1).then_some(note));
        return Ok(None);
    };
    if let others @ 1.. = own.count() {
        metadata.notes.push(format!(
            "it has {} OME images, such as positions or series, and only the first is read",
            others + 1
        ));
    }
    let whole = stack_of(text, pixels, metadata)?;
    ensure!(
        (1..=MAX_PLANES).contains(&whole.pages()),
        "its OME description is damaged: it claims {} planes",
        whole.pages()
    );

    let mut planes = BTreeMap::new();
    let mut listed = 0;
    for run in children(pixels, "TiffData").filter(is_here) {
        let place = |axis| {
            anyhow::Ok(
                number(run, &format!("First{axis}"))?.unwrap_or(0).min(whole.side(axis)) * whole.step(axis),
            )
        };
        let (first, directory) = (place('C')? + place('Z')? + place('T')?, number(run, "IFD")?);
        let count = number(run, "PlaneCount")?
            .or(number(run, "NumPlanes")?)
            .unwrap_or(if directory.is_some() { 1 } else { directories });
        let (directory, count) = (directory.unwrap_or(0), count.min(whole.pages().saturating_sub(first)));
        listed += count;
        ensure!(
            directory.saturating_add(count) <= directories && listed <= 2 * directories,
            "its description speaks of {} pages, but it has {directories}: it is cut short",
            listed.max(directory.saturating_add(count))
        );
        planes.extend((first..).zip(directory..).take(count));
    }
    if children(pixels, "TiffData").next().is_none() {
        planes.extend((0..whole.pages().min(directories)).map(|page| (page, page)));
    }
    Ok(Some(present_part(&whole, &planes, metadata)))
}

/// The parser recurses into each element.
fn nesting_of(text: &str) -> usize {
    let depths = text.split('<').skip(1).scan(0usize, |depth, tag| {
        let is_empty =
            tag.starts_with(['?', '!']) || tag.split('>').next().is_some_and(|inside| inside.ends_with('/'));
        *depth = if tag.starts_with('/') { depth.saturating_sub(1) } else { *depth + usize::from(!is_empty) };
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

fn stack_of(text: &str, pixels: Node, metadata: &mut Metadata) -> Result<Hyperstack> {
    let count = |name| number(pixels, name).map(|count| count.unwrap_or(1));
    let samples =
        pixels.children().find_map(|node| node.attribute("SamplesPerPixel")?.parse().ok()).unwrap_or(1);
    let side = |axis: char| {
        let length = pixels.attribute(&*format!("PhysicalSize{axis}"))?;
        let unit = pixels.attribute(&*format!("PhysicalSize{axis}Unit")).unwrap_or("um");
        let side =
            length.trim().parse::<f64>().ok().zip(metres(unit)).map(|(length, unit)| length * (unit / 1e-6));
        metadata.notes.extend(
            side.is_none()
                .then(|| format!("its voxel's side of {length} {unit} is no length that trilerp knows")),
        );
        side
    };
    let sides = ['X', 'Y', 'Z'].map(side);
    let order = pixels
        .attribute("DimensionOrder")
        .and_then(|order| order.strip_prefix("XY"))
        .filter(|order| is_order(order));
    let channels = children(pixels, "Channel").map(|node| attributes(text, node)).collect();
    Ok(Hyperstack {
        style: Style::Ome(Kept { pixels: attributes(text, pixels), channels }),
        series: vec![count("SizeT")?],
        channels: count("SizeC")? / usize::max(samples, 1),
        order: order.context("its OME description has no order of dimensions")?.into(),
        sides,
        unit: sides.iter().any(Option::is_some).then_some(1e-6),
        ..Hyperstack::of_slices(count("SizeZ")?)
    })
}

/// The channels, slices and frames of which the file has any plane. `planes` gives the directory of each that it has.
fn present_part(
    whole: &Hyperstack,
    planes: &BTreeMap<usize, usize>,
    metadata: &mut Metadata,
) -> (Hyperstack, Vec<Option<usize>>) {
    const AXES: [char; 3] = ['C', 'Z', 'T'];
    let mut present = AXES
        .map(|axis| Vec::from_iter(BTreeSet::from_iter(planes.keys().map(|&page| whole.index(axis, page)))));
    // A gap between slices keeps its thickness.
    present[1] = present[1]
        .first()
        .zip(present[1].last())
        .map_or(Vec::new(), |(&first, &last)| (first..=last).collect());
    let mut part = Hyperstack {
        channels: present[0].len(),
        slices: present[1].len(),
        series: vec![present[2].len()],
        ..whole.clone()
    };
    if let Style::Ome(kept) = &mut part.style {
        kept.channels =
            present[0].iter().filter_map(|&channel| kept.channels.get(channel).cloned()).collect();
    }
    if planes.len() < whole.pages() {
        let gaps =
            if planes.len() < part.pages() { ", with zeros for the planes that are missing" } else { "" };
        metadata.notes.push(format!(
            "it holds {} of its OME image's {} planes, which are read as {} channels, {} slices and {} frames{gaps}",
            planes.len(), whole.pages(), part.channels, part.slices, part.frames()
        ));
    }
    let in_whole = |page| {
        AXES.iter()
            .zip(&present)
            .map(|(&axis, own)| own[part.index(axis, page)] * whole.step(axis))
            .sum::<usize>()
    };
    let directories = (0..part.pages()).map(|page| planes.get(&in_whole(page)).copied()).collect();
    (part, directories)
}

pub(super) fn describe(
    stack: &Hyperstack,
    kept: &Kept,
    ty: DataType,
    [width, height]: [usize; 2],
    samples: usize,
    spacing: Option<Spacing>,
) -> String {
    let ty = match ty {
        DataType::F32 => "float".into(),
        DataType::F64 => "double".into(),
        other => other.to_string(),
    };
    let side = |(axis, letter): (usize, char)| {
        let Spacing { sides, unit } =
            spacing.filter(|_| axis < 2 && stack.unit.is_none() || stack.sides[axis].is_some())?;
        Some(format!(r#" PhysicalSize{letter}="{}""#, sides[axis] * (unit? / 1e-6)))
    };
    let channel = |index: usize| {
        let own = kept.channels.get(index).map_or("", String::as_str);
        format!(r#"<Channel ID="Channel:0:{index}" SamplesPerPixel="{samples}"{own}/>"#)
    };
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?><OME xmlns=\"{NAMESPACE}\"><Image ID=\"Image:0\"><Pixels ID=\"Pixels:0\" \
         DimensionOrder=\"XY{}\" Type=\"{ty}\" SizeX=\"{width}\" SizeY=\"{height}\" SizeZ=\"{}\" SizeC=\"{}\" SizeT=\"{}\"{}{}>\
         {}<TiffData IFD=\"0\" PlaneCount=\"{}\"/></Pixels></Image></OME>",
        stack.order,
        stack.slices,
        stack.channels * samples,
        stack.frames(),
        String::from_iter("XYZ".chars().enumerate().filter_map(side)),
        kept.pixels,
        String::from_iter((0..stack.channels).map(channel)),
        stack.pages(),
    )
}
