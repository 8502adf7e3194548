//! `finalAnalysisReport.txt`, in the layout and fixed wording of NIST's public-domain program.

use super::{Assessment, Histogram, Rule, Test};

/// The report on the input with this `name`.
///
/// It departs from sts 2.1.2's where that misleads. A row that does not apply has no star and says why, an excursion
/// test's p-value counts however small it is, and uniformity expects a tenth of the sequences without rounding down.
pub fn report(name: &str, assessment: &Assessment) -> String {
    let rule = "-".repeat(78);
    let mut lines = vec![
        rule.clone(),
        "RESULTS FOR THE UNIFORMITY OF P-VALUES AND THE PROPORTION OF PASSING SEQUENCES".into(),
        rule.clone(),
        format!("   generator is <{name}>"),
        rule.clone(),
        " C1  C2  C3  C4  C5  C6  C7  C8  C9 C10  P-VALUE  PROPORTION  STATISTICAL TEST".into(),
        rule,
    ];
    for test in &assessment.tests {
        lines.extend(test.1.iter().map(|row| line(test.0.test, &row.reported, Assessment::reason(test))));
    }
    let dashes = format!("-{}", " -".repeat(40));
    lines.extend([String::new(), String::new(), dashes.clone()]);
    let least = |sequences| Rule::Report.limits(sequences).0;
    if assessment.tests.iter().any(|(heading, _)| !heading.test.needs_cycles()) {
        let sequences = assessment.sequences;
        lines.push(format!(
            "The minimum pass rate for each statistical test with the exception of the\n\
             random excursion (variant) test is approximately = {} for a\n\
             sample size = {sequences} binary sequences.\n",
            least(sequences)
        ));
    }
    if let Some((_, rows)) = assessment.tests.iter().find(|(heading, _)| heading.test.needs_cycles()) {
        let rate = match rows[0].reported.sequences() {
            0 => " is undefined".into(),
            count => format!("\nis approximately = {} for a sample size = {count} binary sequences", least(count)),
        };
        lines.push(format!("The minimum pass rate for the random excursion (variant) test{rate}.\n"));
    }
    lines.push("For further guidelines construct a probability table using the MAPLE program".into());
    lines.push("provided in the addendum section of the documentation.".into());
    lines.push(dashes);
    lines.join("\n") + "\n"
}

fn line(test: Test, row: &Histogram, not_applicable: Option<&str>) -> String {
    let remark = not_applicable.filter(|_| row.sequences() == 0 || Rule::Report.stars(row));
    let remark = remark.map_or_else(String::new, |reason| format!(" (not applicable: {reason})"));
    if row.sequences() == 0 {
        return format!("{}    ----     ------     {test}{remark}", "  - ".repeat(10));
    }
    let star = |starred: bool| if starred && not_applicable.is_none() { '*' } else { ' ' };
    let bins: String = row.bins.iter().map(|count| format!("{count:3} ")).collect();
    let uniformity = match row.uniformity() {
        Some((_, p)) => format!(" {:8.6} {} ", p.value(), star(Rule::Report.stars_uniformity(row))),
        None => "    ----    ".into(),
    };
    let (passed, sequences, star) = (row.passed(), row.sequences(), star(Rule::Report.stars_proportion(row)));
    format!("{bins}{uniformity}{passed:4}/{sequences:<4} {star}  {test}{remark}")
}
