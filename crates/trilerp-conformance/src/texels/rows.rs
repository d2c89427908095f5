//! Neighbouring invocations that store narrow texels side by side, which some devices join into words.

use trilerp::{Dimension, Format, Kernel};

use crate::probe::{self, Layout, Storage};
use crate::reference::{Image, positions};
use crate::{Case, Checked, Context};

/// It copies all but one column, whose neighbours must leave it as it was.
const COPY: &str = "
    var source: texture_2d<u32>;
    var destination: texture_storage_2d<rgba32uint, write>;
    var<uniform> skipped: u32;
    @compute @workgroup_size(8, 8)
    fn main(@builtin(global_invocation_id) id: vec3u) {
        if id.x != skipped {
            textureStore(destination, id.xy, textureLoad(source, id.xy, 0));
        }
    }";

pub(super) fn cases() -> Vec<Case> {
    let case = |name| Case::new(format!("store/rows-of-{name}"), move |context| copy_rows(context, name));
    ["r8uint", "rg8uint", "rgb8uint", "r16uint"].into_iter().map(case).collect()
}

/// Rows start at each byte of a word, and end at each.
fn copy_rows(context: &Context, name: &str) -> Checked {
    let (device, format, rng) = (&context.device, name.parse::<Format>()?, &mut probe::seeded(name));
    let (kernel, grain) = (Kernel::from_wgsl(COPY)?, format.component().bytes());
    for (width, gap) in (21..25).flat_map(|width| (0..4).map(move |gap| (width, gap))) {
        let size = [width, 5, 1];
        let [from, mut to] = [(); 2].map(|()| Image::distinct(rng, format, Dimension::D2, size, 1));
        let widen = |axis, least| (least + if axis == 1 { gap * grain } else { 0 }) as isize;
        let layout = Layout::nested(&to, [3, 0, 1, 2], grain * rng.usize(1..5), widen);
        let (stored, skipped) = (Storage::Strided(layout).upload(device, &to)?, rng.usize(..width + 4));
        device
            .launch(&kernel, [width + 3, 5])
            .bind("source", &Storage::Packed.upload(device, &from)?.texture)
            .bind("destination", &stored.texture)
            .set("skipped", skipped)
            .run()?;
        let (from, expected) = (&from.levels[0], &mut to.levels[0]);
        for span in positions(size).filter(|&[x, ..]| x != skipped).map(|at| from.span(format, at)) {
            expected.bytes[span.clone()].copy_from_slice(&from.bytes[span]);
        }
        stored.check_holds(expected).map_err(|failure| failure.about(format_args!("{layout:?}")))?;
    }
    Ok(())
}
