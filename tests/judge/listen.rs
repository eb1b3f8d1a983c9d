//! `judge import --listen`

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{Shutdown, TcpStream},
    process::{Child, ChildStdout},
};

use crate::common::{Folder, SUM_C, column, signal, wait_until};
use rustix::process::Signal;
use serde_json::{Value, json};

struct Listener {
    child: Child,
    stdout: BufReader<ChildStdout>,
    port: u16,
}

impl Listener {
    fn start(folder: &Folder) -> Self {
        let mut child = folder.command("import --listen --port 0").spawn().unwrap();
        let (mut stdout, mut line) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        stdout.read_line(&mut line).unwrap();
        let port = line.trim().strip_prefix("Listening on 127.0.0.1:").unwrap().parse().unwrap();
        Self { child, stdout, port }
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect(("127.0.0.1", self.port)).unwrap()
    }

    fn send(&self, request: &str) -> u16 {
        let mut stream = self.connect();
        stream.write_all(request.as_bytes()).unwrap();
        stream.shutdown(Shutdown::Write).unwrap();
        status(stream)
    }

    fn post(&self, page: &Value) -> u16 {
        self.send(&request(page))
    }

    /// What it printed.
    fn stop(mut self) -> String {
        signal(&self.child, Signal::INT);
        wait_until("it ends", || self.child.try_wait().unwrap().is_some());
        assert_eq!(self.child.wait().unwrap().code(), Some(0));
        std::io::read_to_string(&mut self.stdout).unwrap()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn status(mut stream: TcpStream) -> u16 {
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response[9..12].parse().unwrap()
}

fn request(page: &Value) -> String {
    let body = page.to_string();
    format!(
        "POST / HTTP/1.1\r\nHost: localhost:10043\r\nOrigin: chrome-extension://abc\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
}

fn page(name: &str, url: &str) -> Value {
    json!({"name": name, "group": "A judge", "url": url, "interactive": false, "memoryLimit": 65,
        "timeLimit": 1500, "tests": [{"input": "1 2\n", "output": "3\n"}], "testType": "single",
        "input": {"type": "stdin"}, "output": {"type": "stdout"}, "batch": {"id": "1", "size": 1}})
}

#[test]
fn the_extension_makes_problems_and_adds_to_known_ones() {
    let folder = Folder::new();
    let listener = Listener::start(&folder);
    let sum = page("A+B: Problem", "http://poj.org/problem?id=1000");
    assert_eq!([listener.post(&sum), listener.post(&sum)], [200, 200]);
    let mut eight = page("Eight", "https://acm.hdu.edu.cn/showproblem.php?pid=1043");
    eight["tests"][0] = json!({"input": "1 2 3 4 x 5 7 8 6\n", "output": "rd\n"});
    assert_eq!(listener.post(&eight), 200);
    let mut guess = page("Guess", "https://example.com/guess");
    (guess["interactive"], guess["timeLimit"]) = (true.into(), Value::Null);
    assert_eq!(listener.post(&guess), 200);
    let said = listener.stop();
    for words in ["no case was new", "hdu1043 is here already", "the interactor", "No time limit"] {
        assert!(said.contains(words), "no {words} in {said}");
    }
    assert_eq!(folder.list("problems"), ["guess", "poj1000"]);
    assert_eq!(
        folder.imported_settings("poj1000"),
        "title: 'A+B: Problem'\ntime_limit: 1500ms\nmemory_limit: 65MiB\n"
    );
    assert_eq!(folder.list("cases/hdu1043/imported"), ["sample-1.in"]);
    assert_eq!(
        column(&folder.write("a.c", SUM_C).record("run poj1000 a.c", 0), "case"),
        ["sample-1"]
    );
}

#[test]
fn a_page_brings_its_files_its_real_limits_and_its_bundled_problem() {
    let folder = Folder::new();
    let listener = Listener::start(&folder);
    let mut files = page("Sort", "http://usaco.org/index.php?page=viewproblem2&cpid=840");
    files["input"] = json!({"type": "file", "fileName": "sort.in"});
    files["output"] = json!({"type": "file", "fileName": "sort.out"});
    let hdu = page("Sum", "https://acm.hdu.edu.cn/showproblem.php?pid=1000");
    let mut eight = page("Eight", "https://vjudge.net/problem/POJ-1077");
    eight["tests"][0] = json!({"input": "2 3 4 1 5 x 7 6 8", "output": "ullddrurdllurdruldr"});
    assert_eq!([&files, &hdu, &eight].map(|page| listener.post(page)), [200; 3]);
    (files["name"], files["output"]["fileName"]) = ("Up".into(), "../up".into());
    assert_eq!(listener.post(&files), 400);
    let said = listener.stop();
    assert!(said.contains("Java's") && said.contains("poj1077 is here already"), "{said}");
    assert_eq!(folder.list("problems"), ["hdu1000", "sort"]);
    assert!(
        folder.imported_settings("sort").contains("files:\n  input: sort.in\n  output: sort.out")
    );
    let limits = folder.imported_settings("hdu1000");
    assert!(
        limits.contains("\ntime_limit: 750ms") && limits.contains("    time_limit: 1500ms"),
        "{limits}"
    );
}

#[test]
fn ids_come_from_the_address_or_else_safely_from_the_name() {
    let folder = Folder::new();
    let listener = Listener::start(&folder);
    let pages = [
        (
            "x",
            "https://acm.hdu.edu.cn/contests/contest_showproblem.php?pid=1001&cid=7",
            "hdu-7-1001",
        ),
        ("x", "https://codeforces.com/contest/4/problem/B1", "cf4b1"),
        ("x", "https://atcoder.jp/contests/abc100/tasks/abc100_a", "abc100_a"),
        ("../../up", "http://poj.org/problem?id=../1", "up"),
        ("/etc/八数码\0", "http://evil.example/poj.org/problem?id=1", "etc-八数码"),
        ("Up", "https://example.com/other\nchecker: exact", "up-2"),
        ("..", "", "problem"),
        ("Common", "", "common-2"),
        (&format!("open{}", "[{".repeat(99)), "", "open"),
        ("POJ1077", "", "poj1077-2"),
        (&"n".repeat(9999), "", &"n".repeat(48)),
    ];
    for (name, url, id) in pages {
        assert_eq!(listener.post(&page(name, url)), 200);
        assert_eq!(folder.list(&format!("cases/{id}")), ["sample-1.ans", "sample-1.in"], "{id}");
        assert!(!folder.imported_settings(id).contains("checker"));
    }
    assert_eq!(listener.post(&page(pages[5].0, pages[5].1)), 200);
    assert_eq!(folder.list("problems").len(), pages.len());
}

#[test]
fn the_listener_refuses_web_pages_and_outlives_bad_requests() {
    let folder = Folder::new();
    let listener = Listener::start(&folder);
    let mut stalled = listener.connect();
    stalled.write_all(b"POST / HT").unwrap();
    let good = request(&page("Sum", ""));
    let changes = [
        ("chrome-extension://abc", "https://example.com", 403),
        ("chrome-extension://abc", "http://localhost:8000", 403),
        ("chrome-extension://abc", "null", 403),
        ("localhost:10043", "localhost.example.com:10043", 403),
        ("Host:", "Ghost:", 403),
        ("application/json", "text/plain; application/json", 415),
        ("POST", "OPTIONS", 405),
        ("Content-Length", "Content-Size", 411),
        ("Length: ", "Length: 999999", 413),
        ("Length: ", "Length: 9", 400),
        ("Host:", &format!("Long: {}\r\nHost:", "x".repeat(20_000)), 431),
        ("POST / ", "\x16\x03", 400),
        ("\"tests\"", "\"texts\"", 400),
    ];
    for (old, new, expected) in changes {
        assert_eq!(listener.send(&good.replace(old, new)), expected, "{old} to {new:.40}");
    }
    assert!(folder.list("").is_empty());
    assert_eq!(listener.send(&good.replace("chrome-extension", "moz-extension")), 200);
    assert_eq!(listener.send(&good.replace("Origin: chrome-extension://abc\r\n", "")), 200);
    assert_eq!(status(stalled), 408);
    folder
        .judge(&format!("import --listen --port {}", listener.port))
        .exits(2)
        .says("cannot listen");
}
