//! Links `judge` statically where this system can. A run starts the binary at least twice, and
//! loading shared libraries is half of each start.

use std::{env, fs, io, path::Path, process::Command};

/// Rust's `crt-static` cannot be set for one binary: it would reach the procedural macros, which
/// must be shared objects. So the linker finds these scripts ahead of the shared libraries that
/// the standard library asks for.
const STAND_INS: [(&str, &str); 3] = [
    ("libc.so", "GROUP(-l:libc.a -l:libgcc.a -l:libgcc_eh.a)"),
    ("libm.so", "INPUT(-l:libm.a)"),
    ("libgcc_s.so", "INPUT(-l:libgcc_eh.a)"),
];

/// Uses threads, unwinding and the maths library.
const PROBE: &str = r#"fn main() {
    let fails = || assert!((std::env::args().count() as f64).exp() < 1.0);
    assert!(std::thread::spawn(fails).join().is_err());
}"#;

fn main() -> io::Result<()> {
    // `include_dir!` does not tell Cargo what it embeds.
    println!("cargo::rerun-if-changed=problems");
    println!("cargo::rerun-if-changed=cases");

    let variable = |name| env::var(name).unwrap_or_default();
    let is_native_glibc =
        variable("TARGET") == variable("HOST") && variable("TARGET").ends_with("-linux-gnu");
    // Whoever chooses a linker or flags keeps the link that those give.
    let is_customised =
        ["RUSTC_LINKER", "CARGO_ENCODED_RUSTFLAGS"].iter().any(|&name| !variable(name).is_empty());
    if !is_native_glibc || is_customised {
        return Ok(());
    }
    let folder = variable("OUT_DIR");
    for (library, script) in STAND_INS {
        fs::write(Path::new(&folder).join(library), script)?;
    }
    let flags = [format!("-L{folder}"), "-static".into(), "-no-pie".into()];
    if links_and_runs(&variable("RUSTC"), folder.as_ref(), &flags)? {
        flags.iter().for_each(|flag| println!("cargo::rustc-link-arg-bins={flag}"));
    }
    Ok(())
}

/// Some systems have no static C library.
fn links_and_runs(rustc: &str, folder: &Path, flags: &[String]) -> io::Result<bool> {
    fs::write(folder.join("probe.rs"), PROBE)?;
    let succeeds = |command: &mut Command| {
        command.current_dir(folder).output().is_ok_and(|run| run.status.success())
    };
    let flags = flags.iter().map(|flag| format!("-Clink-arg={flag}"));
    Ok(succeeds(Command::new(rustc).arg("probe.rs").args(flags))
        && succeeds(&mut Command::new(folder.join("probe"))))
}
