//! Declarations at module scope.

use naga::proc::{Alignment, TypeResolution};
use naga::{AddressSpace, ArraySize, Expression, Literal, MemoryDecorations, ShaderStage, Span, TypeInner};
use rustc_hash::FxHashMap;

use super::attributes::{Attributes, ON_DECLARATIONS, ON_INPUTS_AND_OUTPUTS, ON_MEMBERS};
use super::types::Size;
use super::{Body, Context, Global, Local, Resolver, Type, Value};
use crate::front::diagnostic::{Diagnostic, Result, refuse};
use crate::front::syntax::{self, Declaration, DeclarationKind, Definition, Field, Name};

impl<'a> Resolver<'a> {
    pub(super) fn declare(&mut self, declaration: &Declaration<'a>) -> Result<()> {
        let attributes = Attributes::checked(&declaration.attributes, &[ON_DECLARATIONS])?;
        let gives_value =
            matches!(&declaration.kind, DeclarationKind::Function(function) if function.result.is_some());
        if let Some(attribute) = attributes.get("must_use").filter(|_| !gives_value) {
            return refuse(attribute.name.span, "`@must_use` is for a function that returns a value");
        }
        let span = declaration.span;
        let global = match &declaration.kind {
            DeclarationKind::Variable(template, definition) => {
                self.global_variable(template, definition, attributes, span)?
            }
            DeclarationKind::Constant(definition) => {
                let (ty, init) = self.constant_definition(definition)?;
                let constant = naga::Constant { name: Some(self.shown(definition.name)), ty, init };
                Global::Constant(self.module.constants.append(constant, span))
            }
            DeclarationKind::Override(definition) => self.pipeline_override(definition, attributes, span)?,
            DeclarationKind::Alias(name, ty) => Global::Type(self.named_type(ty, Some(&self.shown(*name)))?),
            DeclarationKind::Struct(name, members) => Global::Type(self.structure(*name, members, span)?),
            DeclarationKind::Function(function) => self.function(function, attributes, span)?,
            DeclarationKind::Assertion(condition) => return self.assert(condition),
        };
        self.globals.extend(declaration.name().map(|name| (name.text, global)));
        Ok(())
    }

    /// A declaration's name, as its user knows it.
    fn shown(&self, name: Name) -> String {
        self.shown_names.get(name.text).map_or(name.text, String::as_str).to_owned()
    }

    /// The type and the value of a `var`, a `let` or an `override`, which are never abstract.
    pub(super) fn definition(&mut self, definition: &Definition) -> Result<(Type, Option<Value>)> {
        match (&definition.ty, &definition.value) {
            (Some(ty), value) => {
                let ty = self.ty(ty)?;
                let value = value.as_ref().map(|value| self.initializer(definition.name, ty, value));
                Ok((ty, value.transpose()?))
            }
            (None, Some(value)) => {
                let value = self.concrete(value)?;
                Ok((self.intern_type_of(value), Some(value)))
            }
            (None, None) => {
                let Name { text, span } = definition.name;
                refuse(span, format!("`{text}` needs a type or a value"))
            }
        }
    }

    pub(super) fn constant_definition(&mut self, definition: &Definition) -> Result<(Type, Value)> {
        let Some(value) = &definition.value else {
            return refuse(definition.name.span, "this needs a value");
        };
        self.constantly(|this| match &definition.ty {
            Some(ty) => {
                let ty = this.ty(ty)?;
                Ok((ty, this.initializer(definition.name, ty, value)?))
            }
            None => {
                let value = this.value(value)?;
                Ok((this.intern_type_of(value), value))
            }
        })
    }

    fn initializer(&mut self, name: Name, ty: Type, value: &syntax::Expression) -> Result<Value> {
        let value = self.value(value)?;
        self.convert(value, &TypeResolution::Handle(ty), name.span)
    }

    pub(super) fn assert(&mut self, condition: &syntax::Expression) -> Result<()> {
        let outcome = self.constantly(|this| this.value(condition).map(|value| this.literal(value)))?;
        match outcome {
            Some(Literal::Bool(true)) => Ok(()),
            Some(Literal::Bool(false)) => refuse(condition.span, "this `const_assert` fails"),
            _ => refuse(condition.span, "`const_assert` takes a `bool`"),
        }
    }

