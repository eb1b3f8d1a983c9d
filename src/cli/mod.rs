//! Arguments, wiring and exit status, with a small file for each command.

mod add;
mod bench;
mod bundle;
mod check;
mod console;
mod destination;
mod exec;
mod generate;
mod hunt;
mod import;
mod init;
mod judging;
mod list;
mod new;
mod outputs;
mod report;
mod run;
mod supply;
mod watch;

use std::{ffi::OsString, process::ExitCode};

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::{
    exec::Cancelled,
    model::{self, Record},
    workspace::Workspace,
};

#[derive(Parser)]
#[command(
    name = "judge",
    version,
    about = "Judges competitive-programming solutions, finds and shrinks their bugs, and compares their speed",
    override_usage = "judge [run] [PROBLEM] [SOLUTION]... [OPTIONS]\n       judge <COMMAND> ...",
    after_help = "Examples:
  judge a.cpp                    judge it on the cases beside it
  judge stress a.cpp brute.py    find the least input on which they differ
  judge hdu1043 my.cpp           judge it on a bundled problem
  judge verify hdu1043 my.cpp    prove it right on every board
  judge                          judge every problem's own solutions

Exit status: 0 if every verdict is the expected one, 1 if one is not, 2 if it could not judge."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Judge solutions on cases (the default command)
    Run(run::Arguments),
    /// Run a solution on typed or piped input, and just show its output
    Exec(exec::Arguments),
    /// Run a problem's checker alone, on an output that you have
    Check(check::Arguments),
    /// Show problems, solutions and case counts
    List(list::Arguments),
    /// Write out the bundled problems and cases as a workspace
    Init(init::Arguments),
    /// Start a problem
    New(new::Arguments),
    /// Validate a case and store it
    Add(add::Arguments),
    /// Print a random, valid input
    Gen(generate::Arguments),
    /// Try fresh inputs until one fails, then shrink it and save it
    Stress(hunt::StressArguments),
    /// Try every input of a small format or puzzle; shrink and save a failure
    Verify(hunt::VerifyArguments),
    /// Compare the speed of solutions
    Bench(bench::Arguments),
    /// Merge saved JSON results and render them
    Report(report::Arguments),
    /// Take in a problem from a package, a folder or zip of cases, or the browser
    Import(import::Arguments),
    /// Print a solution as one file, ready to submit
    Bundle(bundle::Arguments),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  judge completions bash > ~/.local/share/bash-completion/completions/judge"
    )]
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    AsExpected = 0,
    Unexpected = 1,
    CouldNotJudge = 2,
    /// As a shell reports Ctrl-C.
    Interrupted = 130,
}

impl Status {
    fn of(record: &Record) -> Self {
        match record.status() {
            model::Status::Passed => Self::AsExpected,
            model::Status::NotJudged => Self::CouldNotJudge,
            _ => Self::Unexpected,
        }
    }
}

pub fn main() -> ExitCode {
    let cli = Cli::parse_from(with_default_command(std::env::args_os().collect()));
    let status = execute(cli.command).unwrap_or_else(|error| match error.is::<Cancelled>() {
        true => Status::Interrupted,
        false => {
            console::error(&error);
            Status::CouldNotJudge
        }
    });
    ExitCode::from(status as u8)
}

/// `judge hdu1043 my.cpp` means `judge run hdu1043 my.cpp`.
fn with_default_command(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let is_own = |word: &str| {
        Command::has_subcommand(word) || ["help", "-h", "--help", "-V", "--version"].contains(&word)
    };
    if !arguments.get(1).and_then(|word| word.to_str()).is_some_and(is_own) {
        arguments.insert(arguments.len().min(1), "run".into());
    }
    arguments
}

fn execute(command: Command) -> Result<Status> {
    let workspace = &Workspace::discover()?;
    match command {
        Command::Run(arguments) => arguments.execute(workspace),
        Command::Exec(arguments) => arguments.execute(workspace),
        Command::Check(arguments) => arguments.execute(workspace),
        Command::List(arguments) => arguments.execute(workspace),
        Command::Init(arguments) => arguments.execute(),
        Command::New(arguments) => arguments.execute(workspace),
        Command::Add(arguments) => arguments.execute(workspace),
        Command::Gen(arguments) => arguments.execute(workspace),
        Command::Stress(arguments) => arguments.execute(workspace),
        Command::Verify(arguments) => arguments.execute(workspace),
        Command::Bench(arguments) => arguments.execute(workspace),
        Command::Report(arguments) => arguments.execute(),
        Command::Import(arguments) => arguments.execute(workspace),
        Command::Bundle(arguments) => arguments.execute(workspace),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
            console::stdout_bytes(|stdout| Ok(stdout.write_all(&script)?))
                .map(|()| Status::AsExpected)
        }
    }
}

/// Short enough to type again, and small enough for any generator's `int`.
fn fresh_seed() -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0) % 1_000_000_000
}
