//! The flags of every command that runs solutions, and the harness that they set up.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result};

use super::{Status, outputs::Outputs};
use crate::{
    exec::Cancel,
    harness::{Harness, Settings},
    import,
    model::{Event, Record, parse_size, parse_time, words},
    pool::{self, Pool},
    report::Progress,
    workspace::{CaseFilter, Config, Files, Spec, Workspace},
    yaml,
};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Judging")]
pub struct Judging {
    /// False in the default, which serves the commands that run only helpers.
    #[arg(skip = true)]
    runs_solutions: bool,
    /// How many programs to run or build at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=512))]
    jobs: Option<u16>,
    /// CPU time for each case, such as 500ms, in place of the problem's
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    /// Peak memory, such as 64MiB, in place of the problem's
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<u64>,
    /// Multiply every time limit, on a machine that is slower than the real judge
    #[arg(long, value_name = "FACTOR", value_parser = parse_scale)]
    time_scale: Option<f64>,
    /// Build C and C++ with checks for bad memory use and overflow, and show what they find
    #[arg(long)]
    sanitize: bool,
    /// The language, where the extension does not decide it, such as pypy
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Define a macro for the compiler; may be repeated
    #[arg(short = 'D', value_name = "NAME")]
    defines: Vec<String>,
    /// Let the compiler look for headers in this folder; may be repeated
    #[arg(short = 'I', value_name = "DIR", value_parser = parse_folder)]
    includes: Vec<PathBuf>,
    #[command(flatten)]
    pub overrides: Overrides,
}

/// The flags that stand in for keys of `problem.yaml`, or for the problem's cases.
#[derive(clap::Args, Default)]
pub struct Overrides {
    /// Build and judge as this online judge does: poj, hdu or none
    #[arg(long, value_name = "NAME")]
    site: Option<String>,
    /// The solution reads NAME.in and writes NAME.out
    #[arg(long, value_name = "NAME")]
    files: Option<String>,
    /// As the key in problem.yaml: tokens, '{float: 1e-6}' or '{testlib: check.cpp}'
    #[arg(long, value_name = "VALUE")]
    checker: Option<String>,
    /// Take the cases from this folder or zip
    #[arg(long = "cases", value_name = "PATH")]
    pub cases_path: Option<PathBuf>,
}

fn parse_scale(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|scale| (0.01..=1000.0).contains(scale))
        .ok_or("expected a number from 0.01 to 1000")
}

fn parse_folder(text: &str) -> Result<PathBuf, &'static str> {
    Path::new(text)
        .canonicalize()
        .ok()
        .filter(|path| path.is_dir())
        .ok_or("there is no such folder")
}

/// A path from the command line, as `problem.yaml` would have to write it.
pub fn as_setting(path: &Path) -> Result<String> {
    anyhow::ensure!(path.exists(), "there is no file {}", path.display());
    let whole = std::path::absolute(path)?;
    Ok(whole
        .to_str()
        .with_context(|| format!("the path of {} is not UTF-8", path.display()))?
        .to_owned())
}

impl Overrides {
    /// The problem that a first argument names, with these flags applied.
    pub fn open(
        &self,
        workspace: &Workspace,
        harness: &Harness<'_>,
        argument: &Path,
    ) -> Result<Spec> {
        let is_source = |path: &Path| harness.is_source(path);
        let mut spec = workspace.open(
            argument,
            self.cases_path.as_deref(),
            &is_source,
            &harness.pool.cancel,
        )?;
        let given = |key: &str, value: &str| -> Result<Config> {
            // A shell has often taken the braces off.
            let is_bare_map = value.contains(':') && !value.trim_start().starts_with('{');
            let value = if is_bare_map { format!("{{{value}}}") } else { value.to_owned() };
            yaml::read(&format!("{key}: {value}").into_bytes().into(), &format!("--{key}"))
        };
        let config = &mut spec.config;
        if let Some(site) = &self.site {
            harness.builder.sites.named(site)?;
            config.site = Some(site.clone());
        }
        if let Some(files) = &self.files {
            config.files = match files.contains(':') {
                true => given("files", files)?.files,
                false => Some(Files::named(files).map_err(anyhow::Error::msg).context("--files")?),
            };
        }
        if let Some(checker) = &self.checker {
            config.replace_checker(given("checker", checker)?.checker);
            if let Some(path) = config.checker.as_mut().and_then(|checker| checker.program_mut()) {
                *path = as_setting(path.as_ref())?;
            }
        }
        if let Some(path) = &self.cases_path
            && spec.config.checker.is_none()
            && spec.config.interactor.is_none()
        {
            let cases = spec.cases(&CaseFilter::default())?.cases;
            // The solution may have a name such as `check_prime.py`.
            let own = spec.loose.as_deref().and_then(Path::file_name);
            let is_other = |path: &Path| is_source(path) && path.file_name() != own;
            import::require_plain(spec.cases_folder(), &cases, &is_other, &harness.pool.cancel)
                .with_context(|| {
                    format!("--cases {} needs --checker, or an import", path.display())
                })?;
        }
        Ok(spec)
    }

