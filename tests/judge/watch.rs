//! `judge run --watch`

use std::{fs, process::Child};

use crate::common::*;

struct Watching(Child);

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn every_kind_of_save_judges_again() {
    needs!("gcc");
    let folder = Folder::with_sum("time_limit: 300s");
    let source = |extra: &str| {
        format!(
            "#include <unistd.h>\n#include \"../lib/n.h\"\n{}",
            SUM_C.replace("printf", &format!("{extra} printf")).replace("a+b", "a+b+N")
        )
    };
    folder.write("src/a.c", source("")).write("lib/n.h", "#define N 0");
    let log = fs::File::create(folder.path("log.txt")).unwrap();
    let mut command = folder.command("run sum src/a.c --watch -j 1 --fail-fast");
    let mut watching =
        Watching(command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap());
    let mut read = 0;
    let mut expect = |words: &str| {
        wait_until(words, || folder.read("log.txt")[read..].contains(words));
        read += folder.read("log.txt")[read..].find(words).unwrap() + words.len();
    };
    let save_by_rename = |text: String| {
        fs::rename(folder.write("src/.a.c.swp", text).path("src/.a.c.swp"), folder.path("src/a.c"))
            .unwrap()
    };

    expect(": AC, ");
    expect("watching");
    folder.write("lib/n.h", "#define N 1");
    expect("found `4`");
    save_by_rename("not C".into());
    expect("CE  a.c");
    folder.write("lib/n.h", "#define N 0");
    expect("CE  a.c");
    // This run would last for minutes, so the next verdict shows that it was cancelled.
    save_by_rename(source("sleep(200);"));
    expect("building");
    save_by_rename(source(""));
    expect(": AC, ");
    folder.write("cases/sum/2.ans", "9").write("cases/sum/2.in", "2 2");
    expect("1/2");
    // The failing case now goes first, so --fail-fast never reaches the other.
    folder.write("problems/sum/problem.yaml", "title: Renamed");
    expect("Renamed");
    expect("0/1");
    folder.write("problems/sum/problem.yaml", "titel: x");
    expect("unknown field");
    expect("watching");
    signal(&watching.0, rustix::process::Signal::INT);
    assert_eq!(watching.0.wait().unwrap().code(), Some(130));
}
