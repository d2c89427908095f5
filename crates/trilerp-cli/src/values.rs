//! The values that flags take.

use std::fmt::Display;
use std::str::FromStr;

use trilerp::ops::DataType;
use trilerp::{Number, Size, Value};

/// `NAME=VALUE`
#[derive(Clone)]
pub struct Named<T> {
    pub name: String,
    pub value: T,
}

impl<T: FromStr<Err: Display>> FromStr for Named<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, value) = text
            .split_once('=')
            .filter(|(name, value)| !name.is_empty() && !value.is_empty())
            .ok_or("write the name of a binding, then `=`, then its value")?;
        Ok(Self { name: name.trim().into(), value: value.parse().map_err(|error| format!("{error}"))? })
    }
}

/// Numbers with commas between them.
#[derive(Clone)]
pub struct List<T>(pub Vec<T>);

impl<T: FromStr> FromStr for List<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = |item: &str| {
            item.trim()
                .parse()
                .map_err(|_| format!("`{item}` is not a number: write a list as in 1,-0.5,2e3"))
        };
        text.split(',').map(parse).collect::<Result<_, _>>().map(Self)
    }
}

/// A number for `--set`. An integer does not pass through a float, so all 64 of its bits arrive.
#[derive(Clone, Copy)]
pub struct Setting(Number);

impl FromStr for Setting {
    type Err = std::num::ParseFloatError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(match (text, text.parse()) {
            ("true" | "false", _) => Number::Integer((text == "true").into()),
            (_, Ok(integer)) if text != "-0" => Number::Integer(integer),
            _ => Number::Float(text.parse()?),
        }))
    }
}

impl Value for Setting {
    fn numbers(&self, visit: &mut dyn FnMut(Number)) {
        visit(self.0);
    }
}

/// Parses `W`, `WxH` or `WxHxD`.
pub fn size(text: &str) -> Result<Size, String> {
    let sides = text.split(['x', 'X', '×']).map(|side| side.trim().parse().ok().filter(|&side| side > 0));
    let size = sides.collect::<Option<Vec<usize>>>().and_then(|sides| Size::from_slice(&sides).ok());
    size.ok_or_else(|| format!("`{text}` is not a size: write 1 to 3 counts above 0, x first, as in 640x480"))
}

/// One length, or one for each axis, with the metres in their unit if that follows them.
#[derive(Clone)]
pub struct Lengths {
    pub numbers: Vec<f64>,
    pub unit: Option<f64>,
}

impl FromStr for Lengths {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = || {
            format!(
                "`{text}` is not a voxel's size: write 1 to 3 lengths above 0, x first, as in 0.5x0.5x2 or 0.2um"
            )
        };
        let (numbers, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
        let length =
            |word: &str| word.trim().parse().ok().filter(|length: &f64| length.is_normal() && *length > 0.0);
        let numbers =
            numbers.split(['x', 'X', '×', ',']).map(length).collect::<Option<_>>().ok_or_else(wrong)?;
        let unit = Some(unit)
            .filter(|unit| !unit.is_empty())
            .map(|unit| crate::files::metres(unit).ok_or_else(wrong));
        Ok(Self { numbers, unit: unit.transpose()? })
    }
}

/// Parses a type by NumPy's name for it.
pub fn data_type(text: &str) -> Result<DataType, String> {
    let known = DataType::ALL.iter().copied().filter(|&ty| ty != DataType::BF16);
    let names = Vec::from_iter(known.clone().map(|ty| ty.to_string())).join(", ");
    known.into_iter().find(|ty| ty.to_string() == text).ok_or_else(|| format!("write one of {names}"))
}

/// Parses the number of axes that `--dims` takes.
pub fn axes() -> clap::builder::RangedU64ValueParser<usize> {
    (1..=3).into()
}

/// Parses a number in this range.
pub fn between(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("write a number from {least} to {most}"))
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Axis {
    X,
    Y,
    Z,
}
