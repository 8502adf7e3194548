//! What a user runs right after installing: `selftest`, `completions` and `man`.

use std::process::Command;

use crate::harness::Scratch;

#[test]
fn the_selftest_holds_and_leaves_no_files() {
    let scratch = Scratch::new();
    scratch.run("selftest").exits(0).says("checks hold").says("at SIMD level").says("TestU01 1.2.3");
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 0);
}

#[test]
fn too_little_memory_is_not_blamed_on_the_build() {
    let mut selftest = Command::new(env!("CARGO_BIN_EXE_rngcrush"));
    let ran = selftest.arg("selftest").env("SLURM_MEM_PER_NODE", "200").output().unwrap();
    assert_eq!(ran.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&ran.stderr).contains("MiB of memory"));
}

/// Other systems refuse an executable that has been altered, or build a constant from pieces.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn the_selftest_finds_a_damaged_executable() {
    let mut executable = std::fs::read(env!("CARGO_BIN_EXE_rngcrush")).unwrap();
    let damage: [(&[u8], &[u8]); 5] = [
        // A multiplier of wyhash64, an answer of philox, and a p-value of each reference program.
        (&0xA3B1_9535_4A39_B70D_u64.to_le_bytes(), &0xA3B1_9535_4A39_B70F_u64.to_le_bytes()),
        (&0x489F_044B_CEA7_3C77_u64.to_le_bytes(), &0x489F_044B_CEA7_3C76_u64.to_le_bytes()),
        (&0.894405_f64.to_le_bytes(), &0.894605_f64.to_le_bytes()),
        (b"Rank 0.865428", b"Rank 0.865430"),
        (b"Runs\t0.9872560", b"Runs\t0.9872580"),
    ];
    for (sound, damaged) in damage {
        let places: Vec<_> = (0..executable.len()).filter(|&place| executable[place..].starts_with(sound)).collect();
        assert!(!places.is_empty(), "the executable lacks {sound:?}");
        places.into_iter().for_each(|place| executable[place..][..sound.len()].copy_from_slice(damaged));
    }
    let scratch = Scratch::new();
    scratch.write("bytes", executable);
    // A file that this process wrote may still be open in another test's child, and then cannot be run.
    let script = "install bytes damaged && ./damaged selftest";
    let ran = Command::new("sh").args(["-c", script]).current_dir(scratch.path("")).output().unwrap();
    let stdout = String::from_utf8_lossy(&ran.stdout);
    assert_eq!(ran.status.code(), Some(1), "{stdout}");
    for fault in
        ["of wyhash64", "output 1000000 of philox", "test 5 gives", "Rank on 420003 bits", "Runs on 65536 bits"]
    {
        assert!(stdout.lines().any(|line| line.contains("WRONG") && line.contains(fault)), "no {fault} in\n{stdout}");
    }
}

#[test]
fn bash_completes_commands_and_flags() {
    let scratch = Scratch::new();
    scratch.write("script", scratch.run("completions bash").exits(0).bytes);
    let offers = |words: &str| {
        let script = format!(
            ". ./script; COMP_WORDS=(rngcrush {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _rngcrush rngcrush \"${{COMP_WORDS[COMP_CWORD]}}\" \"${{COMP_WORDS[COMP_CWORD - 1]}}\"; echo ${{COMPREPLY[*]}}"
        );
        let ran = Command::new("bash").args(["-c", &script]).current_dir(scratch.path("")).output().unwrap();
        String::from_utf8_lossy(&ran.stdout).trim().to_string()
    };
    assert_eq!(offers("big"), "bigcrush");
    assert_eq!(offers("check health --min"), "--min-entropy");
    assert_eq!(offers("crush --engine t"), "testu01");
    assert_eq!(offers("plugin"), "");
    for shell in ["zsh", "fish", "elvish", "powershell"] {
        scratch.run(&format!("completions {shell}")).exits(0).says("min-entropy");
    }
}

#[test]
fn every_command_has_a_man_page() {
    let scratch = Scratch::new();
    scratch.run("man").exits(0).says(".TH rngcrush 1").says("rngcrush\\-bigcrush(1)");
    scratch.run("man --output pages/man1").exits(0);
    let page = |name: &str| std::fs::read_to_string(scratch.path(&format!("pages/man1/{name}.1")));
    assert!(page("rngcrush").is_ok() && page("rngcrush-plugin-worker").is_err());
    assert!(page("rngcrush-check-health").unwrap().contains("min\\-entropy"));
    scratch.write("file", "");
    scratch.run("man --output file/man1").exits(2).says("file/man1: ");
}
