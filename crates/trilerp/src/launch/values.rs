//! Setting uniforms and overrides by name.

use std::fmt;

use smallvec::SmallVec;
use trilerp_compiler::{BindingKind, Type, TypeKind};

use super::Supplied;
use crate::{Error, Kernel, Result, Scalar, f16};

/// Past this, a uniform must be given as a buffer.
const MAX_UNIFORM_BYTES: u64 = 1 << 24;

/// One number, before it takes the type that the kernel declares.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Number {
    /// An integer, or 0 or 1 for a `bool`.
    Integer(i128),
    /// A float.
    Float(f64),
}

/// What [`Launch::set`](crate::Launch::set) takes: a number, a `bool`, or an array, slice or `Vec` of them.
pub trait Value {
    /// Calls `visit` with each of its numbers, in order.
    fn numbers(&self, visit: &mut dyn FnMut(Number));
}

macro_rules! values {
    ($variant:ident as $wide:ty: $($ty:ty)*) => {$(
        impl Value for $ty {
            fn numbers(&self, visit: &mut dyn FnMut(Number)) {
                visit(Number::$variant(<$wide>::try_from(*self).unwrap_or(<$wide>::MAX)));
            }
        }
    )*};
}

values!(Integer as i128: bool u8 i8 u16 i16 u32 i32 u64 i64 usize isize);
values!(Float as f64: f16 f32 f64);

impl Value for Number {
    fn numbers(&self, visit: &mut dyn FnMut(Number)) {
        visit(*self);
    }
}

impl<T: Value> Value for [T] {
    fn numbers(&self, visit: &mut dyn FnMut(Number)) {
        self.iter().for_each(|item| item.numbers(visit));
    }
}

impl<T: Value, const N: usize> Value for [T; N] {
    fn numbers(&self, visit: &mut dyn FnMut(Number)) {
        self[..].numbers(visit);
    }
}

impl<T: Value> Value for Vec<T> {
    fn numbers(&self, visit: &mut dyn FnMut(Number)) {
        self[..].numbers(visit);
    }
}

impl<T: Value + ?Sized> Value for &T {
    fn numbers(&self, visit: &mut dyn FnMut(Number)) {
        (**self).numbers(visit);
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
        }
    }
}

impl Number {
    /// Its bits as `ty`. A float may round, but nothing overflows and no integer changes.
    fn encode(self, ty: Scalar) -> Option<u64> {
        let (float, integer) = match self {
            Self::Integer(value) => (value as f64, Some(value)),
            Self::Float(value) => (value, (value.fract() == 0.0).then_some(value as i128)),
        };
        let rounded = match ty {
            Scalar::F16 => f16::from_f64(float).to_f64(),
            Scalar::F32 => (float as f32).into(),
            Scalar::F64 => float,
            _ => {
                let least = if ty.is_signed() { -(i128::from(ty.ones()) + 1) / 2 } else { 0 };
                let fitting = integer.filter(|value| (least..=least + i128::from(ty.ones())).contains(value));
                return fitting.map(|value| value as u64 & ty.ones());
            }
        };
        (rounded.is_finite() == float.is_finite()).then(|| ty.encode(rounded))
    }
}

/// The bytes of a uniform, and which of them have been set.
#[derive(Clone)]
pub(crate) struct Uniform {
    pub bytes: Vec<u8>,
    is_set: Vec<bool>,
}

impl Uniform {
    /// The path, from the uniform's name on, of a part that has not been set.
    pub fn first_unset(&self, ty: &Type, offset: u64) -> Option<String> {
        if !self.is_set[offset as usize..][..ty.size as usize].contains(&true) {
            return Some(String::new());
        }
        ty.children().enumerate().find_map(|(index, (child, at))| {
            let rest = self.first_unset(child, offset + at)?;
            Some(match &ty.kind {
                TypeKind::Struct { members, .. } => format!(".{}{rest}", members[index].name),
                _ => format!("[{index}]{rest}"),
            })
        })
    }

    fn write(&mut self, offset: u64, bytes: &[u8]) {
        let range = offset as usize..offset as usize + bytes.len();
        self.bytes[range.clone()].copy_from_slice(bytes);
        self.is_set[range].fill(true);
    }
}

/// Sets what `path` names, and returns the index of its binding.
pub(crate) fn set(
    kernel: &Kernel,
    supplied: &mut [Supplied],
    path: &str,
    value: &dyn Value,
) -> Result<usize> {
    let _float_mode = crate::DefaultFloatMode::enter();
    let mut numbers = SmallVec::<[Number; 16]>::new();
    value.numbers(&mut |number| numbers.push(number));
    let encode = |number: Number, ty: Scalar| {
        number
            .encode(ty)
            .ok_or_else(|| Error::invalid(format!("`{path}` holds {ty}, which cannot be {number}")))
    };
    let wrong_count = |ty: &dyn fmt::Display, count| {
        Error::invalid(format!("`{path}` is {ty}, so it takes {count} numbers, not {}", numbers.len()))
    };

    let (index, rest) = split(kernel, path)?;
    if let (BindingKind::Override { scalar, .. }, "") = (&kernel.0.bindings()[index].kind, rest) {
        let [number] = numbers[..] else { return Err(wrong_count(scalar, 1)) };
        supplied[index] = Supplied::Override(encode(number, *scalar)?);
        return Ok(index);
    }
    let (whole, ty, offset) = locate(kernel, index, path, rest)?;
    if numbers.len() as u64 != ty.scalars {
        return Err(wrong_count(ty, ty.scalars));
    }
    let mut places = SmallVec::<[(Scalar, u64); 16]>::new();
    ty.for_each_scalar(offset, &mut |scalar, at| places.push((scalar, at)));
    let encoded = numbers.iter().zip(&places).map(|(&number, &(scalar, _))| encode(number, scalar));
    let encoded = encoded.collect::<Result<SmallVec<[u64; 16]>>>()?;
    edit(&mut supplied[index], whole, |uniform| {
        for (bits, (scalar, at)) in encoded.into_iter().zip(places) {
            uniform.write(at, &bits.to_le_bytes()[..scalar.bytes() as usize]);
        }
    });
    Ok(index)
}