    fn global_variable(
        &mut self,
        template: &[syntax::Expression],
        definition: &Definition,
        attributes: Attributes,
        span: Span,
    ) -> Result<Global> {
        let (ty, init) = self.within(Context::Override, |this| this.definition(definition))?;
        let group = self.attribute_number(attributes, "group")?;
        let binding = match (group, self.attribute_number(attributes, "binding")?) {
            (Some(group), Some(binding)) => Some(naga::ResourceBinding { group, binding }),
            (None, None) => None,
            _ => return refuse(span, "`@group` and `@binding` go together: give both, or neither"),
        };
        let space = match template {
            [] => AddressSpace::Handle,
            [space, access @ ..] => self.address_space(space, access)?,
        };
        let mut memory_decorations = MemoryDecorations::empty();
        memory_decorations.set(MemoryDecorations::COHERENT, attributes.has("coherent"));
        memory_decorations.set(MemoryDecorations::VOLATILE, attributes.has("volatile"));
        let name = Some(self.shown(definition.name));
        let variable = naga::GlobalVariable { name, space, binding, ty, init, memory_decorations };
        Ok(Global::Variable(self.module.global_variables.append(variable, span)))
    }

    fn pipeline_override(
        &mut self,
        definition: &Definition,
        attributes: Attributes,
        span: Span,
    ) -> Result<Global> {
        let (ty, init) = self.within(Context::Override, |this| this.definition(definition))?;
        let Ok(id) = self.attribute_number(attributes, "id")?.map(u16::try_from).transpose() else {
            return refuse(attributes.argument("id").map_or(span, |id| id.span), "an `@id` is at most 65535");
        };
        let name = Some(self.shown(definition.name));
        Ok(Global::Override(self.module.overrides.append(naga::Override { name, id, ty, init }, span)))
    }

    fn structure(&mut self, name: Name, fields: &[Field], span: Span) -> Result<Type> {
        let mut declared = FxHashMap::default();
        let mut members = Vec::new();
        let mut alignment = Alignment::ONE;
        let mut end = 0;
        for field in fields {
            if let Some(first) = declared.insert(field.name.text, field.name.span) {
                return Err(Diagnostic::redefinition(field.name.text, first, field.name.span));
            }
            let attributes = Attributes::checked(&field.attributes, &[ON_MEMBERS, ON_INPUTS_AND_OUTPUTS])?;
            let ty = self.ty(&field.ty)?;
            let layout = self.member_layout(ty, attributes, field.name.span)?;
            let offset = layout.alignment.round_up(end);
            end = offset.saturating_add(layout.size);
            if end > naga::valid::MAX_TYPE_SIZE {
                return refuse(span, super::types::TOO_LARGE);
            }
            alignment = alignment.max(layout.alignment);
            let binding = self.stage_binding(attributes, ty)?;
            members.push(naga::StructMember { name: Some(field.name.text.into()), ty, binding, offset });
        }
        let inner = TypeInner::Struct { members, span: alignment.round_up(end) };
        Ok(self.module.types.insert(naga::Type { name: Some(self.shown(name)), inner }, span))
    }

    fn member_layout(
        &mut self,
        ty: Type,
        attributes: Attributes,
        span: Span,
    ) -> Result<naga::proc::TypeLayout> {
        let mut layout = self.layout(ty, span)?;
        if let Some(argument) = attributes.argument("size") {
            let size = self.constant_natural(argument)?;
            if let TypeInner::Array { size: ArraySize::Dynamic | ArraySize::Pending(_), .. } =
                self.module.types[ty].inner
            {
                return refuse(argument.span, "`@size` needs a type whose size is fixed");
            }
            if size < layout.size {
                return refuse(
                    argument.span,
                    format!("`@size` must be at least {} for this type", layout.size),
                );
            }
            layout.size = size;
        }
        if let Some(argument) = attributes.argument("align") {
            let least = layout.alignment;
            let Some(alignment) =
                Alignment::new(self.constant_natural(argument)?).filter(|&given| given >= least)
            else {
                return refuse(
                    argument.span,
                    format!("this alignment must be a power of 2, and at least {least}"),
                );
            };
            layout.alignment = alignment;
        }
        Ok(layout)
    }

