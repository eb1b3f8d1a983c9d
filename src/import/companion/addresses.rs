//! Tells which problem a web page shows.

use anyhow::Result;
use regex_lite::Regex;
use serde::Deserialize;

use crate::{files::Content, yaml};

/// A pattern for an address without its scheme and subdomain, and the id that it gives. Some
/// addresses do not hold the id, so the title and the input file's name follow, each after a space.
const JUDGES: [(&str, &str); 18] = [
    (r"poj\.org/problem\?(?:\S*&)?id=(\d{1,9})\b", "poj$1"),
    (r"hdu\.edu\.cn/showproblem\.php\?(?:\S*&)?pid=(\d{1,9})\b", "hdu$1"),
    (r"hdu\.edu\.cn/contest\S*\bcid=(\d{1,9})\b\S*\bpid=(\d{1,9})\b", "hdu-$1-$2"),
    (r"hdu\.edu\.cn/contest\S*\bpid=(\d{1,9})\b\S*\bcid=(\d{1,9})\b", "hdu-$2-$1"),
    (r"luogu\.com(?:\.cn)?/problem/(uva\d{1,9})\b", "$1"),
    (r"luogu\.com(?:\.cn)?/problem/(\w{1,24})\b", "luogu-$1"),
    (
        r"codeforces\.com/(?:problemset/problem|contest|gym)/(\d{1,9})/(?:problem/)?([a-z]\d?)\b",
        "cf$1$2",
    ),
    (r"atcoder\.jp/contests/[\w-]+/tasks/(\w{1,40})\b", "$1"),
    (r"kattis\.com/(?:\S*/)?problems/([a-z0-9]{1,40})[ /?#]", "kattis-$1"),
    (r"onlinejudge\.org/external/\d+/p?(\d{1,9})\.pdf", "uva$1"),
    (r"onlinejudge\.org/index\.php\S* (\d{1,9}) - ", "uva$1"),
    (r"vjudge\.net(?:\.cn)?/problem/(poj|hdu|uva)-(\d{1,9})\b", "$1$2"),
    (r"vjudge\.net(?:\.cn)?/problem/(?:洛谷|%e6%b4%9b%e8%b0%b7)-(\w{1,24})\b", "luogu-$1"),
    (r"vjudge\.net(?:\.cn)?/problem/(?:codeforces|gym)-(\d{1,9}[a-z]\d?)\b", "cf$1"),
    (r"vjudge\.net(?:\.cn)?/problem/atcoder-(\w{1,40})\b", "$1"),
    (r"vjudge\.net(?:\.cn)?/problem/kattis-([a-z0-9]{1,40})\b", "kattis-$1"),
    (r"(?:usaco\.training|train\.usaco\.org)/\S*[?&]s=(\w{1,24})\b", "usaco-$1"),
    (r"(?:usaco\.training|train\.usaco\.org)/.* (\w{1,24})\.in$", "usaco-$1"),
];

/// What a page shows of its problem.
pub struct Signs<'a> {
    pub url: &'a str,
    pub title: &'a str,
    pub input_file: Option<&'a str>,
    /// In milliseconds.
    pub time_limit: Option<f64>,
    /// The first input, and its output.
    pub sample: Option<(&'a str, &'a str)>,
}

/// An entry of `mirrors.yaml`.
#[derive(Deserialize)]
struct Mirror {
    id: String,
    title: String,
    input: String,
    #[serde(default)]
    output: String,
    time_limit: Option<f64>,
    /// The id that another judge's address gives.
    also: Option<String>,
}

