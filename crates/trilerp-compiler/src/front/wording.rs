//! The validator's findings, in the words of WGSL and not of naga's IR.

use naga::common::wgsl::TypeContext;
use naga::proc::{ResolveContext, TypeResolution};
use naga::valid::{
    CallError, EntryPointError, ExpressionError, FunctionError, GlobalUse, GlobalVariableError,
    SubgroupError, TypeFlags, ValidationError,
};
use naga::{
    Expression, Function, Handle, ImageClass, ImageDimension, Module, SampleLevel, Span, Statement,
    TypeInner, WithSpan,
};

use super::inner_blocks;
use super::source::Sources;
use super::syntax::symbol_of;
use crate::{Error, ErrorKind};

pub(super) fn describe(error: &WithSpan<ValidationError>, module: &Module, sources: &Sources) -> Error {
    // naga lists causes and spans from the outermost in, and the innermost says most.
    let outermost: &dyn std::error::Error = error.as_inner();
    let causes: Vec<_> =
        std::iter::successors(Some(outermost), |e| e.source()).map(|e| e.to_string()).collect();
    let (text, place) = reworded(error.as_inner(), module).unzip();
    let text = text.unwrap_or_else(|| without_handles(causes.last().map_or("", String::as_str)));
    let span = place
        .flatten()
        .into_iter()
        .chain(error.spans().map(|&(span, _)| span).last())
        .find_map(Span::to_range);
    let context = causes.iter().take((causes.len() - 1).min(1)).map(|cause| without_handles(cause));
    sources.error(ErrorKind::Invalid, &text, span.map(|range| (range, "")), context.collect())
}

/// Drops each `[12]`, by which naga names what the caret already shows.
fn without_handles(text: &str) -> String {
    let is_handle = |word: &str| {
        word.strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
            .is_some_and(|n| n.parse::<u32>().is_ok())
    };
    let words = text.split(' ').map(|word| if is_handle(word) { "here" } else { word });
    words.collect::<Vec<_>>().join(" ").replace("of here", "here").replace("Function here", "Function")
}

/// Spells the types in a function, in backticks.
#[derive(Clone, Copy)]
struct Types<'a> {
    module: &'a Module,
    function: &'a Function,
}

