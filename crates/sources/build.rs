//! With the feature `bindgen`, translates the plug-ins' header for src/plugin.rs to compare itself with.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "bindgen")]
    bindgen::builder()
        .header("../../include/rngcrush.h")
        .allowlist_file(".*rngcrush.h")
        .parse_callbacks(Box::new(bindgen::CargoCallbacks::new()))
        .generate()
        .expect("the header is there, and is C")
        .write_to_file(std::path::Path::new(&std::env::var_os("OUT_DIR").expect("set by cargo")).join("header.rs"))
        .expect("OUT_DIR is writable");
}
