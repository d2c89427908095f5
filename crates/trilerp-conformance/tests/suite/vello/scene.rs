//! What is drawn. It has enough paths and layers that each stage takes several workgroups.

use peniko::kurbo::{Affine, BezPath, Cap, Circle, Join, Point, RoundedRect, Shape, Stroke, Vec2};
use peniko::{BlendMode, Color, Fill, Gradient};
use vello_encoding::{DrawBeginClip, Encoding, Transform};

/// More than one of Vello's bins each way, and no whole number of its tiles.
pub const SIZE: [usize; 2] = [310, 270];
pub const BACKGROUND: Color = Color::from_rgb8(250, 245, 230);

pub enum Item {
    Fill(BezPath, Fill, Paint),
    Stroke(BezPath, Stroke, Paint),
    /// Items that are drawn together, clipped to a path, and made this opaque.
    Layer(BezPath, f32, Vec<Item>),
}

#[derive(Clone, Copy)]
pub enum Paint {
    Solid(Color),
    Linear {
        ends: [Point; 2],
        colors: [Color; 2],
    },
    /// With the focus at the centre, Vello's two versions nudge it differently.
    Radial {
        focus: Point,
        center: Point,
        radius: f32,
        colors: [Color; 2],
    },
}

pub fn items() -> Vec<Item> {
    let solid = |r, g, b, a| Paint::Solid(Color::from_rgba8(r, g, b, a));
    let colors = [Color::from_rgb8(20, 60, 200), Color::from_rgb8(250, 200, 40)];
    let linear = Paint::Linear { ends: [(30.0, 20.0).into(), (280.0, 110.0).into()], colors };
    let radial =
        Paint::Radial { focus: (215.0, 170.0).into(), center: (240.0, 190.0).into(), radius: 130.0, colors };
    let wave =
        BezPath::from_svg("M-9.3 250.2 C60.1 90.7 130.6 330.4 190.2 180.9 Q230.5 90.3 320.8 140.1").unwrap();
    let zigzag = BezPath::from_svg("M170.3 20.6 L200.7 90.2 L235.4 25.9 L262.1 85.5 L290.6 30.3").unwrap();
    let mitred = Stroke::new(6.3).with_join(Join::Miter).with_caps(Cap::Square);
    vec![
        Item::Fill(RoundedRect::new(8.4, 10.7, 300.3, 120.6, 24.0).to_path(0.1), Fill::NonZero, linear),
        Item::Fill(circle((250.3, 205.6), 70.1), Fill::NonZero, radial),
        Item::Fill(star((55.2, 66.7), 48.0), Fill::EvenOdd, solid(255, 255, 255, 255)),
        Item::Fill(star((125.6, 62.3), 41.0), Fill::NonZero, solid(200, 20, 60, 160)),
        Item::Stroke(zigzag, mitred, solid(10, 10, 10, 255)),
        Item::Layer(circle((100.4, 185.3), 80.2), 0.8, (0..144).map(bead).collect()),
        Item::Stroke(wave, Stroke::new(9.4), solid(0, 120, 90, 200)),
    ]
}

fn circle(center: impl Into<Point>, radius: f64) -> BezPath {
    Circle::new(center, radius).to_path(0.1)
}

/// Five points, whose edges cross.
fn star(center: impl Into<Point>, radius: f64) -> BezPath {
    let center = center.into();
    let corner =
        |index| center + radius * Vec2::from_angle(0.3 + f64::from(index) * 0.8 * std::f64::consts::PI);
    let mut path = BezPath::new();
    path.move_to(corner(0));
    (1..5).for_each(|index| path.line_to(corner(index)));
    path.close_path();
    path
}

/// A disc in a grid, clipped by a layer of its own.
fn bead(index: u8) -> Item {
    let center = Point::new(22.37 + 14.13 * f64::from(index % 12), 107.41 + 14.13 * f64::from(index / 12));
    let paint = Paint::Solid(Color::from_rgb8(255 - index, index % 12 * 20, index));
    let disc = Item::Fill(circle(center, 7.3), Fill::NonZero, paint);
    Item::Layer(circle(center + Vec2::new(3.1, 2.2), 7.9), 1.0, vec![disc])
}

pub fn encode(items: &[Item]) -> Encoding {
    let mut encoding = Encoding::new();
    encoding.reset();
    encoding.encode_transform(Transform::from_kurbo(&Affine::IDENTITY));
    items.iter().for_each(|item| encode_item(&mut encoding, item));
    encoding
}

fn encode_item(encoding: &mut Encoding, item: &Item) {
    match item {
        Item::Fill(path, rule, paint) => {
            encoding.encode_fill_style(*rule);
            assert!(encoding.encode_shape(path, true));
            encode_paint(encoding, *paint);
        }
        Item::Stroke(path, stroke, paint) => {
            assert!(encoding.encode_stroke_style(stroke) && encoding.encode_shape(path, false));
            encode_paint(encoding, *paint);
        }
        Item::Layer(path, opacity, items) => {
            encoding.encode_fill_style(Fill::NonZero);
            assert!(encoding.encode_shape(path, true));
            encoding.encode_begin_clip(DrawBeginClip::new(BlendMode::default(), *opacity));
            items.iter().for_each(|item| encode_item(encoding, item));
            encoding.encode_end_clip();
        }
    }
}

fn encode_paint(encoding: &mut Encoding, paint: Paint) {
    let gradient = match paint {
        Paint::Solid(color) => return encoding.encode_brush(color, 1.0),
        Paint::Linear { ends: [start, end], colors } => Gradient::new_linear(start, end).with_stops(colors),
        Paint::Radial { focus, center, radius, colors } => {
            Gradient::new_two_point_radial(focus, 0.0, center, radius).with_stops(colors)
        }
    };
    encoding.encode_brush(&gradient, 1.0);
}
