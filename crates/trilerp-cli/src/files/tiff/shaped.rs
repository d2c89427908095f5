//! The JSON with which tifffile describes a TIFF's pages.

use serde_json::{Value, json};

use super::hyperstack::{Hyperstack, Style};
use super::page::Page;

/// `None` if the description is another's, or says nothing that holds.
pub(super) fn parse(text: &str, page: &Page, pages: usize, notes: &mut Vec<String>) -> Option<Hyperstack> {
    // Early versions wrote a tuple.
    let early = text
        .strip_prefix("shape=(")
        .map(|sides| format!("{{\"shape\": [{}]}}", sides.trim_end_matches([')', ','])));
    let text = early.as_deref().unwrap_or(text);
    if !(text.starts_with('{') && text.contains("\"shape\"")) {
        return None;
    }
    let stack = serde_json::from_str(text).ok().and_then(|description: Value| {
        // Pages that were added one by one each have a shape of their own.
        let stack = of_shape(&description, page, notes).map(|stack| {
            if stack.pages() == 1 && pages > 1 { Hyperstack::of_slices(pages) } else { stack }
        })?;
        (stack.pages() == pages || description["truncated"] == true)
            .then_some(Hyperstack { is_shaped: true, ..stack })
    });
    notes.extend((stack.is_none() && pages > 1).then(|| format!("the shape in its description is damaged, or is not that of its {pages} pages, which count as slices")));
    stack
}

fn of_shape(description: &Value, page: &Page, notes: &mut Vec<String>) -> Option<Hyperstack> {
    let shape: Vec<usize> = serde_json::from_value(description.get("shape")?.clone()).ok()?;
    let least_axes = 2 + usize::from(page.samples > 1) + usize::from(page.size[2] > 1);
    let is_page = |&start: &usize| {
        shape[start..].iter().try_fold(1, |count: usize, &side| count.checked_mul(side)) == Some(page.count())
    };
    let starts = 0..=shape.len().saturating_sub(least_axes);
    let leading = &shape[..starts.rev().take(8).find(is_page).filter(|_| !shape.contains(&0))?];
    if let Some(axes) = description["axes"].as_str().filter(|axes| axes.contains(['X', 'Y']))
        && let Some(own) = axes.get(leading.len()..).filter(|own| own.len() > 1 && !own.contains("YX"))
    {
        notes.push(format!(
            "its axes are {axes}, but each page holds {own}, which are read as y and x: save it with YX last"
        ));
    }
    let Some((&slices, series)) = leading.split_last() else { return Some(Hyperstack::of_slices(1)) };
    let letters = description["axes"].as_str().and_then(|axes| axes.get(..leading.len()));
    let is_known =
        |letters: &&str| "CZT".chars().filter(|&axis| letters.contains(axis)).count() == letters.len();
    let Some(letters) = letters.filter(is_known) else {
        // Only an axis that is called z, or nothing, is taken for space.
        let is_space = letters.is_none_or(|letters| letters.ends_with(['Z', 'Q', 'I']));
        let (series, slices) = if is_space { (series, slices) } else { (leading, 1) };
        return Some(Hyperstack {
            series: series.into(),
            order: "ZTC".into(),
            ..Hyperstack::of_slices(slices)
        });
    };
    let side = |axis: char| letters.find(axis).map(|place| leading[place]);
    Some(Hyperstack {
        series: side('T').into_iter().collect(),
        channels: side('C').unwrap_or(1),
        order: letters.chars().rev().chain("CZT".chars().filter(|&axis| side(axis).is_none())).collect(),
        style: Style::Lettered(letters.into()),
        ..Hyperstack::of_slices(side('Z').unwrap_or(1))
    })
}

/// `own` is a page's shape, with its letters. A lone picture needs no description.
pub(super) fn describe(stack: &Hyperstack, (own_letters, own): (&str, Vec<usize>)) -> Option<String> {
    let description = match &stack.style {
        Style::Lettered(letters) => {
            let shape = Vec::from_iter(letters.chars().map(|axis| stack.side(axis)).chain(own));
            json!({ "shape": shape, "axes": format!("{letters}{own_letters}") })
        }
        _ if stack.pages() == 1 => return None,
        _ => json!({ "shape": ([&stack.series[..], &[stack.slices], &own].concat()) }),
    };
    Some(description.to_string())
}
