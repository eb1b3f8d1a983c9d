//! Checks the manual against the binary.
//!
//! Each page's `console` blocks run in order, in a fresh copy of `docs/examples`. A command must
//! print what the page shows, and exit with 0 unless it ends with `# exit status N`.
//! `REWRITE_MANUAL=1 cargo test --test judge docs::` puts the real output into the pages.
//!
//! A block's first line may also hold these words:
//!
//! - `in=FOLDER`: this block and the later ones run in that folder.
//! - `file=NAME`: the block is saved as that file.
//! - `timed`: the whole output depends on the machine's speed, so only the exit status is checked.
//!   Delete its output to have it rewritten.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use regex_lite::Regex;
use walkdir::WalkDir;

use crate::common::*;

const FENCE: &str = "```";
const EXIT_STATUS: &str = "  # exit status ";

/// Lines that are left out of the manual.
const PASSING_LINES: &[&str] = &[
    // What a pipe gets in place of the progress bar.
    r"^(building .*|seed \d+|shrinking|[A-Z]{2,3} \S+ on \S+|[\d,/]+ \w+(, .* left)?)\n",
    r"^note: this kernel.*\n( {6}.*\n)*",
];

/// What differs between machines or runs, and the text that stands for it in a comparison.
const MASKS: &[(&str, &str)] = &[
    // A limit follows a slash, and is compared.
    (r"(^|[^/] )[\d.,]+ (ms|s)\b", "${1}TIME"),
    (r"(^|[^/] )[\d.,]+ [KMG]iB\b", "${1}MEMORY"),
    (r"\b(after|in) [\d,]+ (inputs?|query|queries)\b", "$1 SOME"),
    // Which of a generator's inputs is the smallest depends on how many there was time for.
    (r"(itself made is\s+`stress-)\w+", "${1}HASH"),
    // The words of the compiler and of its sanitizers.
    (r"^( +crash +\S+:\d+:).*", "$1"),
    (r"^( +\S+:\d+):\d+: error:.*", "$1"),
    // Columns are as wide as their figures. A line's indent is compared.
    (r"(\S) +", "$1 "),
];

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?m){text}")).unwrap()
}

fn masked(output: &str) -> String {
    static RULES: LazyLock<Vec<(Regex, &str)>> =
        LazyLock::new(|| MASKS.iter().map(|&(find, mask)| (pattern(find), mask)).collect());
    RULES.iter().fold(output.to_owned(), |text, (find, mask)| find.replace_all(&text, *mask).into())
}

fn in_project(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

fn pages() -> Vec<PathBuf> {
    let manual = fs::read_dir(in_project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = manual.chain(["README.md", "README.zh-CN.md", "CHANGELOG.md"].map(in_project));
    pages.filter(|path| path.extension().is_some_and(|ending| ending == "md")).collect()
}

/// Someone who follows one page.
struct Reader {
    folder: Folder,
    place: String,
    commands: usize,
    mismatches: Vec<String>,
}

impl Reader {
    fn new() -> Self {
        let mut folder = Folder::new();
        let examples = in_project("docs/examples");
        for entry in WalkDir::new(&examples).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                let name = entry.path().strip_prefix(&examples).unwrap();
                folder.write(name.to_str().unwrap(), read(entry.path()));
            }
        }
        let path = std::env::var("PATH").unwrap();
        folder.set("PATH", format!("{}:{path}", binary().parent().unwrap().display()));
        folder.set("COLUMNS", "90").set("LINES", "60");
        Self { folder, place: ".".into(), commands: 0, mismatches: Vec::new() }
    }

    /// Gives the page with the real output in its blocks.
    fn follow_page(&mut self, page: &str) -> String {
        let parts = page.split(FENCE).enumerate().map(|(index, part)| match index % 2 {
            0 => part.to_owned(),
            _ => self.follow_block(part),
        });
        parts.collect::<Vec<_>>().join(FENCE)
    }

    fn follow_block(&mut self, block: &str) -> String {
        let (heading, body) = block.split_once('\n').unwrap();
        let word = |start| heading.split(' ').find_map(|word| word.strip_prefix(start));
        if let Some(place) = word("in=") {
            self.place = place.into();
        }
        if let Some(file) = word("file=") {
            self.folder.write(&format!("{}/{file}", self.place), body);
        }
        if word("console").is_none() {
            return block.to_owned();
        }
        assert!(body.starts_with("$ "), "a console block must start with a command:\n{body}");
        let prompt = pattern(r"^\$ ");
        let steps = prompt.split(body).skip(1).map(|step| self.run(step, word("timed").is_some()));
        format!("{heading}\n{}", steps.collect::<String>())
    }

    /// A step is a command and the output below it. Gives the step, corrected if it is wrong.
    fn run(&mut self, step: &str, is_timed: bool) -> String {
        let (line, shown) = step.split_once('\n').unwrap();
        let (command, status) = line.split_once(EXIT_STATUS).unwrap_or((line, "0"));
        let mut shell = self.folder.program("bash");
        shell.current_dir(self.folder.path(&self.place));
        shell.args(["-e", "-o", "pipefail", "-c", &format!("exec 2>&1; {command}")]);
        let ran = Ran::from(shell.output().unwrap());
        let output = PASSING_LINES
            .iter()
            .fold(ran.stdout, |text, line| pattern(line).replace_all(&text, "").into());

        self.commands += 1;
        let agrees = (is_timed && !shown.is_empty()) || masked(&output) == masked(shown);
        if agrees && ran.status.to_string() == status {
            return format!("$ {step}");
        }
        let diff = similar::TextDiff::from_lines(shown, output.as_str());
        let real = ran.status;
        self.mismatches.push(format!("$ {line}\nexits with {real}\n{}", diff.unified_diff()));
        match ran.status {
            0 => format!("$ {command}\n{output}"),
            status => format!("$ {command}{EXIT_STATUS}{status}\n{output}"),
        }
    }
}

