#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    rngcrush_fuzzing::logs(bytes);
});
