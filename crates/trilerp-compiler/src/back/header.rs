//! An exported function, as a C++ header for CUDA, HIP, OptiX and the CPU.
//!
//! A user's name reaches it only behind a prefix, and with all but letters and digits spelt out.

use std::fmt::Write;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::c;
use super::dialects::EXPORTED;
use crate::ir::ImageField;
use crate::ir::{Argument, Scalar};
use crate::{Binding, BindingKind, Error, Parameter, Program, Result, Signature, Type, TypeKind};

const HELPERS: &str = concat!(
    include_str!("preludes/types.h"),
    "#if defined(__CUDACC__)\n",
    include_str!("preludes/nvidia.h"),
    "#elif defined(__HIPCC__)\n",
    include_str!("preludes/amd.h"),
    "#else\n",
    include_str!("preludes/fma.h"),
    include_str!("preludes/bare.h"),
    include_str!("preludes/host.h"),
    "#endif\n#if !defined(__CUDACC__)\n",
    include_str!("preludes/portable.h"),
    "#endif\n",
    "#if !defined(__CUDACC__) && (!defined(__HIPCC__) || __HIP_NO_IMAGE_SUPPORT)\n",
    "// With no texture unit, no object is passed on and these are never reached.\n",
    "#undef TRILERP_OBJECT\n#define TRILERP_OBJECT(object) 0\n",
    "TRILERP_HELPER float4 filter_2d(u64, f32, f32) { return make_float4(0, 0, 0, 0); }\n",
    "TRILERP_HELPER float4 filter_3d(u64, f32, f32, f32) { return make_float4(0, 0, 0, 0); }\n#endif\n",
);

/// A read of four channels sets all four, whether or not they are used.
const QUIET: &str = "#if defined(__GNUC__) && !defined(__CUDACC__)\n#pragma GCC diagnostic push\n\
                     #pragma GCC diagnostic ignored \"-Wunused-but-set-variable\"\n#endif\n";
const LOUD: &str = "#if defined(__GNUC__) && !defined(__CUDACC__)\n#pragma GCC diagnostic pop\n#endif";

/// A WGSL name as part of a C++ one. Two names never give the same.
fn spelt(name: &str) -> String {
    let spell = |c: char| {
        if c.is_ascii_alphanumeric() || c == '_' { c.to_string() } else { format!("__{:x}_", u32::from(c)) }
    };
    name.replace("__", "\0").chars().map(spell).collect()
}

/// Declares something once. Another thing of the same name gets another guard, so that the compiler sees the clash.
fn guarded(text: &str) -> String {
    let guard = format!("TRILERP_{:016X}", FxBuildHasher.hash_one(text));
    format!("#ifndef {guard}\n#define {guard}\n{text}#endif\n")
}

fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::I32 => "int",
        Scalar::U32 => "unsigned int",
        Scalar::I64 => "long long",
        Scalar::U64 => "unsigned long long",
        Scalar::F16 => "unsigned short",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
    }
}

/// The C++ type of a value. The structs that it needs are added to `declarations`.
fn type_name(ty: &Type, declarations: &mut String) -> String {
    if let TypeKind::Struct { name, members } = &ty.kind {
        let member = |member: &crate::Member| {
            format!(" {} m_{};", type_name(&member.ty, declarations), spelt(&member.name))
        };
        let (members, name) =
            (members.iter().map(member).collect::<String>(), format!("wgsl_{}", spelt(name)));
        *declarations += &guarded(&format!("struct {name} {{{members} }};\n"));
        return name;
    }
    match ty.elements() {
        Some((element, count, _)) => {
            format!("trilerp_array_v1<{}, {}>", type_name(element, declarations), count.unwrap_or(0))
        }
        None => scalar_name(ty.scalar.unwrap_or(Scalar::U32)).to_owned(),
    }
}

/// An expression for each scalar of the value `path`, in order.
fn scalars(ty: &Type, path: &str) -> Vec<String> {
    if let TypeKind::Struct { members, .. } = &ty.kind {
        return members
            .iter()
            .flat_map(|member| scalars(&member.ty, &format!("{path}.m_{}", spelt(&member.name))))
            .collect();
    }
    match ty.elements() {
        Some((element, count, _)) => (0..count.unwrap_or(0))
            .flat_map(|index| scalars(element, &format!("{path}.v[{index}]")))
            .collect(),
        None => vec![path.to_owned()],
    }
}

