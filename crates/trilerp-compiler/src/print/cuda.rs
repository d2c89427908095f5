//! CUDA C++, for NVRTC with `--fmad=false`.

use super::Dialect;
use crate::ir::{Atomic, Id, Pure, Scalar, Texel};

/// CUDA C++.
pub const CUDA: Dialect = Dialect {
    prelude: include_str!("prelude.cu"),
    kernel: "extern \"C\" __global__ void __launch_bounds__($0)",
    workgroup: "__shared__",
    constant: "static __device__ const",
    pointer: "(char*)__cvta_global_to_generic($0)",
    read_only_load: "__ldg($0)",
    pin,
    may_not_end: "asm volatile(\"\");",
    barrier: "__syncthreads();",
    any: "__syncthreads_or($0)",
    vector,
    id,
    pure,
    atomic,
    texture,
};

fn pin(ty: Scalar) -> Option<&'static str> {
    match ty {
        Scalar::I32 | Scalar::U32 => Some("asm(\"\" : \"+r\"($0));"),
        Scalar::I64 | Scalar::U64 => Some("asm(\"\" : \"+l\"($0));"),
        _ => None,
    }
}

fn vector(ty: Scalar, count: u32) -> String {
    let name = match ty {
        Scalar::Bool => "uchar",
        Scalar::I32 => "int",
        Scalar::U32 => "uint",
        Scalar::I64 => "longlong",
        Scalar::U64 => "ulonglong",
        Scalar::F16 => "ushort",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
    };
    format!("{name}{count}")
}

fn id(id: Id) -> String {
    let axis = |axis: u8| char::from(b'x' + axis);
    match id {
        Id::Block(index) => format!("blockIdx.{}", axis(index)),
        Id::Thread(index) => format!("threadIdx.{}", axis(index)),
        _ => unreachable!("the grid pass and coarsening replace {id:?}"),
    }
}

fn pure(op: Pure, ty: Scalar) -> Option<String> {
    let (float, long) = (if ty == Scalar::F32 { "f" } else { "" }, if ty.bytes() == 8 { "ll" } else { "" });
    Some(match op {
        Pure::Min | Pure::Max if ty.is_float() => format!("{op:?}_{ty}($0, $1)").to_lowercase(),
        Pure::Min | Pure::Max => format!("{op:?}($0, $1)").to_lowercase(),
        Pure::Abs if ty.is_float() => format!("fabs{float}($0)"),
        Pure::Fma => format!("fma{float}($0, $1, $2)"),
        Pure::Sqrt | Pure::Floor | Pure::Ceil | Pure::Trunc => format!("{op:?}{float}($0)").to_lowercase(),
        Pure::Round => format!("rint{float}($0)"),
        Pure::CountOnes => format!("({ty})__popc{long}($0)"),
        Pure::LeadingZeros => format!("({ty})__clz{long}($0)"),
        Pure::ReverseBits => format!("({ty})__brev{long}($0)"),
        Pure::Convert(to) if ty == Scalar::F16 || to == Scalar::F16 || ty.is_float() && to.is_integer() => {
            format!("{ty}_to_{to}($0)")
        }
        Pure::Bitcast(to) => match (ty, to) {
            (Scalar::F32, Scalar::F32) | (Scalar::F64, Scalar::F64) => "$0".to_owned(),
            (Scalar::F32, _) => format!("({to})__float_as_uint($0)"),
            (Scalar::F64, _) => format!("({to})__double_as_longlong($0)"),
            (_, Scalar::F32) => "__uint_as_float($0)".to_owned(),
            (_, Scalar::F64) => "__longlong_as_double($0)".to_owned(),
            _ => return None,
        },
        _ => return None,
    })
}

fn atomic(atomic: Atomic, ty: Scalar) -> String {
    let name = match atomic {
        Atomic::Load => return format!("*(volatile {ty}*)$0"),
        Atomic::Store => return format!("*(volatile {ty}*)$0 = $1"),
        // The hardware's own flushes denormals in device memory.
        Atomic::Update(Pure::Add) if ty == Scalar::F32 => return "atomic_add_f32((f32*)$0, $1)".to_owned(),
        Atomic::Exchange => "Exch".to_owned(),
        Atomic::CompareExchange => "CAS".to_owned(),
        Atomic::Update(op) => format!("{op:?}"),
    };
    // Only the comparisons exist for signed 64-bit integers.
    let as_is = ty != Scalar::I64 || matches!(atomic, Atomic::Update(Pure::Min | Pure::Max));
    let cast = if as_is { ty } else { Scalar::U64 };
    let last = if atomic == Atomic::CompareExchange { format!(", ({cast})$2") } else { String::new() };
    format!("({ty})atomic{name}(({cast}*)$0, ({cast})$1{last})")
}

fn texture(texel: Texel) -> String {
    let operands = |count: u8| (0..=count).map(|index| format!("${index}")).collect::<Vec<_>>().join(", ");
    match texel {
        Texel::Fetch { axes } => format!("fetch_{axes}d({})", operands(axes)),
        Texel::Gather { word } => format!("gather_{word}($0, $1, $2)"),
        Texel::Filter { axes } => format!("filter_{axes}d({})", operands(axes)),
        Texel::StoreTile { axes, bytes } => {
            let words = Texel::words(bytes);
            let (shape, coordinates) = if axes == 2 { ("2d", "%1, %2") } else { ("3d", "%1, %2, %3, %3") };
            let unit = if words > 1 { format!("v{words}.b32") } else { format!("b{}", 8 * bytes) };
            let first_word = usize::from(axes) + 1;
            let word = |index| match bytes {
                1 | 2 => format!("\"h\"((unsigned short)${index})"),
                _ => format!("\"r\"(${index})"),
            };
            let inputs = (2..first_word)
                .map(|index| format!("\"r\"(${index})"))
                .chain((first_word..).take(words).map(word));
            let data: Vec<_> = (first_word..).take(words).map(|index| format!("%{index}")).collect();
            // A surface's x counts bytes.
            format!(
                "asm volatile(\"sust.b.{shape}.{unit}.zero [%0, {{{coordinates}}}], {{{}}};\" :: \"l\"($0), \"r\"($1 * {bytes}), {})",
                data.join(", "),
                inputs.collect::<Vec<_>>().join(", ")
            )
        }
        Texel::Load { .. } | Texel::Store { .. } => unreachable!("the printer spells plain accesses itself"),
    }
}
