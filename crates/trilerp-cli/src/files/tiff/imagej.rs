//! The lines with which ImageJ describes a TIFF's pages.

use anyhow::{Context, Result};

use super::hyperstack::{Hyperstack, Style};
use super::page::Page;
use crate::files::metadata::{Spacing, metres, unit_name};
use crate::files::{Metadata, Scaling};

/// Those that a warp leaves true.
const KEPT: [&str; 7] = ["mode", "finterval", "fps", "tunit", "min", "max", "loop"];
/// The function from stored numbers to values, and its coefficients.
const CALIBRATION: [&str; 8] = ["cf", "c0", "c1", "c2", "c3", "c4", "vunit", "zeroclip"];

#[derive(Clone, Default)]
pub(super) struct Kept {
    lines: String,
    pub calibration: String,
}

pub(super) fn parse(text: &str, page: &Page, pages: usize, metadata: &mut Metadata) -> Result<Hyperstack> {
    let field =
        |name: &str| text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('=')).map(str::trim);
    let damaged = |name: &str| format!("its ImageJ description is damaged: `{name}` is no number");
    let count = |name| {
        field(name)
            .map(str::parse::<usize>)
            .transpose()
            .with_context(|| damaged(name))
            .map(|count| count.filter(|&count| count > 0))
    };
    let real = |name| field(name).map(str::parse::<f64>).transpose().with_context(|| damaged(name));
    let lines_of =
        |names: &[&str]| {
            String::from_iter(names.iter().filter_map(|name| {
                Some(format!("{name}={}\n", field(name).filter(|value| value.is_ascii())?))
            }))
        };

    let (mut channels, frames) = (count("channels")?.unwrap_or(1), count("frames")?.unwrap_or(1));
    let slices = count("slices")?.unwrap_or((count("images")?.unwrap_or(1) / channels / frames).max(1));
    // ImageJ saves three channels of 16 bits as one page of RGB.
    if channels == page.samples && pages != channels.saturating_mul(slices).saturating_mul(frames) {
        channels = 1;
    }
    let order = field("order").map(str::to_uppercase).filter(|order| super::hyperstack::is_order(order));
    let mut stack = Hyperstack { series: vec![frames], channels, ..Hyperstack::of_slices(slices) };
    if stack.pages() < pages {
        metadata.notes.push(format!(
            "its ImageJ description speaks of {} pages, but it has {pages}, which count as slices",
            stack.pages()
        ));
        stack = Hyperstack::of_slices(pages);
    }

    let mut unit_of = |name| {
        let unit = field(name).filter(|unit| !["", "pixel", "pixels"].contains(unit))?;
        metadata.notes.extend(
            metres(unit)
                .is_none()
                .then(|| format!("trilerp does not know its unit `{unit}`, so its lengths have none")),
        );
        metres(unit)
    };
    let unit = unit_of("unit");
    let [y_unit_ratio, z_unit_ratio] =
        ["yunit", "zunit"].map(|name| unit_of(name).zip(unit).map_or(1.0, |(own, unit)| own / unit));
    // ImageJ leaves out a step of 1.
    let step = real("spacing")?.or((field("unit").is_some() && stack.slices > 1).then_some(1.0));
    match (field("cf"), real("c0")?, real("c1")?) {
        (Some("0"), Some(intercept), Some(slope)) if slope.is_normal() && intercept.is_finite() => {
            metadata.scaling = Some(Scaling { slope, intercept })
        }
        (Some(_), ..) => metadata.notes.push(
            "ImageJ's calibration of its values is not linear, so they are read as they are stored".into(),
        ),
        _ => {}
    }
    metadata.lost.extend(
        ["xorigin", "yorigin", "zorigin"].iter().find_map(|name| field(name)).map(|_| "ImageJ's origin"),
    );
    Ok(Hyperstack {
        order: order.unwrap_or(stack.order.clone()),
        sides: [None, None, step.map(|step| step.abs() * z_unit_ratio)],
        unit,
        y_unit_ratio,
        style: Style::ImageJ(Kept { lines: lines_of(&KEPT), calibration: lines_of(&CALIBRATION) }),
        ..stack
    })
}

pub(super) fn describe(
    stack: &Hyperstack,
    Kept { lines, calibration }: &Kept,
    spacing: Option<Spacing>,
) -> String {
    let (Hyperstack { slices, channels, order, .. }, frames, pages) = (stack, stack.frames(), stack.pages());
    let mut text = format!(
        "ImageJ=1.11a\nimages={pages}\nchannels={channels}\nslices={slices}\nframes={frames}\nhyperstack=true\n{lines}{calibration}"
    );
    text.extend((order != "CZT").then(|| format!("order={}\n", order.to_lowercase())));
    if let Some(Spacing { sides, unit }) = spacing {
        text.extend(stack.sides[2].map(|_| format!("spacing={}\n", sides[2])));
        text.extend(unit.and_then(unit_name).map(|name| format!("unit={name}\n")));
    }
    text
}