    /// The solutions among a command's arguments. A loose file is the first of them.
    pub fn solutions(&self, workspace: &Workspace, first: &Path, rest: &[PathBuf]) -> Vec<PathBuf> {
        let loose = workspace.is_loose(first, self.cases_path.is_some()).then(|| first.to_owned());
        loose.into_iter().chain(rest.iter().cloned()).collect()
    }
}

impl Judging {
    /// The flags that would judge in the same way again.
    fn as_arguments(&self) -> String {
        let Overrides { site, files, checker, cases_path } = &self.overrides;
        let time = |time| humantime::format_duration(time).to_string().replace(' ', "");
        let size = |kib: u64| match kib % 1024 {
            0 => format!("{}MiB", kib / 1024),
            _ => format!("{kib}KiB"),
        };
        let valued = [
            ("--time-limit", self.time_limit.map(time)),
            ("--memory-limit", self.memory_limit.map(|bytes| size(bytes.div_ceil(1024)))),
            ("--time-scale", self.time_scale.map(|scale| scale.to_string())),
            ("--language", self.language.clone()),
            ("--site", site.clone()),
            ("--files", files.clone()),
            ("--checker", checker.clone()),
            ("--cases", cases_path.as_ref().map(|path| path.display().to_string())),
        ];
        let repeated = (self.defines.iter().map(|name| ("-D", Some(name.clone()))))
            .chain(self.includes.iter().map(|folder| ("-I", Some(crate::files::shown(folder)))));
        let flags = valued.into_iter().chain(repeated);
        let flags = flags
            .filter_map(|(flag, value)| Some(format!(" {flag} {}", words::shell_word(&value?))));
        flags.chain(self.sanitize.then(|| " --sanitize".to_owned())).collect()
    }

    /// Completes the commands that a record offers for judging again.
    pub fn with_reruns(&self, mut record: Record) -> Record {
        let flags = self.as_arguments();
        record.solutions.iter_mut().for_each(|info| info.rerun += &flags);
        record
    }

    /// Does some work with a harness. Progress shows until it ends, and Ctrl-C cancels it.
    pub fn with_harness<T>(
        &self,
        workspace: &Workspace,
        work: impl FnOnce(&Harness<'_>) -> Result<T>,
    ) -> Result<T> {
        self.with_harness_under(workspace, Cancel::on_signals()?, false, work)
    }

    pub fn with_harness_under<T>(
        &self,
        workspace: &Workspace,
        cancel: Cancel,
        is_quiet: bool,
        work: impl FnOnce(&Harness<'_>) -> Result<T>,
    ) -> Result<T> {
        let pool = Pool::new(self.jobs.map_or_else(pool::cores, usize::from), cancel);
        if self.runs_solutions {
            pool.warm_up()?;
        }
        let settings = Settings {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            time_scale: self.time_scale.unwrap_or(1.0),
            sanitize: self.sanitize,
            language: self.language.clone(),
            defines: self.defines.clone(),
            includes: self.includes.clone(),
        };
        let progress = Progress::default();
        let listener = |event: Event<'_>| {
            if !is_quiet {
                progress.show(event)
            }
        };
        work(&Harness::new(workspace, settings, pool, &listener)?)
    }

    /// Makes a record and reports it.
    pub fn report(
        &self,
        workspace: &Workspace,
        outputs: &Outputs,
        work: impl FnOnce(&Harness<'_>) -> Result<Record>,
    ) -> Result<Status> {
        outputs.check()?;
        let record = self.with_reruns(self.with_harness_under(
            workspace,
            Cancel::on_signals()?,
            outputs.quiet,
            work,
        )?);
        let status = outputs.deliver(&record)?;
        Ok(if record.interrupted { Status::Interrupted } else { status })
    }

    /// Prints the fingerprint of a job in place of a report.
    pub fn print_fingerprint(
        &self,
        workspace: &Workspace,
        work: impl FnOnce(&Harness<'_>) -> Result<Record>,
    ) -> Result<Status> {
        let record = self.with_harness(workspace, work)?;
        if record.interrupted {
            return Ok(Status::Interrupted);
        }
        let job = record.job_fingerprint();
        super::console::stdout_line(if job.is_known() { job.as_str() } else { "unknown" })?;
        Ok(Status::AsExpected)
    }
}