    fn function(
        &mut self,
        function: &syntax::Function,
        attributes: Attributes,
        span: Span,
    ) -> Result<Global> {
        let mut signature = naga::Function { name: Some(self.shown(function.name)), ..Default::default() };
        for parameter in &function.parameters {
            let (ty, binding) = self.input_or_output(&parameter.attributes, &parameter.ty)?;
            signature.arguments.push(naga::FunctionArgument {
                name: Some(parameter.name.text.into()),
                ty,
                binding,
            });
        }
        if let Some((attributes, ty)) = &function.result {
            let (ty, binding) = self.input_or_output(attributes, ty)?;
            signature.result = Some(naga::FunctionResult { ty, binding });
        }
        let resolved = self.within(Context::Runtime, |this| this.function_body(signature, function))?;

        let stages = [
            ("compute", ShaderStage::Compute),
            ("vertex", ShaderStage::Vertex),
            ("fragment", ShaderStage::Fragment),
        ];
        let mut stages =
            stages.into_iter().filter_map(|(name, stage)| Some((attributes.get(name)?.name.span, stage)));
        let Some((stage_span, stage)) = stages.next() else {
            let handle = self.module.functions.append(resolved, span);
            return Ok(Global::Function { handle, must_use: attributes.has("must_use") });
        };
        if let Some((second, _)) = stages.next() {
            return refuse(second, "an entry point has one stage");
        }
        let mut entry = entry_point(stage, resolved);
        match attributes.get("workgroup_size") {
            Some(attribute) => self.set_workgroup_size(&mut entry, &attribute.arguments)?,
            None if stage == ShaderStage::Compute => {
                return refuse(stage_span, "a compute entry point needs a `@workgroup_size`");
            }
            None => {}
        }
        self.module.entry_points.push(entry);
        Ok(Global::EntryPoint)
    }

    fn input_or_output(
        &mut self,
        attributes: &[syntax::Attribute],
        ty: &syntax::Expression,
    ) -> Result<(Type, Option<naga::Binding>)> {
        let attributes = Attributes::checked(attributes, &[ON_INPUTS_AND_OUTPUTS])?;
        let ty = self.ty(ty)?;
        Ok((ty, self.stage_binding(attributes, ty)?))
    }

    fn function_body(
        &mut self,
        signature: naga::Function,
        function: &syntax::Function,
    ) -> Result<naga::Function> {
        self.body = Body { function: signature, ..Body::default() };
        self.body.emitter.start(&self.body.function.expressions);
        for (position, Field { name, .. }) in function.parameters.iter().enumerate() {
            let value = self.append_unemitted(Expression::FunctionArgument(position as u32), name.span)?;
            self.body.function.named_expressions.insert(value, name.text.into());
            self.body.locals.insert(position, Local::Value(value));
        }
        let mut body = self.block(&function.body)?;
        self.end_with_returns(&mut body, function.name.span)?;
        Ok(naga::Function { body, ..std::mem::take(&mut self.body).function })
    }

    fn set_workgroup_size(
        &mut self,
        entry: &mut naga::EntryPoint,
        sides: &[syntax::Expression],
    ) -> Result<()> {
        entry.workgroup_size = [1; 3];
        for (axis, side) in sides.iter().enumerate() {
            match self.size(side)? {
                Size::Constant(side) => entry.workgroup_size[axis] = side,
                Size::Override(side) => {
                    entry.workgroup_size_overrides.get_or_insert_default()[axis] = Some(side)
                }
            }
        }
        Ok(())
    }
}

/// With none of the settings that only graphics has, since only compute entry points are ever run.
pub(super) fn entry_point(stage: ShaderStage, function: naga::Function) -> naga::EntryPoint {
    naga::EntryPoint {
        name: function.name.clone().unwrap_or_default(),
        stage,
        function,
        workgroup_size: [0; 3],
        workgroup_size_overrides: None,
        early_depth_test: None,
        mesh_info: None,
        task_payload: None,
        incoming_ray_payload: None,
    }
}
