//! Subgroup operations in loops, in branches and after returns, at whatever width the device has.

use trilerp::Kernel;

use super::runner::{self, Runner, random_words};
use crate::{Case, Checked};

/// Invocations in a workgroup of subgroups.wgsl.
const SIZE: usize = 100;
type Report = [u32; 20];

pub fn cases() -> Vec<Case> {
    vec![runner::case("subgroups", operations)]
}

/// What `report` gives a lane. `lanes` holds the value of each lane of its subgroup that takes part.
fn report(lanes: &[Option<u32>], lane: usize, place: u32) -> Report {
    let (v, at) = (lanes[lane].unwrap_or(0), |lane: usize| lanes.get(lane).copied().flatten());
    let below = |end: usize| lanes[..end].iter().copied().flatten();
    let (all, from) = (|| below(lanes.len()), |lane| at(lane).unwrap_or(0));
    let ballot: u64 =
        (0..lanes.len()).filter(|&lane| at(lane).is_some_and(|v| v % 3 == 0)).map(|lane| 1 << lane).sum();
    let votes = [all().all(|v| v % 8 != 0), all().any(|v| v % 8 == 1), below(lane).count() == 0];
    [
        place,
        ballot as u32,
        (ballot >> 32) as u32,
        (0..3).map(|bit| u32::from(votes[bit]) << bit).sum(),
        all().fold(0, u32::wrapping_add),
        below(lane).fold(0, u32::wrapping_add),
        below(lane + 1).fold(1, |product, v| product.wrapping_mul(v | 1)),
        all().map(|v| v as i32).min().unwrap_or(0) as u32,
        all().max().unwrap_or(0),
        all().fold(!0, |bits, v| bits & (v | 0xff00ff)),
        all().fold(0, |bits, v| bits | v & 0x101),
        all().fold(0, |bits, v| bits ^ v),
        all().map(|v| v % 100).sum(),
        all().next().unwrap_or(0),
        from(2),
        from(v as usize % 70),
        from(lane.wrapping_sub(3)),
        from(lane + 1),
        at(lane ^ 1).map_or(0, |v| v.wrapping_add(1)),
        from(lane ^ 3),
    ]
}

fn operations(runner: Runner) -> Checked {
    let (device, values) = (runner.device, random_words(7 * SIZE));
    let (width, results) =
        (device.info().subgroup_width as usize, device.zeros::<[Report; 4]>(values.len())?);
    let kernel = Kernel::from_wgsl(include_str!("subgroups.wgsl"))?;
    runner
        .launch(&kernel, [7 * 25, 4])
        .bind("values", &device.buffer(&values)?)
        .bind("results", &results)
        .run()?;

    for (own, actual) in results.read()?.into_iter().enumerate() {
        let (index, v) = (own % SIZE, values[own]);
        let subgroup = values[own - index..][..SIZE].chunks(width).nth(index / width).unwrap_or_default();
        let place = index % width + (width << 8) + ((index / width) << 16) + (SIZE.div_ceil(width) << 24);
        let among = |takes_part: &dyn Fn(u32) -> bool| {
            let lanes: Vec<_> = subgroup.iter().map(|&v| takes_part(v).then_some(v)).collect();
            if takes_part(v) { report(&lanes, index % width, place as u32) } else { [0; 20] }
        };
        let mut expected =
            [among(&|other| (other >> 8) % 3 >= (v >> 8) % 3), among(&|v| v & 16 == 0), [0; 20], [0; 20]];
        expected[2 + (v as usize >> 12) % 2] = among(&|v| v & 48 != 16);
        ensure!(
            actual == expected,
            "at a width of {width}, invocation {own} has\n{actual:x?}, not\n{expected:x?}"
        );
    }
    Ok(())
}
