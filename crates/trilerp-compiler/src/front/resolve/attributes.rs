//! Attributes, and the inputs and outputs of entry points that they describe.

use naga::common::wgsl::{ToWgsl, TryToWgsl};
use naga::{Binding, BuiltIn, Interpolation, Sampling, ScalarKind, Span};

use super::{Resolver, Type};
use crate::front::diagnostic::{Result, refuse};
use crate::front::syntax::{Attribute, Expression};

/// An attribute's name, and the least and the most arguments that it takes.
type Rule = (&'static str, usize, usize);

pub(super) const ON_DECLARATIONS: &[Rule] = &[
    ("binding", 1, 1),
    ("coherent", 0, 0),
    ("compute", 0, 0),
    ("early_depth_test", 1, 1),
    ("fragment", 0, 0),
    ("group", 1, 1),
    ("id", 1, 1),
    ("must_use", 0, 0),
    ("vertex", 0, 0),
    ("volatile", 0, 0),
    ("workgroup_size", 1, 3),
];
pub(super) const ON_INPUTS_AND_OUTPUTS: &[Rule] =
    &[("blend_src", 1, 1), ("builtin", 1, 1), ("interpolate", 1, 2), ("invariant", 0, 0), ("location", 1, 1)];
pub(super) const ON_MEMBERS: &[Rule] = &[("align", 1, 1), ("size", 1, 1)];

/// naga lacks WGSL's linear indices, so two built-ins that WGSL lacks stand for them.
pub(crate) const GLOBAL_INDEX: BuiltIn = BuiltIn::BaseVertex;
pub(crate) const WORKGROUP_INDEX: BuiltIn = BuiltIn::BaseInstance;

#[rustfmt::skip]
const BUILT_INS: &[BuiltIn] = {
    use BuiltIn::*;
    &[
        GlobalInvocationId, LocalInvocationId, LocalInvocationIndex, WorkGroupId, NumWorkGroups, GLOBAL_INDEX, WORKGROUP_INDEX,
        SubgroupInvocationId, SubgroupId, SubgroupSize, NumSubgroups,
        Position { invariant: false }, VertexIndex, InstanceIndex, ViewIndex, DrawIndex, ClipDistances,
        FrontFacing, FragDepth, PrimitiveIndex, SampleIndex, SampleMask,
        Barycentric { perspective: true }, Barycentric { perspective: false },
    ]
};

/// Attributes that are known, appear once each, and have the right number of arguments.
#[derive(Clone, Copy)]
pub(super) struct Attributes<'t>(&'t [Attribute<'t>]);

impl<'t> Attributes<'t> {
    pub fn checked(attributes: &'t [Attribute<'t>], rules: &[&[Rule]]) -> Result<Self> {
        for (position, Attribute { name, arguments }) in attributes.iter().enumerate() {
            let problem = match rules.iter().copied().flatten().find(|(known, ..)| *known == name.text) {
                None => "is unknown, or does not belong here".to_owned(),
                Some(_) if Self(&attributes[..position]).has(name.text) => "is repeated".to_owned(),
                Some(&(_, least, most)) if (least..=most).contains(&arguments.len()) => continue,
                Some(_) => format!("cannot take {} arguments", arguments.len()),
            };
            return refuse(name.span, format!("the attribute `@{}` {problem}", name.text));
        }
        Ok(Self(attributes))
    }

    pub fn get(self, name: &str) -> Option<&'t Attribute<'t>> {
        self.0.iter().find(|attribute| attribute.name.text == name)
    }

    pub fn has(self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn argument(self, name: &str) -> Option<&'t Expression<'t>> {
        self.get(name)?.arguments.first()
    }

    fn span(self) -> Span {
        Span::total_span(self.0.iter().map(|attribute| attribute.name.span))
    }
}

/// The one of `choices` that `word` spells.
pub(super) fn choose<T: Copy>(
    word: &Expression,
    what: &str,
    choices: &[T],
    spelling: impl Fn(T) -> &'static str,
) -> Result<T> {
    match choices.iter().find(|&&choice| Some(spelling(choice)) == word.word()) {
        Some(&choice) => Ok(choice),
        None => {
            let known = Vec::from_iter(choices.iter().map(|&choice| spelling(choice))).join(", ");
            refuse(word.span, format!("expected {what}, one of: {known}"))
        }
    }
}

impl Resolver<'_> {
    pub(super) fn attribute_number(&mut self, attributes: Attributes, name: &str) -> Result<Option<u32>> {
        attributes.argument(name).map(|argument| self.constant_natural(argument)).transpose()
    }

    /// What a parameter, a result or a member of this type is to an entry point.
    pub(super) fn stage_binding(&mut self, attributes: Attributes, ty: Type) -> Result<Option<Binding>> {
        let has_any = |names: &[&str]| names.iter().any(|name| attributes.has(name));
        let conflict = || refuse(attributes.span(), "these attributes do not go together");
        if let Some(word) = attributes.argument("builtin") {
            let spelling = |built_in: BuiltIn| match built_in {
                GLOBAL_INDEX => "global_invocation_index",
                WORKGROUP_INDEX => "workgroup_index",
                _ => built_in.try_to_wgsl().unwrap_or_default(),
            };
            let built_in = choose(word, "a built-in value", BUILT_INS, spelling)?;
            return match (built_in, attributes.has("invariant")) {
                _ if has_any(&["location", "interpolate", "blend_src"]) => conflict(),
                (BuiltIn::Position { .. }, invariant) => {
                    Ok(Some(Binding::BuiltIn(BuiltIn::Position { invariant })))
                }
                (_, true) => conflict(),
                (_, false) => Ok(Some(Binding::BuiltIn(built_in))),
            };
        }
        let location = self.attribute_number(attributes, "location")?;
        if attributes.has("invariant") || location.is_none() && has_any(&["interpolate", "blend_src"]) {
            return conflict();
        }
        let Some(location) = location else { return Ok(None) };
        let (interpolation, sampling) = match attributes.get("interpolate") {
            Some(attribute) => interpolation(&attribute.arguments)?,
            None if self.module.types[ty].inner.scalar_kind() == Some(ScalarKind::Float) => {
                (Some(Interpolation::Perspective), Some(Sampling::Center))
            }
            None => (None, None),
        };
        let blend_src = self.attribute_number(attributes, "blend_src")?;
        Ok(Some(Binding::Location { location, interpolation, sampling, blend_src, per_primitive: false }))
    }
}

fn interpolation(words: &[Expression]) -> Result<(Option<Interpolation>, Option<Sampling>)> {
    use {Interpolation::*, Sampling::*};
    let kind = choose(&words[0], "an interpolation", &[Perspective, Linear, Flat], ToWgsl::to_wgsl)?;
    let samplings = [Center, Centroid, Sample, First, Either];
    let sampling = words.get(1).map(|word| choose(word, "a sampling", &samplings, ToWgsl::to_wgsl));
    Ok((Some(kind), sampling.transpose()?))
}
