//! The HTML page, as a browser shows it.

use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use assert_cmd::Command;

use crate::harness::Scratch;

const NAME: &str = "<img src=x onerror=a()> <!--<script> it's.bin";

/// The document after its scripts have run, if Chromium is here. CI must have it.
fn in_chromium(scratch: &Scratch, address: &str) -> Option<String> {
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync", "--dump-dom"]);
    chromium.args(["--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage"]);
    chromium.arg("--host-resolver-rules=MAP * ~NOTFOUND").timeout(Duration::from_secs(300));
    // As root it will not start in its sandbox.
    chromium.args((scratch.path("").metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", scratch.path("profile").display()));
    let output = chromium.arg(format!("file://{}", scratch.path(address).display())).output();
    assert!(output.is_ok() || std::env::var_os("CI").is_none(), "CI must have chromium");
    output.ok().map(|output| String::from_utf8(output.stdout).unwrap())
}

fn between<'a>(text: &'a str, before: &str, after: &str) -> &'a str {
    text.split_once(before).and_then(|(_, rest)| rest.split_once(after)).unwrap_or_else(|| panic!("no {before}")).0
}

#[test]
fn a_cell_opens_its_p_values_and_a_command_that_gives_them_again() {
    let scratch = Scratch::new();
    scratch.write(NAME, scratch.run("emit xorshift32 --bytes 140MB").bytes);
    let flags = ["smallcrush", NAME, "--width", "32", "--view", "lsb-bitrev", "--tests", "5,8", "--format", "csv"];
    let results = ["test", "first_word", "value", "p"];
    let failure = scratch.run_with(flags, Vec::new()).exits(1).columns(&results).remove(1);
    scratch.run("bigcrush pcg32 --view lsb --tests 80 --seeds 2 --shard 1/2").exits(0);
    scratch.write("speed.csv", "generator,mode,cycles_per_byte\npcg32,single,1.25\npcg32,bulk,0.5\n");
    scratch.run("report --output page.html --speed speed.csv").exits(1);

    let page = std::fs::read_to_string(scratch.path("page.html")).unwrap();
    let overview = between(&page, "id=\"overview\"", "</table>");
    for text in ["&lt;img src=x", "✕ FAILS", "… incomplete", "only 2 tests", ">1.25<", "not timed", "not run"] {
        assert!(overview.contains(text), "no {text:?} in {overview}");
    }
    assert!(!page.contains("<img") && !page.contains("<!--") && !page.contains("http:") && !page.contains("https:"));

    let link = between(&page, "<td class=\"fail\"><a href=\"#cell-", "\"");
    let Some(shown) = in_chromium(&scratch, &format!("page.html#cell-{link}")) else { return };
    let dialog = between(&shown, "<dialog", "</dialog>");
    for text in ["open=\"\"", "8 MatrixRank", "view lsb-bitrev", "<td>fail</td>"] {
        assert!(dialog.contains(text), "no {text:?} in {dialog}");
    }
    assert!(!shown.contains("<img"));
    let command = between(dialog, "id=\"cell-command\">", "</pre>").replace("&lt;", "<").replace("&gt;", ">");
    let words = shlex::split(&format!("{command} --format csv")).unwrap();
    assert_eq!(scratch.run_with(words[1..].iter().map(String::as_str), Vec::new()).columns(&results), [failure]);
}

#[test]
fn bad_inputs_are_named() {
    let scratch = Scratch::new();
    scratch.run("report --output page.html").exits(2).says("rngcrush-results");
    scratch.run("bigcrush pcg32 --view lsb --tests 80 --seeds 1").exits(0);
    scratch.write("speed.csv", "generator,mode,cycles_per_byte\npcg32,single,0\n");
    scratch.run("report --output page.html --speed speed.csv").exits(2).says("speed.csv: pcg32 cannot take 0");
    scratch.run("report --output speed.csv --speed speed.csv").exits(2).says("overwrite");
    scratch.run("report --output no/such/page.html").exits(2).says("no/such/page.html");
}
