//! WGSL's layout of buffers. A store never touches padding.

use half::f16;
use trilerp::Kernel;

use super::runner::{self, Runner, entry, holds, random_words};
use super::word::Word;
use crate::{Case, Checked};

const SOURCE: &str = include_str!("layout.wgsl");
const RECORDS: usize = 8;
const RECORD_BYTES: usize = 288;

/// The bytes of a small number in some scalar type.
type Encode = fn(u16) -> Vec<u8>;

fn bytes<T: Word>(value: T) -> Vec<u8> {
    value.pack().to_le_bytes()[..size_of::<T>()].into()
}

const INTEGER: Encode = |number| bytes(u32::from(number));
const FLOAT: Encode = |number| bytes(f32::from(number));
const HALF: Encode = |number| bytes(f16::from_f32(number.into()));

/// The scalars of a `Record`, in order, with their offsets.
const FIELDS: &[(Encode, &[usize])] = &[
    (INTEGER, &[0]),
    (FLOAT, &[16, 20, 24]),
    (INTEGER, &[32, 36, 40]),
    (FLOAT, &[64]),
    (FLOAT, &[80, 84, 88, 96, 100, 104, 112, 116, 120]),
    (FLOAT, &[128, 132, 136, 140, 144, 148]),
    (INTEGER, &[160, 164, 168, 176, 180, 184]),
    (FLOAT, &[192, 196, 200]),
    (INTEGER, &[204]),
    (FLOAT, &[208]),
    (HALF, &[224, 232, 234, 236]),
    (|number| bytes(f64::from(number)), &[240]),
    (INTEGER, &[248]),
    (|number| bytes(u64::from(number)), &[256, 264, 272]),
];

pub fn cases() -> Vec<Case> {
    vec![
        runner::case("layout/stores-by-field", stores_by_field),
        runner::case("layout/whole-structs", whole_structs),
        runner::case("layout/neighbouring-halves", neighbouring_halves),
        runner::case("layout/runtime-sized-arrays", runtime_sized_arrays),
    ]
}

/// Records whose scalars count up from `start(index)`, with `padding` in every other byte.
fn records(padding: u8, start: fn(usize) -> usize) -> Vec<u8> {
    let mut all = vec![padding; RECORDS * RECORD_BYTES];
    for (index, record) in all.chunks_mut(RECORD_BYTES).enumerate() {
        let scalars =
            FIELDS.iter().flat_map(|(encode, offsets)| offsets.iter().map(move |offset| (encode, offset)));
        for (number, (encode, &offset)) in scalars.enumerate() {
            let bytes = encode((start(index) + number) as u16);
            record[offset..][..bytes.len()].copy_from_slice(&bytes);
        }
    }
    all
}

fn stores_by_field(runner: Runner) -> Checked {
    let dst = runner.device.buffer(&[0xaau8; RECORDS * RECORD_BYTES])?;
    runner.launch(&entry(SOURCE, "fill")?, RECORDS).bind("dst", &dst).run()?;
    holds("the bytes", &dst, records(0xaa, |index| index * 100))
}

fn whole_structs(runner: Runner) -> Checked {
    let src = runner.device.buffer(&records(0x55, |index| index * 100))?;
    let dst = runner.device.buffer(&[0xaau8; RECORDS * RECORD_BYTES])?;
    runner.launch(&entry(SOURCE, "copy")?, RECORDS).bind("src", &src).bind("dst", &dst).run()?;
    holds("the bytes", &dst, records(0xaa, |index| (index ^ 3) * 100))
}

/// Two invocations store to one word, and neither may undo the other.
fn neighbouring_halves(runner: Runner) -> Checked {
    let kernel = Kernel::from_wgsl(
        "enable f16;
         var<storage, read_write> halves: array<f16>;
         @compute @workgroup_size(64)
         fn main(@builtin(global_invocation_id) id: vec3u) { halves[id.x] += f16(id.x); }",
    )?;
    let halves = runner.device.buffer(&[f16::ONE; 1001])?;
    runner.launch(&kernel, 999).bind("halves", &halves.slice(1..1000)?).run()?;
    holds("halves", &halves, (0..1001u16).map(|index| f16::from_f32((index % 1000).max(1).into())))
}

fn runtime_sized_arrays(runner: Runner) -> Checked {
    let kernel = Kernel::from_wgsl(
        "struct List { header: u32, items: array<vec3u> }
         var<storage> list: List;
         var<storage> words: array<u32>;
         var<storage, read_write> found: array<u32>;
         @compute @workgroup_size(1)
         fn main() {
             let items = &list.items;
             found[0] = arrayLength(items);
             found[1] = arrayLength(&words);
             found[2] = arrayLength(&found);
             found[3] = list.header;
             found[4] = list.items[arrayLength(items) - 1].z;
         }",
    )?;
    let (data, found) = (random_words(100), runner.device.zeros::<u32>(5)?);
    let all = runner.device.buffer(&data)?;
    for (items, words) in [(0, 0), (1, 1), (7, 93)] {
        let (list, plain) = (all.slice(..4 + 4 * items)?, all.slice(3..3 + words)?);
        runner.launch(&kernel, 1).bind("list", &list).bind("words", &plain).bind("found", &found).run()?;
        let last = if items == 0 { 0 } else { data[4 * items + 2] };
        holds(format_args!("with {items} items"), &found, [items as u32, words as u32, 5, data[0], last])?;
    }
    Ok(())
}
