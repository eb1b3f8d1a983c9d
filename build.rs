fn main() {
    // `include_dir!` does not tell Cargo what it embeds.
    println!("cargo::rerun-if-changed=problems");
    println!("cargo::rerun-if-changed=cases");
    // Every command starts this binary at least twice, and relocating it is a fifth of a start.
    let target = std::env::var("TARGET").unwrap_or_default();
    let is_static = std::env::var("CARGO_CFG_TARGET_FEATURE")
        .is_ok_and(|features| features.contains("crt-static"));
    if target.ends_with("-linux-gnu") && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
