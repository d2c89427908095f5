//! The built-in functions of textures.

use naga::{
    AtomicFunction, Expression, ImageClass, ImageQuery, SampleLevel, Scalar, Statement, SwizzleComponent,
    TypeInner,
};

use super::calls::Arguments;
use super::cooperation::atomic_function;
use super::{Resolver, Value};
use crate::front::diagnostic::{Result, refuse};
use crate::front::syntax;

/// A texture that is an argument.
struct Texture {
    image: Value,
    class: ImageClass,
    is_arrayed: bool,
}

impl Resolver<'_> {
    pub(super) fn texture_function(&mut self, arguments: &mut Arguments) -> Result<Option<Value>> {
        let expression = match &arguments.name["texture".len()..] {
            "Store" => return self.store(arguments).map(|()| None),
            "Load" => self.load_texel(arguments)?,
            "SampleSlopes" => {
                let sample = self.sample("SampleLevel", arguments)?;
                let sample = self.append(sample, arguments.span)?;
                return self.slopes_of(sample, arguments.span).map(Some);
            }
            "Dimensions" => {
                let image = self.texture(arguments.next()?)?.image;
                let level = arguments.optional().map(|level| self.concrete(level)).transpose()?;
                Expression::ImageQuery { image, query: ImageQuery::Size { level } }
            }
            "NumLevels" => self.query(ImageQuery::NumLevels, arguments)?,
            "NumLayers" => self.query(ImageQuery::NumLayers, arguments)?,
            "NumSamples" => self.query(ImageQuery::NumSamples, arguments)?,
            how @ ("Gather"
            | "GatherCompare"
            | "Sample"
            | "SampleBias"
            | "SampleLevel"
            | "SampleGrad"
            | "SampleCompare"
            | "SampleCompareLevel"
            | "SampleBaseClampToEdge") => self.sample(how, arguments)?,
            other => {
                return match other.strip_prefix("Atomic").and_then(atomic_function) {
                    None | Some(AtomicFunction::Subtract | AtomicFunction::Exchange { .. }) => {
                        arguments.unknown()
                    }
                    Some(function) => self.texel_atomic(function, arguments).map(|()| None),
                };
            }
        };
        self.append(expression, arguments.span).map(Some)
    }

    fn texture(&mut self, argument: &syntax::Expression) -> Result<Texture> {
        let image = self.value(argument)?;
        match *self.type_of(image) {
            TypeInner::Image { class, arrayed, .. } => Ok(Texture { image, class, is_arrayed: arrayed }),
            _ => Err(self.mismatch(image, "a texture", argument.span)),
        }
    }

    /// The next argument, if the texture calls for it.
    fn next_if(&mut self, is_taken: bool, arguments: &mut Arguments) -> Result<Option<Value>> {
        is_taken.then(|| self.concrete(arguments.next()?)).transpose()
    }

    fn next_float(&mut self, arguments: &mut Arguments) -> Result<Value> {
        self.value_of(arguments.next()?, Scalar::F32)
    }

    fn query(&mut self, query: ImageQuery, arguments: &mut Arguments) -> Result<Expression> {
        Ok(Expression::ImageQuery { image: self.texture(arguments.next()?)?.image, query })
    }

    fn load_texel(&mut self, arguments: &mut Arguments) -> Result<Expression> {
        let Texture { image, class, is_arrayed } = self.texture(arguments.next()?)?;
        Ok(Expression::ImageLoad {
            image,
            coordinate: self.concrete(arguments.next()?)?,
            array_index: self.next_if(is_arrayed, arguments)?,
            level: self.next_if(class.is_mipmapped(), arguments)?,
            sample: self.next_if(class.is_multisampled(), arguments)?,
        })
    }

    fn store(&mut self, arguments: &mut Arguments) -> Result<()> {
        let written = arguments.next()?;
        let Texture { image, class, is_arrayed } = self.texture(written)?;
        let ImageClass::Storage { format, .. } = class else {
            return Err(self.mismatch(image, "a storage texture", written.span));
        };
        let statement = Statement::ImageStore {
            image,
            coordinate: self.concrete(arguments.next()?)?,
            array_index: self.next_if(is_arrayed, arguments)?,
            value: self.value_of(arguments.next()?, format.into())?,
        };
        self.push(statement, arguments.span)
    }

    fn texel_atomic(&mut self, fun: AtomicFunction, arguments: &mut Arguments) -> Result<()> {
        let Texture { image, is_arrayed, .. } = self.texture(arguments.next()?)?;
        let statement = Statement::ImageAtomic {
            image,
            fun,
            coordinate: self.concrete(arguments.next()?)?,
            array_index: self.next_if(is_arrayed, arguments)?,
            value: self.concrete(arguments.next()?)?,
        };
        self.push(statement, arguments.span)
    }

    /// `how` is the function's name after `texture`.
    fn sample(&mut self, how: &str, arguments: &mut Arguments) -> Result<Expression> {
        let (Texture { image, class, is_arrayed }, gather) = match how {
            "Gather" => self.gathered(arguments).map(|(texture, channel)| (texture, Some(channel)))?,
            _ => (self.texture(arguments.next()?)?, (how == "GatherCompare").then_some(SwizzleComponent::X)),
        };
        let sampler = self.value(arguments.next()?)?;
        let coordinate = self.next_float(arguments)?;
        let array_index = self.next_if(is_arrayed, arguments)?;
        let depth_ref = how.contains("Compare").then(|| self.next_float(arguments)).transpose()?;
        let level = match how {
            "Sample" | "SampleCompare" => SampleLevel::Auto,
            "SampleBias" => SampleLevel::Bias(self.next_float(arguments)?),
            "SampleGrad" => {
                SampleLevel::Gradient { x: self.next_float(arguments)?, y: self.next_float(arguments)? }
            }
            "SampleLevel" if class.is_depth() => SampleLevel::Exact(self.concrete(arguments.next()?)?),
            "SampleLevel" => SampleLevel::Exact(self.next_float(arguments)?),
            _ => SampleLevel::Zero,
        };
        let offset =
            arguments.optional().map(|offset| self.constantly(|this| this.value_of(offset, Scalar::I32)));
        Ok(Expression::ImageSample {
            image,
            sampler,
            gather,
            coordinate,
            array_index,
            offset: offset.transpose()?,
            level,
            depth_ref,
            clamp_to_edge: how == "SampleBaseClampToEdge",
        })
    }

    /// The texture of `textureGather`, and the channel, which comes first unless the texture holds depths.
    fn gathered(&mut self, arguments: &mut Arguments) -> Result<(Texture, SwizzleComponent)> {
        let written = arguments.next()?;
        let first = self.concrete(written)?;
        if let TypeInner::Image { class: class @ ImageClass::Depth { .. }, arrayed, .. } =
            *self.type_of(first)
        {
            return Ok((Texture { image: first, class, is_arrayed: arrayed }, SwizzleComponent::X));
        }
        match self.natural(first).and_then(|channel| SwizzleComponent::XYZW.get(channel as usize)) {
            Some(&channel) => Ok((self.texture(arguments.next()?)?, channel)),
            None => refuse(written.span, "`textureGather` first takes the component, a constant from 0 to 3"),
        }
    }
}