#[test]
fn the_commands_shown_print_what_the_manual_says() {
    needs!("bash", "gcc", "g++", "python3", "perl");
    let follow = |page: PathBuf| {
        let (mut reader, text) = (Reader::new(), read(&page));
        let real = reader.follow_page(&text);
        if std::env::var_os("REWRITE_MANUAL").is_some() && real != text {
            fs::write(&page, real).unwrap();
            reader.mismatches.clear();
        }
        let mismatches = reader.mismatches.iter().map(|text| format!("{page:?}\n{text}\n"));
        (reader.commands, mismatches.collect::<String>())
    };
    let threads: Vec<_> =
        pages().into_iter().map(|page| std::thread::spawn(move || follow(page))).collect();
    let (commands, mismatches): (Vec<usize>, String) =
        threads.into_iter().map(|thread| thread.join().unwrap()).unzip();
    assert!(mismatches.is_empty(), "{mismatches}REWRITE_MANUAL=1 puts the real output in");
    assert!(commands.iter().sum::<usize>() > 30);
}

#[test]
fn masks_hide_measurements_but_not_limits_verdicts_or_counts() {
    let row = "  a.cpp  WA   2/3  0.4 ms / 2 s  5.2 MiB / 256 MiB";
    assert_eq!(masked(row), masked("  a.cpp  WA   2/3    1.25 s / 2 s  900 KiB / 256 MiB"));
    for (old, new) in [("WA", "AC"), ("2/3", "1/3"), ("2 s", "3 s"), ("256", "64"), ("  a", "a")] {
        assert_ne!(masked(row), masked(&row.replace(old, new)), "{old}");
    }
}

fn captured<'a>(find: &str, text: &'a str) -> BTreeSet<&'a str> {
    pattern(find).captures_iter(text).map(|found| found.get(1).unwrap().as_str()).collect()
}

fn flags(text: &str) -> BTreeSet<&str> {
    captured(r"(?:^|[ `\[])(--[a-z][a-z-]+|-[a-zA-Z])\b", text)
}

/// Commands in running text, tables and `sh` blocks may wait or take long, so their flags are
/// checked against the help instead.
#[test]
fn the_reference_has_every_flag_and_every_flag_mentioned_exists() {
    let folder = Folder::new();
    let overview = folder.judge("--help").stdout;
    let mut names = captured(r"^  ([a-z]+)  +[A-Z]", &overview);
    assert!(names.remove("help") && names.contains("exec"), "{names:?}");
    let help = |name| folder.judge(&format!("{name} --help")).exits(0).stdout;
    let helps: Vec<_> = names.into_iter().map(|name| (name, help(name))).collect();
    let known: BTreeSet<_> =
        helps.iter().flat_map(|(_, help)| flags(help)).chain(flags(&overview)).collect();

    let reference = read(&in_project("docs/commands.md"));
    let described = flags(&reference);
    let lacking: Vec<_> = known.difference(&described).collect();
    assert!(lacking.is_empty(), "docs/commands.md lacks {lacking:?}");

    for page in pages() {
        let text = read(&page);
        for mention in captured(r"(?:^|`|\$ |\| )judge ([^`|#\n]*)", &text) {
            let word = mention.split(' ').next().unwrap();
            let help_of = |word| helps.iter().find(|(name, _)| *name == word);
            let own = &flags(&help_of(word).or(help_of("run")).unwrap().1) | &flags(&overview);
            assert!(flags(mention).is_subset(&own), "{page:?}: judge {mention}");
        }
        for flag in captured("`(--[a-z][a-z-]+)", &text) {
            assert!(known.contains(flag), "{page:?} mentions {flag}");
        }
    }
}

#[test]
fn every_key_of_the_settings_files_is_described() {
    for (file, content, page) in [
        ("problems/sum/problem.yaml", "unknown: 1", "docs/problem-yaml.md"),
        ("languages.yaml", "c: {unknown: 1}", "docs/languages.md"),
        ("sites.yaml", "mine: {unknown: 1}", "docs/submitting.md"),
    ] {
        let folder = Folder::with_sum("");
        let refusal = folder.write("a.c", SUM_C).write(file, content).judge("sum a.c").exits(2);
        let (refusal, text) = (refusal.text(), read(&in_project(page)));
        let keys = captured(r"`(\w+)`", refusal.split_once("expected one of").unwrap().1);
        let described = captured(r"`(\w+)`", &text);
        let lacking: Vec<_> = keys.difference(&described).collect();
        assert!(keys.len() > 5 && lacking.is_empty(), "{page} lacks {lacking:?}");
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_that_exist() {
    let anchor = |heading: &str| {
        let kept = |character: char| character.is_alphanumeric() || "-_ ".contains(character);
        heading.to_lowercase().replace(|character| !kept(character), "").replace(' ', "-")
    };
    for page in pages() {
        for link in captured(r"\]\(([^):]+)\)", &read(&page)) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || {
                captured("^#+ (.*)", &read(&target)).into_iter().any(|text| anchor(text) == heading)
            };
            assert!(target.exists() && (heading.is_empty() || has_heading()), "{page:?}: {link}");
        }
    }
}
