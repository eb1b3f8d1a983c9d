use std::process::ExitCode;

use cantor_judge::{cli, exec};

fn main() -> ExitCode {
    // A launcher must stay small, so it never reaches the argument parser.
    exec::serve_if_launcher().unwrap_or_else(cli::main)
}