/// What an argument is, in terms of the struct that stands for its binding.
fn argument_value(argument: Argument, bindings: &[Binding]) -> Result<String> {
    let of = |binding: u32, member: &str| format!("p_{}.{member}", spelt(&bindings[binding as usize].name));
    Ok(match argument {
        Argument::Address(binding) => format!("(unsigned long long){}", of(binding, "data")),
        Argument::Length(binding) => of(binding, "length"),
        Argument::Border(binding, channel, ty) => {
            format!("({}){}", scalar_name(ty), of(binding, &format!("border[{channel}]")))
        }
        Argument::Image(binding, field) => match field {
            ImageField::Size(axis) => of(binding, &format!("size[{axis}]")),
            ImageField::Stride(axis) => of(binding, &format!("strides[{axis}]")),
            ImageField::Memory => format!("(unsigned long long){}", of(binding, "texels")),
            ImageField::Filtered => format!("TRILERP_OBJECT({})", of(binding, "clamping_object")),
            ImageField::Wrapping => format!("TRILERP_OBJECT({})", of(binding, "repeating_object")),
            ImageField::Levels => "1".to_owned(),
            _ => "0".to_owned(),
        },
        _ => return Err(Error::internal(format!("an exported function needs the argument {argument:?}"))),
    })
}

/// The header. `comment` goes right before the function, and `channel_bytes` gives a texture's by its binding.
pub fn header(
    program: &Program,
    signature: &Signature,
    bindings: &[Binding],
    channel_bytes: impl Fn(usize) -> usize,
    comment: &str,
) -> Result<String> {
    let (name, mut declarations) = (format!("wgsl_{}", spelt(&signature.name)), String::new());
    let (mut parameters, mut passed, mut body) = (Vec::new(), vec!["arguments".to_owned()], String::new());
    let mut changed = Vec::new();
    for parameter in &signature.parameters {
        parameters.push(match parameter {
            Parameter::Value(name, ty) => {
                passed.extend(scalars(ty, &format!("p_{}", spelt(name))));
                format!("const {}& p_{}", type_name(ty, &mut declarations), spelt(name))
            }
            Parameter::Reference(name, ty) => {
                let parts = scalars(ty, &format!("p_{}", spelt(name)));
                passed.extend(parts.iter().cloned());
                changed.extend(parts);
                format!("{}& p_{}", type_name(ty, &mut declarations), spelt(name))
            }
            &Parameter::Binding(index) => {
                let kind = match bindings[index].kind {
                    BindingKind::Texture(_) => "texture",
                    BindingKind::Sampler { .. } => "sampler",
                    _ => "buffer",
                };
                format!("const trilerp_{kind}_v1& p_{}", spelt(&bindings[index].name))
            }
        });
    }
    for slot in &program.slots {
        let value = match slot.argument {
            Argument::Image(binding, ImageField::ChannelStride) => {
                channel_bytes(binding as usize).to_string()
            }
            argument => argument_value(argument, bindings)?,
        };
        _ = writeln!(body, "  arguments.at{} = {value};", slot.offset);
    }
    let returned = signature.result.as_ref().map_or("void".to_owned(), |ty| type_name(ty, &mut declarations));
    passed.extend(signature.result.iter().flat_map(|ty| scalars(ty, "result")).chain(changed));
    let call = format!("run({});", passed.join(", "));
    // Headers from other versions of trilerp may be included beside this one.
    let detail = format!("trilerp_detail_{}", env!("CARGO_PKG_VERSION").replace(['.', '-', '+'], "_"));
    let inner = format!("{detail}::{name}");
    body += &match signature.result {
        Some(_) => format!("  {returned} result;\n  {inner}::{call}\n  return result;"),
        None => format!("  {inner}::{call}"),
    };

    let (types, code) =
        (include_str!("preludes/exported.h"), c::definition(program, &EXPORTED, "TRILERP_HELPER void run"));
    let (guard, parameters) = (detail.to_uppercase(), parameters.join(", "));
    Ok(guarded(&format!(
        "\n{types}\n\
         #ifndef {guard}\n#define {guard}\nnamespace {detail} {{\n{HELPERS}}}\n#endif\n\n\
         {QUIET}namespace {detail} {{ namespace {name} {{{code}}} }}\n{LOUD}\n\n{declarations}\n{comment}\
         TRILERP_HELPER {returned} {name}({parameters}) {{\n  {inner}::Arguments arguments = {{}};\n{body}\n}}\n"
    )))
}
