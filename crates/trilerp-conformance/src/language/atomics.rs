//! Atomics under contention. Every result here is the same in any order.

use trilerp::{Kernel, Pod};

use super::runner::{self, Runner, entry, holds};
use super::word::Integer;
use crate::{Case, Checked};

const WORKGROUP: usize = 96;
const INVOCATIONS: usize = 30 * WORKGROUP;

type Cells<T> = [T; 10];

pub fn cases() -> Vec<Case> {
    vec![
        runner::case("atomics/u32", integers::<u32>),
        runner::case("atomics/i32", integers::<i32>),
        runner::case("atomics/u64", integers::<u64>),
        runner::case("atomics/f32", floats),
    ]
}

fn integers<T: Integer + Pod + Ord>(runner: Runner) -> Checked {
    let device = runner.device;
    let source = format!("alias Word = {};\n{}", T::NAME, include_str!("atomics.wgsl"));
    let mut random = fastrand::Rng::with_seed(5);
    let values: Vec<T> = (0..INVOCATIONS).map(|_| T::unpack(random.u64(..))).collect();
    let start: Cells<T> = [1, 2, u64::MAX >> 1, 3, u64::MAX, 4, 5, 6, 7, 8].map(T::unpack);
    let (cells, exchanged) = (device.buffer(&start)?, device.zeros::<T>(INVOCATIONS)?);
    let input = device.buffer(&values)?;
    let launch = |name| -> trilerp::Result<_> {
        let launch = runner.launch(&entry(&source, name)?, INVOCATIONS);
        Ok(launch.bind("values", &input).bind("cells", &cells).bind("exchanged", &exchanged))
    };

    let by_workgroup = device.zeros::<Cells<T>>(INVOCATIONS / WORKGROUP)?;
    launch("in_workgroup")?.bind("by_workgroup", &by_workgroup).run()?;
    let each = values.chunks(WORKGROUP).zip(by_workgroup.read()?);
    for ((values, end), exchanged) in each.zip(exchanged.read()?.chunks(WORKGROUP)) {
        check_cells(start, values, &end, exchanged)
            .map_err(|failure| failure.about("in workgroup memory"))?;
    }

    let tickets = device.zeros::<u32>(1 + INVOCATIONS)?;
    launch("in_storage")?.bind("tickets", &tickets).run()?;
    check_cells(start, &values, &cells.read()?, &exchanged.read()?)
        .map_err(|failure| failure.about("in storage"))?;
    holds("tickets", &tickets, [INVOCATIONS as u32].into_iter().chain([1; INVOCATIONS]))
}

fn check_cells<T: Integer + Ord>(start: Cells<T>, values: &[T], end: &[T], exchanged: &[T]) -> Checked {
    let fold = |cell: usize, stride: usize, update: fn(u64, u64) -> u64| {
        T::unpack(values.iter().step_by(stride).map(|value| value.pack()).fold(start[cell].pack(), update))
    };
    let expected = [
        fold(0, 1, u64::wrapping_add),
        fold(1, 1, u64::wrapping_sub),
        values.iter().copied().fold(start[2], T::min),
        values.iter().copied().fold(start[3], T::max),
        fold(4, 1, |cell, value| cell & (value | 0x5555)),
        fold(5, 1, |cell, value| cell | value & !0x5555),
        fold(6, 1, |cell, value| cell ^ value),
        end[7],
        fold(8, 16, |cell, value| cell.wrapping_mul(value | 1)),
        values[7],
    ];
    ensure!(end == expected, "the cells hold {end:?}, not {expected:?}");

    let (mut given, mut taken) = ([values, &[start[7]]].concat(), [exchanged, &[end[7]]].concat());
    given.sort();
    taken.sort();
    ensure!(given == taken, "atomicExchange lost or repeated a value");
    Ok(())
}

/// Small multiples of a power of two add up with no rounding. Denormals are kept, as in any other sum.
fn floats(runner: Runner) -> Checked {
    let kernel = Kernel::from_wgsl(
        "var<storage, read_write> cells: array<atomic<f32>, 5>;
         @compute @workgroup_size(96)
         fn main(@builtin(global_invocation_id) id: vec3u) {
             atomicAdd(&cells[0], f32(id.x % 8) / 4);
             atomicSub(&cells[1], 0.5);
             atomicAdd(&cells[2], bitcast<f32>(id.x % 2));
             if id.x == 100 {
                 atomicStore(&cells[4], atomicExchange(&cells[3], 9.5) + atomicLoad(&cells[4]));
             }
         }",
    )?;
    let (cells, count) = (runner.device.buffer(&[1f32, 2.0, 0.0, 3.0, 4.0])?, INVOCATIONS as f32);
    runner.launch(&kernel, INVOCATIONS).bind("cells", &cells).run()?;
    holds("cells", &cells.slice(..2)?, [1.0 + count * 0.875, 2.0 - count / 2.0])?;
    if runner.device.info().same_bits {
        holds("the sum of denormals", &cells.slice(2..3)?, [f32::from_bits(INVOCATIONS as u32 / 2)])?;
    }
    holds("the last cells", &cells.slice(3..)?, [9.5, 7.0])
}
