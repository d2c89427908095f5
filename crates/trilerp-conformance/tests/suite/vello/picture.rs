//! The picture, from the scene and its flattened outlines, with no tiles. Vello offers no CPU version of `fine`.

use peniko::kurbo::Point;
use peniko::{Color, Fill};
use vello_encoding::LineSoup;

use super::scene::{BACKGROUND, Item, Paint, SIZE};

/// The scan lines in a row of pixels.
const SCANS: usize = 256;

/// In steps of 1/255. Vello rounds colours, gradients and what lies under a layer to 8 bits.
const ROUNDING: f32 = 2.5;

/// Vello makes an upright edge 1e-6 wide and divides by that width, so a rounding of 2^-24 moves its coverage so far.
const UPRIGHT_EDGE: f32 = 255.0 * (f32::EPSILON / 2.0) / 1e-6;

/// Red, green, blue and alpha, premultiplied.
type Rgba = [f32; 4];

/// The mean winding number of a path in each pixel of its box.
struct Winding {
    corner: [i32; 2],
    rows: Vec<Vec<f32>>,
}

impl Winding {
    fn new(lines: &[&LineSoup]) -> Self {
        let along = |axis: usize| {
            lines.iter().flat_map(move |line| [line.p0[axis], line.p1[axis]]).map(|at| at.floor() as i32)
        };
        let corner = [0, 1].map(|axis| along(axis).min().unwrap_or(0));
        let [width, height] = [0, 1].map(|axis| (along(axis).max().unwrap_or(0) - corner[axis]) as usize + 2);
        let mut rows = vec![vec![0.0; width]; height];
        for line in lines {
            let [(x0, y0), (x1, y1)] = [line.p0, line.p1].map(|[x, y]| {
                (f64::from(x) - f64::from(corner[0]), (f64::from(y) - f64::from(corner[1])) * SCANS as f64)
            });
            let weight = (y1 - y0).signum() as f32 / SCANS as f32;
            for scan in y0.min(y1).round() as usize..y0.max(y1).round() as usize {
                let x = x0 + (x1 - x0) * ((scan as f64 + 0.5 - y0) / (y1 - y0)).clamp(0.0, 1.0);
                rows[scan / SCANS][x as usize] += weight * (1.0 - x.fract() as f32);
                rows[scan / SCANS][x as usize + 1] += weight * x.fract() as f32;
            }
        }
        for row in &mut rows {
            (1..width).for_each(|x| row[x] += row[x - 1]);
        }
        Self { corner, rows }
    }

    fn coverage(&self, [x, y]: [i32; 2], rule: Fill) -> f32 {
        let row = self.rows.get((y - self.corner[1]) as usize);
        let winding =
            row.and_then(|row| row.get((x - self.corner[0]) as usize)).map_or(0.0, |winding| winding.abs());
        match rule {
            Fill::NonZero => winding.min(1.0),
            Fill::EvenOdd => 1.0 - (winding % 2.0 - 1.0).abs(),
        }
    }
}

/// An item with its outline.
struct Shape<'a> {
    item: &'a Item,
    winding: Winding,
    inside: Vec<Shape<'a>>,
}

fn shapes<'a>(items: &'a [Item], lines: &[LineSoup], next_path: &mut u32) -> Vec<Shape<'a>> {
    let shape = |item: &'a Item| {
        let winding = Winding::new(&Vec::from_iter(lines.iter().filter(|line| line.path_ix == *next_path)));
        *next_path += 1;
        let mut inside = Vec::new();
        if let Item::Layer(_, _, items) = item {
            inside = shapes(items, lines, next_path);
            // The end of a layer counts as a path.
            *next_path += 1;
        }
        Shape { item, winding, inside }
    };
    items.iter().map(shape).collect()
}

/// Draws `shapes` over `under` in one pixel, and notes whether an edge passes through it.
fn draw(shapes: &[Shape], pixel: [i32; 2], mut under: Rgba, has_edge: &mut bool) -> Rgba {
    for Shape { item, winding, inside } in shapes {
        let coverage =
            winding.coverage(pixel, if let Item::Fill(_, rule, _) = item { *rule } else { Fill::NonZero });
        if coverage < 1e-4 {
            continue;
        }
        *has_edge |= coverage < 1.0 - 1e-4;
        let color = match item {
            Item::Fill(.., paint) | Item::Stroke(.., paint) => paint_at(*paint, pixel),
            Item::Layer(_, opacity, _) => {
                draw(inside, pixel, [0.0; 4], has_edge).map(|value| value * opacity)
            }
        };
        under = std::array::from_fn(|channel| {
            color[channel] * coverage + under[channel] * (1.0 - color[3] * coverage)
        });
    }
    under
}

