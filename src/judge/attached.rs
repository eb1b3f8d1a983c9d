//! Runs a solution on the user's own stdout and stderr, or in a debugger. Nothing is checked.

use std::{
    fs::File,
    io::{self, IsTerminal, Read, Write},
    process::Command,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use anyhow::{Context, Result};

use super::verdict;
use crate::{
    check::Input,
    exec::{self, Bounds},
    locked,
    model::{CaseResult, milliseconds, words},
    pool::Worker,
    problem::{Problem, Solution},
};

/// Someone may be typing.
const IDLE_TIME: Duration = Duration::from_secs(24 * 3600);
/// So much of stdin is kept, to run a crash again.
const MOST_KEPT_BYTES: usize = 256 << 20;

/// Without an input, stdin is passed on as it comes. Also gives the input, if all that the
/// solution could read of it is known.
pub fn execute(
    problem: &Problem,
    solution: &Solution,
    input: Option<Input>,
    worker: &mut Worker,
) -> Result<(CaseResult, Option<Input>)> {
    let ((program, invocation), info) = (solution.start()?, &solution.info);
    let launcher = worker.solution.ready(program.guard)?;
    let kept = Arc::new(Mutex::new(Some(Vec::new())));
    let stdin = match &input {
        Some(input) => {
            problem
                .feed
                .files()
                .map(|files| files.put_input(input, launcher.scratch()))
                .transpose()?;
            input.stdin()?.into()
        }
        None => {
            let ((reader, writer), kept) = (io::pipe()?, kept.clone());
            // It is left behind if the solution ends while it waits for the user.
            thread::spawn(move || pass_on(io::stdin(), writer, &kept));
            reader.into()
        }
    };
    let usage = launcher.attached(
        &invocation,
        Bounds { idle: IDLE_TIME, ..program.bounds(&info.limits) },
        stdin,
        &worker.cancel,
    )?;
    if let Some(mut output) =
        problem.feed.files().and_then(|files| files.open_output(launcher.scratch()))
    {
        io::copy(&mut output, &mut io::stdout())?;
    }
    let finding = verdict::failure(&usage, &info.limits, solution, &exec::memory_file()?)?;
    let result = CaseResult {
        cpu_ms: Some(milliseconds(usage.cpu)),
        memory_kib: Some(usage.memory_kib),
        ..CaseResult::new(&info.problem, &info.name, None, finding.unwrap_or_default())
    };
    Ok((result, input.or(locked(&kept).take().map(Input::new))))
}

fn pass_on(
    mut source: impl Read,
    mut sink: impl Write,
    kept: &Mutex<Option<Vec<u8>>>,
) -> io::Result<()> {
    let mut buffer = vec![0; 64 << 10];
    while let count @ 1.. = source.read(&mut buffer)? {
        let mut so_far = locked(kept);
        so_far.iter_mut().for_each(|bytes| bytes.extend_from_slice(&buffer[..count]));
        so_far.take_if(|bytes| bytes.len() > MOST_KEPT_BYTES);
        drop(so_far);
        sink.write_all(&buffer[..count])?;
    }
    Ok(())
}

/// Starts the program in gdb, without limits or guards. Without an input it reads the terminal.
pub fn debug(problem: &Problem, solution: &Solution, input: Option<&Input>) -> Result<()> {
    let invocation = solution.start()?.1;
    let [executable] = &Vec::from_iter(invocation.command())[..] else {
        anyhow::bail!(
            "gdb cannot debug {}, which has a runtime of its own",
            solution.info.language
        );
    };
    let folder = tempfile::TempDir::with_prefix("judge-")?;
    let mut gdb = Command::new(which::which("gdb").context("--debug needs gdb; install it")?);
    gdb.arg("--quiet").current_dir(folder.path());
    if let Some(input) = input {
        let path = folder.path().join("stdin.txt");
        input.copy_to(&File::create(&path)?)?;
        problem.feed.files().map(|files| files.put_input(input, folder.path())).transpose()?;
        gdb.args(["-ex", &format!("set args < {}", words::shell_word(&path.to_string_lossy()))]);
    }
    gdb.args(["-ex", "run"]);
    if !io::stdin().is_terminal() {
        match File::open("/dev/tty") {
            Ok(terminal) => gdb.stdin(terminal),
            // Nobody can type a command, so it shows where the program stopped.
            Err(_) => gdb.args(["-batch", "-ex", "thread apply all backtrace"]),
        };
    }
    exec::hand_over_terminal(gdb.arg(executable)).context("cannot run gdb")
}