impl Types<'_> {
    fn spell(self, ty: &TypeInner) -> String {
        format!("`{}`", self.module.to_ctx().type_resolution_to_string(&TypeResolution::Value(ty.clone())))
    }

    fn of(self, value: Handle<Expression>) -> String {
        let Self { module, function } = self;
        let rules = ResolveContext::with_locals(module, &function.local_variables, &function.arguments);
        let mut types = naga::front::Typifier::new();
        match types.grow(value, &function.expressions, &rules) {
            Ok(()) => format!("`{}`", module.to_ctx().type_resolution_to_string(&types[value])),
            Err(_) => "this".to_owned(),
        }
    }

    /// A mistake in an operand's type.
    fn mistake(self, error: &ExpressionError) -> Option<String> {
        use ExpressionError::*;
        let axes = |dimension| match dimension {
            ImageDimension::D1 => "1 component",
            ImageDimension::D2 => "2 components",
            ImageDimension::D3 | ImageDimension::Cube => "3 components",
        };
        let expected = |what: &str, value| format!("{what}, not {}", self.of(value));
        Some(match *error {
            InvalidBinaryOperandTypes { op, lhs_expr, rhs_expr, .. } => {
                format!("the operator `{}` cannot take {} and {}", symbol_of(op), self.of(lhs_expr), self.of(rhs_expr))
            }
            InvalidIndexType(index) => expected("an index is an `i32` or a `u32`", index),
            NegativeIndex(base) => format!("a negative index is out of the bounds of {}", self.of(base)),
            IndexOutOfBounds(base, index) => format!("the index {index} is out of the bounds of {}", self.of(base)),
            InvalidBaseType(base) => format!("{} cannot be indexed", self.of(base)),
            InvalidArrayType(array) => expected("`arrayLength` takes a pointer to an array that has no length", array),
            ShiftAmountTooLarge { ref lhs_type, .. } => format!("this shifts by more bits than {} has", self.spell(lhs_type)),
            SelectConditionNotABool { ref actual } => {
                format!("`select` takes a `bool` or a vector of them as its condition, not {}", self.spell(actual))
            }
            SelectValuesTypeMismatch { ref accept, ref reject } => {
                format!("`select` cannot choose between {} and {}", self.spell(reject), self.spell(accept))
            }
            InvalidImageCoordinateType(dimension, value) => {
                expected(&format!("this texture takes coordinates of {}, floats to sample and integers to load", axes(dimension)), value)
            }
            InvalidSampleOffset(dimension, value) => expected(&format!("an offset has {} of `i32`", axes(dimension)), value),
            InvalidSampleLevelGradientType(dimension, value) => expected(&format!("a gradient has {} of `f32`", axes(dimension)), value),
            InvalidImageArrayIndexType(value) => expected("a layer is an `i32` or a `u32`", value),
            InvalidImageOtherIndexType(value) => expected("this level is an `i32` or a `u32`", value),
            InvalidSampleLevelExactType(value) => expected("a level is an `f32`, or an integer in a depth texture", value),
            InvalidDepthReference(value) => expected("a depth to compare with is an `f32`", value),
            ExpectedImageType(ty) => format!("expected a texture, found {}", self.spell(&self.module.types[ty].inner)),
            ExpectedSamplerType(ty) => format!("expected a sampler, found {}", self.spell(&self.module.types[ty].inner)),
            ComparisonSamplingMismatch { .. } => {
                "a `sampler_comparison`, a depth texture and a function with `Compare` in its name go together".to_owned()
            }
            InvalidImageClass(_) => "this function cannot take a texture of this type, or with this access".to_owned(),
            _ => return None,
        })
    }
}

