//! Runs the manual: each page's `console` blocks in order, in a fresh folder.

use std::{fs, path::Path};

use crate::common::{puzzles::eight, *};

fn pages() -> Vec<std::path::PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = manual.chain(["README.md", "README.zh-CN.md"].map(|name| root.join(name)));
    pages.filter(|path| path.extension().is_some_and(|ending| ending == "md")).collect()
}

fn newcomer_folder() -> Folder {
    let mut folder = Folder::new();
    let as_cpp =
        |defines| eight(defines).replace("(int[]){-3, 3, -1, 1}[way]", "\"\\0\\6\\2\\4\"[way] - 3");
    folder.write("my.cpp", as_cpp(&[])).write("wrong.cpp", as_cpp(&["BACKWARDS"]));
    let path =
        format!("{}:{}", binary().parent().unwrap().display(), std::env::var("PATH").unwrap());
    folder.set("PATH", path);
    folder
}

#[test]
fn the_commands_shown_do_what_the_manual_says() {
    needs!("bash", "g++", "python3", "perl");
    let mut commands = 0;
    for page in pages() {
        let folder = newcomer_folder();
        for block in fs::read_to_string(&page).unwrap().split("```").skip(1).step_by(2) {
            let (info, body) = block.split_once('\n').unwrap();
            if let Some((_, file)) = info.split_once(" file=") {
                folder.write(file, body);
            }
            for step in format!("\n{body}").split("\n$ ").skip(1).filter(|_| info == "console") {
                let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                let ran = Ran::from(
                    folder
                        .program("bash")
                        .args(["-e", "-o", "pipefail", "-c", command])
                        .output()
                        .unwrap(),
                );
                let ran = if shown.trim().is_empty() { ran.exits(0) } else { ran };
                shown.lines().fold(ran, Ran::says);
                commands += 1;
            }
        }
    }
    assert!(commands > 30);
}

/// The commands in running text, tables and `sh` blocks may block or take long, so their flags
/// are checked against the help instead.
#[test]
fn every_flag_and_link_that_is_mentioned_exists() {
    let folder = Folder::new();
    let names =
        "run check list init new add gen stress verify bench report import bundle completions";
    let helps: Vec<(&str, String)> = names
        .split(' ')
        .map(|name| (name, folder.judge(&format!("{name} --help")).stdout))
        .collect();
    let reference =
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/commands.md")).unwrap();
    let flags = |text: &str| -> Vec<String> {
        let words =
            text.split(|character: char| !character.is_ascii_lowercase() && character != '-');
        words
            .filter(|word| word.starts_with("--") && word.len() > 3 && *word != "--help")
            .map(str::to_owned)
            .collect()
    };
    for flag in helps
        .iter()
        .flat_map(|(_, help)| flags(help))
        .filter(|flag| flag != "--verbose" && flag != "--jobs" && flag != "--output")
    {
        assert!(reference.contains(&flag), "docs/commands.md lacks {flag}");
    }
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for mention in
            text.split("judge ").skip(1).filter_map(|rest| rest.split(['`', '\n', '|']).next())
        {
            if let Some((_, help)) =
                helps.iter().find(|(name, _)| mention.starts_with(&format!("{name} ")))
            {
                flags(mention)
                    .iter()
                    .for_each(|flag| assert!(help.contains(flag), "{page:?}: judge {mention}"));
            }
        }
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
            .filter(|link| !link.contains("://"))
        {
            assert!(page.parent().unwrap().join(link).exists(), "{page:?} links to {link}");
        }
    }
}
