//! Runs and times some tests of a battery on xoroshiro128plus, bit-reversed, while working on their kernels.
//!
//! `row BATTERY NUMBER[,NUMBER…] [--table FILE] [--fraction DIVISOR] [--threads N]`
//!
//! A table has the tab-separated columns test, statistic, p, first_word and words, from TestU01 on the same stream.

use rngcrush_core::{Stream, View};
use rngcrush_crush::{BIG_CRUSH, CRUSH, SMALL_CRUSH};

/// The seed that the published runs call 12345678.
const SEED: u64 = 2358150214141777;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let option = |name| arguments.iter().skip_while(|argument| *argument != name).nth(1);
    let battery = match arguments.first().map(String::as_str) {
        Some("smallcrush") => SMALL_CRUSH,
        Some("crush") => CRUSH,
        Some("bigcrush") => BIG_CRUSH,
        _ => return Err("usage: row BATTERY NUMBER[,NUMBER…] [--table FILE] [--fraction DIVISOR] [--threads N]".into()),
    };
    let divisor = option("--fraction").map_or(Ok(1), |text| text.parse())?;
    let threads = option("--threads").map_or(Ok(1), |text| text.parse())?;
    let table = option("--table").map_or(Ok(String::new()), std::fs::read_to_string)?;
    for number in arguments.get(1).ok_or("which tests?")?.split(',') {
        let whole = battery[number.parse::<usize>()? - 1];
        let test = whole.fraction(divisor);
        let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split('\t').collect()).collect();
        let rows: Vec<_> = rows.into_iter().filter(|row| row[0] == number && divisor == 1).collect();
        let mut stream =
            Stream::new(rngcrush_generators::find("xoroshiro128plus")?.open(SEED, View::LsbBitrev)?, threads);
        stream.skip(rows.first().map_or(Ok(0), |row| row[3].parse())?)?;
        let (first, clock) = (stream.position(), cpu_time::ProcessTime::now());
        let statistics = test.run(&mut stream)?;
        let (words, seconds) = (stream.position() - first, clock.elapsed().as_secs_f64());
        let scaled = seconds * whole.demand().words.expected() as f64 / test.demand().words.expected() as f64;
        println!("{number} {whole:?}: {scaled:.3} CPU s in all, {:.3} ns a word", seconds * 1e9 / words as f64);
        if rows.first().is_some_and(|row| row[4] != words.to_string() || rows.len() != statistics.len()) {
            println!(
                "  DIFFERS: {words} words and {} statistics, not {} and {}",
                statistics.len(),
                rows[0][4],
                rows.len()
            );
        }
        for (statistic, row) in statistics.iter().zip(rows) {
            let (ours, theirs) = (statistic.p.map_or(f64::NAN, |p| p.value()), row[2].parse::<f64>()?);
            let tail = theirs.min(1.0 - theirs);
            let tolerance = if tail < 1e-12 { 1e-10 } else { (0.02 * tail).min(1e-4) };
            let verdict = if (ours - theirs).abs() <= tolerance { "agrees" } else { "DIFFERS" };
            println!("  {verdict}: {} has p = {ours}, and in the table {theirs}", statistic.name);
        }
    }
    Ok(())
}