impl Signs<'_> {
    /// The id of a bundled problem, or else the online judge's own id for it.
    pub fn id(&self) -> Result<Option<String>> {
        let id = self.id_on_judge()?;
        let mirrors: Vec<Mirror> = yaml::read(
            &Content::Bytes(include_bytes!("mirrors.yaml").into()),
            "the built-in mirrors",
        )?;
        let by_id = |mirror: &&Mirror| {
            id.as_ref().is_some_and(|id| *id == mirror.id || mirror.also.as_ref() == Some(id))
        };
        let mirror =
            mirrors.iter().find(by_id).or_else(|| mirrors.iter().find(|mirror| self.fit(mirror)));
        Ok(mirror.map(|mirror| mirror.id.clone()).or(id))
    }

    fn id_on_judge(&self) -> Result<Option<String>> {
        let url = self.url.split_whitespace().next().unwrap_or_default();
        let text =
            format!("{url} {} {}", self.title, self.input_file.unwrap_or_default()).to_lowercase();
        for (pattern, template) in JUDGES {
            if let Some(found) =
                Regex::new(&format!(r"^https?://(?:[\w-]+\.)*{pattern}"))?.captures(&text)
            {
                let mut id = String::new();
                found.expand(template, &mut id);
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    fn fit(&self, mirror: &Mirror) -> bool {
        let starts = |text: &str, start: &str| {
            let mut tokens = text.split_whitespace();
            start.split_whitespace().all(|token| tokens.next() == Some(token))
        };
        self.title.to_lowercase().contains(&mirror.title)
            && mirror.time_limit.is_none_or(|limit| self.time_limit == Some(limit))
            && self.sample.is_some_and(|(input, output)| {
                starts(input, &mirror.input) && starts(output, &mirror.output)
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: Signs<'_> =
        Signs { url: "", title: "", input_file: None, time_limit: None, sample: None };

    #[test]
    fn one_problem_has_one_id_on_every_site() {
        let uva =
            "https://onlinejudge.org/index.php?option=onlinejudge&page=show_problem&problem=1122";
        for (url, title, id) in [
            ("https://vjudge.net/problem/POJ-1077#author=0", "Eight", "poj1077"),
            ("https://vjudge.net.cn/problem/HDU-1043", "Eight", "hdu1043"),
            ("https://vjudge.net/problem/UVA-10181", "", "uva10181"),
            ("https://vjudge.net/problem/%E6%B4%9B%E8%B0%B7-P1379", "", "luogu-p1379"),
            ("https://vjudge.net/problem/洛谷-P2730", "", "usaco-msquare"),
            ("https://vjudge.net/problem/CodeForces-234A", "", "cf234a"),
            ("https://www.luogu.com.cn/problem/P2730", "", "usaco-msquare"),
            ("https://www.luogu.com.cn/problem/UVA10181", "", "uva10181"),
            ("https://onlinejudge.org/external/101/10181.pdf", "", "uva10181"),
            (uva, "10181 - 15-Puzzle Problem", "uva10181"),
            ("https://usaco.training/usacoprob2?a=x&S=msquare", "Magic Squares", "usaco-msquare"),
            ("https://open.kattis.com/problems/hello", "Hello", "kattis-hello"),
        ] {
            let signs = Signs { url, title, input_file: Some("msquare.in"), ..PAGE };
            assert_eq!(signs.id().unwrap().as_deref(), Some(id), "{url}");
        }
    }

    #[test]
    fn a_contest_page_is_known_by_its_title_and_sample() {
        let id = |title, time_limit, input, output| {
            let url = "https://vjudge.net/contest/65959#problem/A";
            Signs {
                url,
                title,
                time_limit: Some(time_limit),
                sample: Some((input, output)),
                ..PAGE
            }
            .id()
            .unwrap()
        };
        let board = "2  3  4  1  5  x  7  6  8\n";
        assert_eq!(id("A - Eight", 1000.0, board, "ullddrurdllurdruldr").unwrap(), "poj1077");
        assert_eq!(id("A - Eight", 5000.0, board, "ullddrurdllurdruldr").unwrap(), "hdu1043");
        assert_eq!(id("C - 魔板", 5000.0, "12345678\n17245368\n", "C\nAC\n").unwrap(), "hdu1430");
        assert_eq!(id("A - Eight Queens", 1000.0, "8\n", "92\n"), None);
        assert_eq!(id("八数码", 1000.0, board, "19\n"), None);
    }
}
