//! `paranoid` and `check`.

use crate::harness::Scratch;

/// The order of Ed25519's group (RFC 8032).
const ED25519: &str = "2^252+27742317777372353535851937790883648493";

/// 200 little-endian numbers of 256 bits from a generator.
fn numbers(scratch: &Scratch, generator: &str) -> Vec<Vec<u8>> {
    scratch.run(&format!("emit {generator} --bytes 6400")).exits(0).bytes.chunks(32).map(Vec::from).collect()
}

fn lines(numbers: &[Vec<u8>], prefix: &str) -> String {
    let hex = |number: &[u8]| number.iter().rev().map(|byte| format!("{byte:02x}")).collect::<String>();
    numbers.iter().map(|number| format!("{prefix}{}\n", hex(number))).collect()
}

#[test]
fn weak_generators_fail_with_their_distinguishers() {
    let scratch = Scratch::new();
    let check = |generator| scratch.run(&format!("check unit {generator} --seed 1"));
    check("chacha8").exits(0).says("1048576 bits");
    check("java").exits(1).says("FindBias[256]").says("N = 2^256, c = 0x");
    check("trunclcg28").exits(1).says("StridedBias").says("from a multiple of 1680 bits");
    check("xorshift128plus").exits(1).says("s(k) = bit 0 + 64k");
}

#[test]
fn a_generator_is_asked_for_more_and_a_file_is_judged_once() {
    let scratch = Scratch::new();
    scratch.write("a.bin", scratch.run("emit splitmix64 --bytes 100000").bytes);
    let rounds = |source: &str| {
        let flags = "--length 1000 --tests Runs --repeat-below 0.9999 --max-rounds 3 --format csv";
        let rows = scratch.run(&format!("paranoid {source} {flags}")).exits(0).columns(&["test", "sequence"]);
        rows.iter().filter(|row| row.starts_with("Runs")).count()
    };
    assert_eq!([rounds("splitmix64 --seed 12345678"), rounds("a.bin")], [3, 1]);
    scratch.run("paranoid a.bin --tests Runs --fail-below 0.9999").exits(1);
}

#[test]
fn skipped_tests_are_named_and_only_missing_bits_are_incomplete() {
    let scratch = Scratch::new();
    scratch.write("a.bin", scratch.run("emit chacha8 --bytes 500").bytes);
    scratch.run("paranoid a.bin").exits(0).says("needs 387840 bits");
    scratch.run("summarize").exits(0).says("tests ran");
    scratch.run("paranoid a.bin --tests Universal").exits(2).says("needs 387840 bits");
    scratch.run("paranoid a.bin --length 5000").exits(2).says("needs 5000 bits, and has 4000");
}

#[test]
fn weak_nonces_are_caught_in_every_form() {
    let scratch = Scratch::new();
    let nonces = numbers(&scratch, "trunclcg64");
    scratch.write("raw", nonces.concat());
    scratch.write("big", nonces.iter().flat_map(|nonce| nonce.iter().rev().copied()).collect::<Vec<_>>());
    scratch.write("bare", lines(&nonces, ""));
    scratch.write("table", format!("key,nonce\n{}", lines(&nonces, "alice,0x")));
    let p = |flags: &str| {
        scratch
            .run(&format!("paranoid {flags} --width 256 --tests NumberBias --format csv"))
            .exits(1)
            .columns(&["value"])
    };
    for form in ["big --endian big", "bare", "bare --input-format hex --endian big", "table --column nonce"] {
        assert_eq!(p(form), p("raw"), "{form}");
    }
}

#[test]
fn numbers_below_a_modulus_pass_only_with_it() {
    let scratch = Scratch::new();
    let mut nonces = numbers(&scratch, "chacha8");
    nonces.iter_mut().for_each(|nonce| nonce[31] &= 15);
    scratch.write("nonces", lines(&nonces, "0x"));
    scratch.run(&format!("paranoid nonces --modulus {ED25519}")).exits(0);
    scratch.run("paranoid nonces --width 256").exits(1).says("NumberRange");

    let bytes = scratch.run("emit chacha8 --bytes 20000").bytes;
    let dice = bytes.iter().filter(|&&byte| byte < 252).map(|byte| format!("{}\n", byte % 6)).collect::<String>();
    scratch.write("fair", dice);
    scratch.run("paranoid fair --modulus 6").exits(0);
    scratch.run("paranoid fair --modulus 7").exits(1).says("NumberRange");
    scratch.run("paranoid fair --modulus 5").exits(2).says("which is not below 5");
}

/// Pooled with itself ten times, a chance value of 0.01 would be a failure.
#[test]
fn the_same_numbers_are_never_judged_twice() {
    let scratch = Scratch::new();
    let line = "paranoid - --width 256 --length 25600 --tests Runs,NumberBias --repeat-below 0.9999 --format csv";
    let tests = scratch.run_with(line.split(' '), scratch.run("emit chacha8 --bytes 32000").bytes).columns(&["test"]);
    assert_eq!(["Runs", "NumberBias"].map(|name| tests.iter().filter(|test| *test == name).count()), [10, 1]);
}