impl Kernel {
    /// The bytes of a uniform whose parts are set as by [`Launch::set`](crate::Launch::set).
    #[doc(hidden)]
    pub fn uniform_bytes(&self, parts: &[(String, Vec<Number>)]) -> Option<Vec<u8>> {
        let (index, _) = split(self, &parts.first()?.0).ok()?;
        let mut supplied = vec![Supplied::Nothing; self.0.bindings().len()];
        parts
            .iter()
            .try_for_each(|(path, numbers)| set(self, &mut supplied, path, numbers).map(drop))
            .ok()?;
        match (supplied.swap_remove(index), &self.0.bindings()[index].kind) {
            (Supplied::Uniform(uniform), BindingKind::Uniform(ty))
                if uniform.first_unset(ty, 0).is_none() =>
            {
                Some(uniform.bytes)
            }
            _ => None,
        }
    }
}

pub(crate) fn set_bytes(
    kernel: &Kernel,
    supplied: &mut [Supplied],
    path: &str,
    bytes: &[u8],
) -> Result<usize> {
    let (index, rest) = split(kernel, path)?;
    let (whole, ty, offset) = locate(kernel, index, path, rest)?;
    if bytes.len() as u64 != ty.size {
        return Err(Error::invalid(format!(
            "`{path}` is {ty}, which has {} bytes, not {}",
            ty.size,
            bytes.len()
        )));
    }
    edit(&mut supplied[index], whole, |uniform| uniform.write(offset, bytes));
    Ok(index)
}

fn edit(supplied: &mut Supplied, ty: &Type, change: impl FnOnce(&mut Uniform)) {
    if let Supplied::Uniform(uniform) = supplied {
        return change(uniform);
    }
    let mut uniform = Uniform { bytes: vec![0; ty.size as usize], is_set: vec![false; ty.size as usize] };
    change(&mut uniform);
    *supplied = Supplied::Uniform(uniform);
}

/// Splits off the first name of a path.
pub(super) fn first_name(path: &str) -> (&str, &str) {
    path.split_at(path.find(['.', '[']).unwrap_or(path.len()))
}

pub(super) fn split<'a>(kernel: &Kernel, path: &'a str) -> Result<(usize, &'a str)> {
    let (name, rest) = first_name(path);
    Ok((kernel.position(name)?, rest))
}

/// The type of the uniform, and the type and offset of the part of it that `rest` names.
pub(super) fn locate<'a>(
    kernel: &'a Kernel,
    index: usize,
    path: &str,
    mut rest: &str,
) -> Result<(&'a Type, &'a Type, u64)> {
    let BindingKind::Uniform(whole) = &kernel.0.bindings()[index].kind else {
        return Err(kernel.misbound(
            index,
            format_args!("cannot take a value for `{path}`: only uniforms and overrides can"),
        ));
    };
    if whole.size > MAX_UNIFORM_BYTES {
        return Err(kernel.misbound(index, "is too large to set by value: bind a buffer"));
    }
    let (mut ty, mut offset) = (&**whole, 0);
    while !rest.is_empty() {
        let parent = &path[..path.len() - rest.len()];
        let (child, after) =
            if let Some((number, after)) = rest.strip_prefix('[').and_then(|r| r.split_once(']')) {
                (number.trim().parse().ok().filter(|_| ty.elements().is_some()), after)
            } else {
                let (name, after) = first_name(rest.strip_prefix('.').unwrap_or(""));
                let position = match &ty.kind {
                    TypeKind::Struct { members, .. } => members.iter().position(|member| member.name == name),
                    TypeKind::Vector { .. } => {
                        ["x", "y", "z", "w"].iter().position(|&component| component == name)
                    }
                    _ => None,
                };
                (position.map(|position| position as u32), after)
            };
        let Some((child, at)) = child.and_then(|child| ty.child(child)) else {
            let parts = match &ty.kind {
                TypeKind::Struct { members, .. } => {
                    let names: Vec<_> =
                        members.iter().map(|member| format!("`{}` ({})", member.name, member.ty)).collect();
                    format!("has the fields {}", names.join(", "))
                }
                _ => format!("is {ty}"),
            };
            return Err(Error::invalid(format!("there is no `{path}`: `{parent}` {parts}")));
        };
        (ty, offset, rest) = (child, offset + at, after);
    }
    Ok((whole, ty, offset))
}