fn paint_at(paint: Paint, [x, y]: [i32; 2]) -> Rgba {
    let point = Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5);
    let (colors, position) = match paint {
        Paint::Solid(color) => ([color; 2], 0.0),
        Paint::Linear { ends: [start, end], colors } => {
            (colors, (point - start).dot(end - start) / (end - start).hypot2())
        }
        Paint::Radial { focus, center, radius, colors } => {
            // The circle through the point, among those that grow from the focus to the outermost.
            let (offset, drift) = (point - focus, center - focus);
            let (a, b) = (f64::from(radius).powi(2) - drift.hypot2(), offset.dot(drift));
            (colors, ((b * b + a * offset.hypot2()).sqrt() - b) / a)
        }
    };
    let ([first, last], position) = (colors.map(premultiplied), position.clamp(0.0, 1.0) as f32);
    std::array::from_fn(|channel| first[channel] + (last[channel] - first[channel]) * position)
}

fn premultiplied(color: Color) -> Rgba {
    color.premultiply().components
}

/// Each pixel's colour, and whether an edge passes through it.
pub struct Reference(Vec<(Rgba, bool)>);

impl Reference {
    pub fn new(items: &[Item], lines: &[LineSoup]) -> Self {
        let shapes = shapes(items, lines, &mut 0);
        let pixel = |index: usize| {
            let (at, mut has_edge) = ([index % SIZE[0], index / SIZE[0]].map(|at| at as i32), false);
            (draw(&shapes, at, premultiplied(BACKGROUND), &mut has_edge), has_edge)
        };
        Self((0..SIZE[0] * SIZE[1]).map(pixel).collect())
    }

    /// For each pixel, the error of its worst channel in steps of 1/255, and whether it has an edge.
    fn errors(&self, picture: &[[u8; 4]]) -> impl Iterator<Item = (f32, bool)> {
        assert_eq!(picture.len(), self.0.len());
        self.0.iter().zip(picture).map(|((expected, has_edge), actual)| {
            let errors = expected
                .iter()
                .zip(actual)
                .map(|(expected, &actual)| (expected * 255.0 - f32::from(actual)).abs());
            (errors.fold(0.0, f32::max), *has_edge)
        })
    }

    /// A picture whose coverage is exact must match in every pixel.
    pub fn check_area(&self, picture: &[[u8; 4]]) {
        for (index, (error, has_edge)) in self.errors(picture).enumerate() {
            let allowed = ROUNDING + if has_edge { UPRIGHT_EDGE } else { 0.0 };
            assert!(error <= allowed, "the pixel {}, {} is off by {error}", index % SIZE[0], index / SIZE[0]);
        }
    }

    /// One whose coverage comes from samples must match away from edges, and on them within a sample on average.
    pub fn check_sampled(&self, picture: &[[u8; 4]], samples: u8) {
        let errors: Vec<_> = self.errors(picture).collect();
        let on_edges: Vec<_> =
            errors.iter().filter(|(_, has_edge)| *has_edge).map(|(error, _)| error).collect();
        let mean = on_edges.iter().copied().sum::<f32>() / on_edges.len() as f32;
        // The table of sample masks rounds a line's place, and a mean winding hides where a stroke folds over.
        let has_edge =
            |index: Option<usize>| index.and_then(|index| errors.get(index)).is_some_and(|pixel| pixel.1);
        let is_far = |&index: &usize| {
            [0, 1, SIZE[0]]
                .iter()
                .all(|&step| !has_edge(index.checked_sub(step)) && !has_edge(Some(index + step)))
        };
        let worst = (0..errors.len()).filter(is_far).map(|index| errors[index].0).fold(0.0, f32::max);
        assert!(
            mean <= 0.5 * 255.0 / f32::from(samples),
            "{samples} samples: edges are off by {mean} on average"
        );
        assert!(worst <= ROUNDING, "{samples} samples: a pixel with no edge is off by {worst}");
    }
}
