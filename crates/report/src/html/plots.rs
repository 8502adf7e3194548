//! The page's plots, as inline SVG.

use maud::{Markup, html};

use super::Speeds;
use crate::pool::Runs;
use crate::{Summary, size};

const BINS: usize = 20;
/// Fewer p-values than this have no shape to show.
const FEWEST_VALUES: usize = 20;

/// A histogram of the judged p-values, beside the level of a uniform law.
pub(super) fn distribution(statistics: &[Runs]) -> Markup {
    let mut counts = [0usize; BINS];
    for p in statistics.iter().flat_map(|runs| &runs.planned).filter_map(|run| run.statistic.deciding_p()) {
        counts[((p.value() * BINS as f64) as usize).min(BINS - 1)] += 1;
    }
    let (total, tallest) = (counts.iter().sum(), counts.into_iter().max().unwrap_or(0));
    let top = |count: f64| (60.0 - 58.0 * count / tallest as f64).round();
    html! {
        @if FEWEST_VALUES <= total {
            figure {
                svg.distribution viewBox="0 0 300 76" role="img" aria-label={ "Counts from 0 to 1: " (format!("{counts:?}")) } {
                    @for (bin, &count) in counts.iter().enumerate() {
                        rect x=(15 * bin) y=(top(count as f64)) width="14" height=(60.0 - top(count as f64)) { title { (count) } }
                    }
                    @let level = top(total as f64 / BINS as f64);
                    line.level x1="0" x2="300" y1=(level) y2=(level) {}
                    text x="0" y="73" { "0" }
                    text x="300" y="73" text-anchor="end" { "1" }
                }
                figcaption.muted { "Distribution of " (total) " p-values; the dashed line is uniform." }
            }
        }
    }
}

/// One generator under one open-ended battery.
struct Point<'a> {
    name: &'a str,
    cycles: f64,
    bytes: u64,
    failed: bool,
}

/// One plot for each open-ended battery.
pub(super) fn speed_against_length(summary: &Summary, speeds: &Speeds) -> Markup {
    let mut plots = Vec::new();
    for sources in summary.sources.chunk_by(|a, b| a.battery == b.battery) {
        let points = sources.iter().filter_map(|source| {
            let (lengths, &cycles) = source.lengths.zip(speeds.cycles_per_byte.get(&source.generator))?;
            let bytes = lengths.first_failure.map(|(least, _)| least).or(lengths.passed)?.max(1);
            Some(Point { name: &source.generator, cycles, bytes, failed: lengths.first_failure.is_some() })
        });
        let points: Vec<_> = points.collect();
        plots.extend((!points.is_empty()).then(|| scatter(&sources[0].battery, points)));
    }
    html! {
        @if plots.is_empty() { p.muted { "Not run: this needs hunt or practrand, on a generator that was timed." } }
        @for plot in plots { (plot) }
    }
}

const LEFT: f64 = 64.0;
const RIGHT: f64 = 470.0;
const LINE_HEIGHT: f64 = 15.0;

/// Both axes are logarithmic. Names stand in a column, in the order of the lengths, so that they never overlap.
fn scatter(battery: &str, mut points: Vec<Point>) -> Markup {
    points.sort_by(|a, b| b.bytes.cmp(&a.bytes).then(b.cycles.total_cmp(&a.cycles)));
    let bottom = (LINE_HEIGHT * points.len() as f64).max(200.0) + 10.0;
    let span = |of: fn(&Point) -> f64| {
        let powers = points.iter().map(|point| of(point).log2());
        let (low, high) = powers.fold((f64::MAX, f64::MIN), |(low, high), power| (low.min(power), high.max(power)));
        (low.ceil() as i32 - 1, high.floor() as i32 + 1)
    };
    let (across, up) = (span(|point| point.cycles), span(|point| point.bytes as f64));
    let share = |(low, high): (i32, i32), power: f64| (power - f64::from(low)) / f64::from(high - low);
    let x = |power| (LEFT + (RIGHT - LEFT) * share(across, power)).round();
    let y = |power| (bottom - (bottom - 10.0) * share(up, power)).round();
    let ticks = |(low, high): (i32, i32)| (low..=high).step_by((high - low) as usize / 7 + 1).map(f64::from);
    let spacing = (bottom - 10.0) / points.len() as f64;
    html! {
        figure { .scroll {
            svg.scatter viewBox={ "0 0 680 " (bottom + 40.0) } role="img" aria-label={ "Speed against length in " (battery) } {
                @for power in ticks(up) {
                    line x1=(LEFT) x2=(RIGHT) y1=(y(power)) y2=(y(power)) {}
                    text x=(LEFT - 6.0) y=(y(power) + 4.0) text-anchor="end" { (size(power.exp2() as u64)) }
                }
                @for power in ticks(across) {
                    text x=(x(power)) y=(bottom + 16.0) text-anchor="middle" { (power.exp2()) }
                }
                text x=((LEFT + RIGHT) / 2.0) y=(bottom + 34.0) text-anchor="middle" { "cycles a byte" }
                @for (index, point) in points.iter().enumerate() {
                    @let (at_x, at_y) = (x(point.cycles.log2()), y((point.bytes as f64).log2()));
                    @let name_y = (10.0 + spacing * (index as f64 + 0.5)).round();
                    path.leader d={ "M" (at_x) " " (at_y) "L" (RIGHT + 18.0) " " (name_y) } {}
                    @if point.failed {
                        path.failed d={ "M" (at_x - 4.0) " " (at_y - 4.0) "l8 8m0-8l-8 8" } {}
                    } @else {
                        path.unfailed d={ "M" (at_x) " " (at_y - 5.0) "l5 9h-10z" } {}
                    }
                    text x=(RIGHT + 22.0) y=(name_y + 4.0) { (point.name) ", " (size(point.bytes)) }
                }
            } }
            figcaption.muted { (battery) ". ✕: first failed at this length. △: no failure up to it. Up and to the left is better." }
        }
    }
}
