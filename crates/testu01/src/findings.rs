//! From what TestU01 said to statistics that are judged as the native ones are.

use rngcrush_core::{PValue, Statistic, Tails};
use rngcrush_crush::Family;

use crate::protocol::{Finding, Reply};

/// Every statistic of `family`, failed for one `reason`.
pub fn all_failed(family: &dyn Family, reason: &str) -> Vec<Statistic> {
    family.statistics().into_iter().map(|name| Statistic::failed(name, reason)).collect()
}

/// The statistics of a test that returned after reading `words` words.
pub fn statistics(family: &dyn Family, reply: Reply, words: u64) -> Vec<Statistic> {
    let reason = match reply.warning {
        Some(warning) => format!("TestU01 gave no p-value: {}", one_line(&warning)),
        None => "TestU01 gave no p-value".into(),
    };
    let findings = reply.findings.into_iter().chain(std::iter::repeat_with(Finding::default));
    let statistic = |(index, (name, finding)): (usize, (&str, Finding))| match finding.p {
        Some(p) => Statistic::new(name, finding.value.unwrap_or(f64::NAN), PValue::new(p), Tails::Both)
            .corrected(finding.value.and_then(|value| family.corrected(index, value)))
            .with_counts(finding.counts),
        // With nothing read, the parameters are to blame and not the words.
        None if words == 0 => Statistic::not_applicable(name, &reason),
        None => Statistic::failed(name, &reason),
    };
    family.statistics().into_iter().zip(findings).enumerate().map(statistic).collect()
}

/// One of TestU01's messages, without its layout.
pub fn one_line(message: &str) -> String {
    message.split_whitespace().filter(|word| !word.starts_with("**")).collect::<Vec<_>>().join(" ")
}