/// Below Ed25519's order the tests of bits take 252 bits a number, which straddle bytes.
#[test]
fn a_reused_nonce_and_a_stuck_bit_fail_under_a_modulus() {
    let scratch = Scratch::new();
    let mut nonces = numbers(&scratch, "chacha8");
    nonces.iter_mut().for_each(|nonce| nonce[31] &= 15);
    let mut reused = nonces.clone();
    reused[150] = reused[7].clone();
    scratch.write("reused", lines(&reused, "0x"));
    let ran = scratch.run(&format!("paranoid reused --modulus {ED25519} --tests NumberRepeats --format csv")).exits(1);
    // One of 19,900 pairs is equal with chance 19,900 / 2^252, and Chernoff's bound is e times that.
    let p: f64 = ran.says("numbers 8 and 151 are equal").rows()[0]["p"].parse().unwrap();
    assert!((p * 2f64.powi(252) / 19_900.0 - std::f64::consts::E).abs() < 1e-6);
    nonces.iter_mut().for_each(|nonce| nonce[12] |= 16);
    scratch.write("stuck", lines(&nonces, "0x"));
    scratch.run(&format!("paranoid stuck --modulus {ED25519}")).exits(1).says("bit 100 of every 252-bit word is 1");
}

#[test]
fn a_program_that_ends_within_a_repeat_is_incomplete_and_a_pipe_is_not() {
    let scratch = Scratch::new();
    let bytes = scratch.run("emit chacha8 --bytes 1500").bytes;
    scratch.write("a.bin", &bytes);
    let line = || "paranoid --length 8000 --tests Runs --repeat-below 0.9999".split(' ');
    scratch.run_with(line().chain(["-"]), bytes).exits(0);
    let ran = scratch.run_with(line().chain(["--cmd", "cat a.bin"]), Vec::new()).exits(2);
    ran.says("needs 8000 more bits to repeat a doubtful test, and has 4000").says("the program ended");
}

#[test]
fn an_endless_device_is_read_up_to_a_limit() {
    Scratch::new().run("paranoid /dev/urandom --tests Runs").exits(0).says("1073741824 bits").says("was not read");
}

#[test]
fn bad_lists_and_flags_are_refused() {
    let scratch = Scratch::new();
    scratch.write("list", format!("12\n34\n1{}\n", "0".repeat(30)));
    scratch.write("words", "12\n34\nx56\n78\n");
    scratch.write("raw", scratch.run("emit chacha8 --bytes 1000").bytes);
    scratch.write("wrapped", lines(&numbers(&scratch, "chacha8"), ""));
    for (line, cause) in [
        ("paranoid list --width 96", "line 3 has 0xc9f2c9cd04674edea40000000, of 100 bits, which is not below 2^96"),
        ("paranoid list --modulus 30", "line 2"),
        ("paranoid words --modulus 100", "line 3 has `x56`"),
        ("paranoid raw --width 256", "ends 8 bytes into a number of 32"),
        ("paranoid wrapped --width 512", "64 hex digits, where a number has 128"),
        ("paranoid list --width 8 --modulus 300", "do not fit --width 8"),
        ("paranoid list --width 128 --bits 0-7", "--bits is for numbers of up to 64 bits"),
        ("paranoid list --modulus 1", "from 2 to 2^1024"),
        ("paranoid pcg32 --modulus 7", "--modulus applies to files"),
        ("nist list --width 128", "paranoid takes wider numbers"),
        ("paranoid pcg32 --tests Rank", "no test is called `Rank`"),
        ("paranoid raw --tests NumberBias", "NumberBias takes a list of numbers"),
        ("paranoid raw --tests Spectral --length 800", "no test applies"),
        ("paranoid pcg32 --length 99", "--length is from 100"),
        ("paranoid pcg32 --fail-below 0", "--fail-below is a probability"),
        ("paranoid pcg32 --repeat-below 1e-12", "--repeat-below is from"),
        ("paranoid pcg32 --max-rounds 0", "--max-rounds is from 1"),
        ("check health pcg32 --min-entropy 9", "at most 8 bits"),
    ] {
        scratch.run(line).exits(2).says(cause);
    }
}

#[test]
fn the_health_check_holds_a_source_to_its_claim() {
    let scratch = Scratch::new();
    let nibbles: Vec<_> = scratch.run("emit chacha8 --bytes 3000000").bytes.iter().map(|byte| byte | 0xF0).collect();
    scratch.write("nibbles", &nibbles);
    scratch.write("short", &nibbles[..100]);
    scratch.run("check health chacha8 --seed 1").exits(0).says("Checked 4096 bytes");
    scratch.run("check health nibbles --min-entropy 4").exits(0);
    scratch.run("check health nibbles").exits(1).says("AdaptiveProportion").says("0xf0f0f0f0f0f0f0f0");
    scratch.run("check health short --min-entropy 4").exits(2).says("needs 512 bytes");
}
