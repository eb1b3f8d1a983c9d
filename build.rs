fn main() {
    // `include_dir!` does not tell Cargo what it embeds.
    println!("cargo::rerun-if-changed=problems");
    println!("cargo::rerun-if-changed=cases");
}