/// A better message for a common mistake, and a better place if there is one.
fn reworded(error: &ValidationError, module: &Module) -> Option<(String, Option<Span>)> {
    let (function, error) = match error {
        ValidationError::GlobalVariable {
            name,
            source: GlobalVariableError::MissingTypeFlags { required, seen },
            ..
        } => {
            let problems = [
                (TypeFlags::HOST_SHAREABLE, "holds a type that the host cannot share, such as `bool`"),
                (TypeFlags::SIZED, "has an array with no size, which only `var<storage>` may"),
            ];
            let (_, problem) = problems.into_iter().find(|&(flag, _)| (*required - *seen).contains(flag))?;
            return Some((format!("`{name}` {problem}"), None));
        }
        ValidationError::EntryPoint { source: EntryPointError::ForbiddenStageOperations, name, .. } => {
            let entry = module.entry_points.iter().find(|entry| entry.name == *name)?;
            return for_fragments_only(&entry.function, module)
                .map(|(text, span)| (text.to_owned(), Some(span)));
        }
        ValidationError::EntryPoint {
            source: EntryPointError::InvalidGlobalUsage(global, usage), ..
        } => {
            let name = module.global_variables[*global].name.as_ref()?;
            let action = if usage.contains(GlobalUse::WRITE) { "written" } else { "read" };
            return Some((
                format!("`{name}` is {action}, which its access mode forbids: declare it `read_write`"),
                None,
            ));
        }
        ValidationError::EntryPoint { source: EntryPointError::Function(error), name, .. } => {
            (&module.entry_points.iter().find(|entry| entry.name == *name)?.function, error)
        }
        ValidationError::Function { handle, source, .. } => (&module.functions[*handle], source),
        _ => return None,
    };
    let name_of = |expression| {
        let global = function
            .originating_global(expression)
            .and_then(|global| module.global_variables[global].name.as_ref());
        global.map_or("this".to_owned(), |name| format!("`{name}`"))
    };
    let types = Types { module, function };
    let text = match *error {
        FunctionError::InvalidStoreValue { actual, ref expected_ty, .. } => {
            format!("this texture stores {}, not {}", types.spell(expected_ty), types.of(actual))
        }
        FunctionError::InvalidStoreTypes { pointer, value } => {
            format!("{} cannot be stored through {}", types.of(value), types.of(pointer))
        }
        FunctionError::InvalidStoreTexture { actual, .. } => {
            format!("`textureStore` takes a storage texture, not {}", types.of(actual))
        }
        FunctionError::InvalidCall { function, error: CallError::ArgumentCount { required, seen } } => {
            format!("`{}` takes {required} arguments, not {seen}", module.functions[function].name.as_ref()?)
        }
        FunctionError::InvalidSubgroup(SubgroupError::InvalidOperand(value))
        | FunctionError::InvalidImageAtomicValue(value) => {
            format!("this function cannot take {}", types.of(value))
        }
        FunctionError::InvalidStorePointer(pointer) => {
            format!(
                "{} cannot be written: of buffers, only a `var<storage, read_write>` can",
                name_of(pointer)
            )
        }
        FunctionError::InvalidImageStore(ExpressionError::InvalidImageCoordinateType(dimension, _)) => {
            let axes = format!("{dimension:?}")[1..].to_owned();
            let call = statements(function)
                .into_iter()
                .find(|(statement, _)| matches!(statement, Statement::ImageStore { .. }));
            let is_only = statements(function)
                .iter()
                .filter(|(statement, _)| matches!(statement, Statement::ImageStore { .. }))
                .count()
                == 1;
            let text = format!("`textureStore` takes the texel's position as {axes} integers, i32 or u32");
            return Some((text, call.filter(|_| is_only).map(|(_, span)| span)));
        }
        FunctionError::Expression {
            handle,
            source: ExpressionError::InvalidImageClass(ImageClass::Sampled { .. }),
        } => {
            let Expression::ImageSample { image, .. } = function.expressions[handle] else { return None };
            format!(
                "{} holds integers, which are never filtered: use `textureLoad`, or a texture of f32",
                name_of(image)
            )
        }
        FunctionError::Expression { ref source, .. }
        | FunctionError::InvalidImageStore(ref source)
        | FunctionError::InvalidImageAtomic(ref source) => types.mistake(source)?,
        _ => return None,
    };
    Some((text, None))
}

fn statements(function: &Function) -> Vec<(&Statement, Span)> {
    let (mut all, mut blocks) = (Vec::new(), vec![&function.body]);
    while let Some(block) = blocks.pop() {
        all.extend(block.span_iter().map(|(statement, &span)| (statement, span)));
        blocks.extend(block.iter().flat_map(inner_blocks));
    }
    all
}

/// The first thing in a function, or in those that it calls, that only a fragment shader may do.
fn for_fragments_only(entry: &Function, module: &Module) -> Option<(&'static str, Span)> {
    let (mut pending, mut is_seen) = (vec![entry], vec![false; module.functions.len()]);
    while let Some(function) = pending.pop() {
        for (handle, expression) in function.expressions.iter() {
            let span = function.expressions.get_span(handle);
            match expression {
                Expression::ImageSample { level: SampleLevel::Auto | SampleLevel::Bias(_), .. } => {
                    return Some((
                        "a compute kernel has no derivatives: use `textureSampleLevel` or its kin",
                        span,
                    ));
                }
                Expression::Derivative { .. } => return Some(("a compute kernel has no derivatives", span)),
                _ => {}
            }
        }
        for (statement, span) in statements(function) {
            match *statement {
                Statement::Kill => {
                    return Some(("a compute kernel has nothing to `discard`: use `return`", span));
                }
                Statement::Call { function, .. }
                    if !std::mem::replace(&mut is_seen[function.index()], true) =>
                {
                    pending.push(&module.functions[function]);
                }
                _ => {}
            }
        }
    }
    None
}
