//! Compiles TestU01 and our shim, when TestU01's source is there.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// The modules that the batteries need, apart from the tests.
const SUPPORT: [(&str, &[&str]); 3] = [
    ("mylib", &["addstr", "bitset", "chrono", "gdef", "mystr", "num", "num2", "tables", "util"]),
    ("probdist", &["fbar", "fdist", "finv", "fmass", "gofs", "gofw", "statcoll", "wdist"]),
    ("testu01", &["sres", "swrite", "ufile", "unif01", "vectorsF2"]),
];
const TESTS: [&str; 9] = ["scomp", "sknuth", "smarsa", "smultin", "snpair", "sspectral", "sstring", "svaria", "swalk"];
/// What TestU01's `configure` finds on any Unix of today.
const FEATURES: [&str; 10] =
    ["LONG_LONG", "ERF", "LGAMMA", "LOG1P", "RANDOM", "STDINT_H", "UINT32_T", "UINT8_T", "UNISTD_H", "SYS_UTSNAME_H"];

fn main() {
    println!("cargo::rustc-check-cfg=cfg(linked)");
    println!("cargo::rerun-if-env-changed=TESTU01_SRC");
    println!("cargo::rerun-if-changed=shim");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("set by cargo"));
    // The shim guards TestU01 with signals and resource limits.
    let source = find_source().filter(|_| env::var_os("CARGO_CFG_UNIX").is_some());
    #[cfg(feature = "bindgen")]
    {
        assert!(source.is_some(), "without TestU01 src/ffi.rs is not compiled, so it cannot be checked");
        let bridge = bindgen::builder().header("shim/bridge.h").allowlist_file(".*bridge.h").prepend_enum_name(false);
        bridge.generate().expect("the header is C").write_to_file(out.join("bridge.rs")).expect("OUT_DIR is writable");
    }
    if let Some(source) = source {
        let headers = out.join("include");
        write_headers(&source, &headers);
        compile(&source, &headers);
        println!("cargo::rustc-cfg=linked");
    }
}

fn find_source() -> Option<PathBuf> {
    let holds_testu01 = |folder: &Path| folder.join("testu01/bbattery.c").is_file();
    if let Some(own) = env::var_os("TESTU01_SRC").filter(|path| !path.is_empty()) {
        if own == "none" {
            return None;
        }
        let own = PathBuf::from(own);
        assert!(
            own.is_absolute() && holds_testu01(&own),
            "TESTU01_SRC is {}, but must be the absolute path of a folder with testu01/bbattery.c",
            own.display()
        );
        println!("cargo::rerun-if-changed={}", own.display());
        return Some(own);
    }
    // Around a packaged crate, a folder of that name would be someone else's.
    if !Path::new("../../scripts/vendor-testu01.sh").is_file() {
        return None;
    }
    // Cargo reruns a script every time if a watched path is missing, so watch the parent folder.
    let vendor = Path::new("../../vendor");
    println!("cargo::rerun-if-changed={}", vendor.display());
    Some(vendor.join("testu01")).filter(|folder| holds_testu01(folder))
}

/// TestU01's headers are the code passages of its manual.
fn write_headers(source: &Path, headers: &Path) {
    fs::create_dir_all(headers).expect("OUT_DIR is writable");
    let write = |name: &str, text: &str| {
        fs::write(headers.join(name), text).expect("OUT_DIR is writable");
    };
    for (folder, modules) in SUPPORT.into_iter().chain([("testu01", &TESTS[..]), ("testu01", &["bbattery"])]) {
        for module in modules {
            let path = source.join(folder).join(format!("{module}.tex"));
            let manual = fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
            write(&format!("{module}.h"), &code_passages(&String::from_utf8_lossy(&manual)));
        }
    }
    write("config.h", "#define PACKAGE_STRING \"TestU01 1.2.3\"\n");
    write("gdefconf.h", &FEATURES.map(|name| format!("#define HAVE_{name} 1\n")).concat());
}

/// The text between each `\code` and its `\endcode`, without the typesetting commands.
fn code_passages(manual: &str) -> String {
    let mut code = String::new();
    for part in manual.split("\\endcode") {
        let is_live = |&(at, _): &(usize, &str)| {
            let line = part[..at].rsplit('\n').next().unwrap_or_default();
            !line.contains('%') && !line.ends_with("\\def")
        };
        if let Some((at, opening)) = part.match_indices("\\code").find(is_live) {
            code += &part[at + opening.len()..];
            code.push('\n');
        }
    }
    ["\\hide", "\\endhide", "\\iffalse", "\\fi", "\\smallcode", "\\smallc"]
        .iter()
        .fold(code, |code, command| code.replace(command, " "))
}

fn compile(source: &Path, headers: &Path) {
    let mut common = cc::Build::new();
    // TestU01's own default is -O2; in any profile, timings against it should be fair.
    common.std("c99").opt_level(2).debug(false).include(headers).include("shim");
    let mut theirs = common.clone();
    theirs.warnings(false).flag("-w").include(source.join("testu01"));
    let mut support = theirs.clone();
    let c_file = |folder: &str, module: &str| source.join(folder).join(format!("{module}.c"));
    for (folder, modules) in SUPPORT {
        support.files(modules.iter().map(|module| c_file(folder, module)));
    }
    let mut tests = theirs.clone();
    tests.define("SHIM_IN_TESTS", None).files(TESTS.map(|module| c_file("testu01", module)));
    for build in [&mut support, &mut tests] {
        common.objects(build.flag("-include").flag("hooks.h").compile_intermediates());
    }
    common.objects(theirs.file("shim/batteries.c").compile_intermediates());
    common.files(["shim/entries.c", "shim/families.c", "shim/guard.c"]).compile("testu01");
}
