//! What an outside checker meant, by each tool's convention. No I/O.

use crate::{
    model::Verdict,
    workspace::config::{Convention, PointScale},
};

pub(super) const FEEDBACK_FOLDER: &str = "feedback/";
pub(super) const LEMON_FILES: [&str; 2] = ["score", "message"];
const TESTLIB_POINTS: i32 = 7;
/// testlib's exit statuses, each with the words that open its message.
const TESTLIB_WORDS: [(i32, &str); 7] = [
    (0, "ok "),
    (1, "wrong answer "),
    (2, "wrong output format "),
    (3, "FAIL "),
    (4, "wrong output format "),
    (TESTLIB_POINTS, "points "),
    (8, "unexpected eof "),
];
/// Checkers print their points with a few decimals.
const SHARE_SLACK: f64 = 1e-6;

/// All that a referee left behind when it exited.
pub(super) struct Statement<'a> {
    pub status: i32,
    pub stdout: &'a str,
    pub stderr: &'a str,
    /// The text of a file in its folder.
    pub file: &'a dyn Fn(&str) -> Option<String>,
    /// The most that the case can bring, if it is in a group.
    pub worth: Option<f64>,
    pub scale: PointScale,
}

#[derive(Debug, PartialEq)]
pub(super) struct Ruling {
    pub verdict: Verdict,
    pub share: Option<f64>,
    pub message: String,
}

#[derive(Debug, PartialEq)]
pub(super) enum Fault {
    /// Its convention has no verdict for that exit status.
    Status,
    Points(String),
}

impl Ruling {
    fn plain(verdict: Verdict, message: &str) -> Self {
        Self { verdict, share: None, message: message.to_owned() }
    }

    /// Only the whole share passes.
    fn graded(share: f64, message: &str) -> Self {
        let verdict = if share == 1.0 { Verdict::AC } else { Verdict::WA };
        Self { share: Some(share), ..Self::plain(verdict, message) }
    }
}

/// The full score that a Lemon checker is told, which it reads as a whole number.
pub(super) fn lemon_points(worth: Option<f64>) -> f64 {
    worth.filter(|points| *points >= 1.0 && points.fract() == 0.0).unwrap_or(100.0)
}

fn share(text: &str, full: f64, advice: &str) -> Result<f64, Fault> {
    let text = text.split_whitespace().next().unwrap_or_default();
    match text.parse::<f64>().map(|points| points / full) {
        Ok(share) if (share - 1.0).abs() <= SHARE_SLACK => Ok(1.0),
        Ok(share) if (0.0..1.0).contains(&share) => Ok(share),
        _ if text.is_empty() => Err(Fault::Points("gave no score".into())),
        _ => Err(Fault::Points(format!("gave `{text}` points, not 0 to {full}{advice}"))),
    }
}

impl Statement<'_> {
    pub fn ruling(&self, convention: Convention) -> Result<Ruling, Fault> {
        match (convention, self.status) {
            (Convention::Testlib, _) => self.testlib(),
            (Convention::Kattis, 42 | 43) => self.kattis(),
            (Convention::Cms, 0) => {
                let message = match self.stderr.trim() {
                    "translate:partial" => "the output is partly right",
                    "translate:wrong" => "the output is wrong",
                    message => message,
                };
                Ok(Ruling::graded(share(self.stdout, 1.0, "")?, message))
            }
            (Convention::Lemon, 0) => {
                let [score, message] =
                    LEMON_FILES.map(|name| (self.file)(name).unwrap_or_default());
                Ok(Ruling::graded(share(&score, lemon_points(self.worth), "")?, &message))
            }
            (Convention::Syzoj, 0) => {
                Ok(Ruling::graded(share(self.stdout, 100.0, "")?, self.stderr))
            }
            (Convention::Hustoj | Convention::Qduoj, status) => {
                Ok(Ruling::plain(if status == 0 { Verdict::AC } else { Verdict::WA }, self.stdout))
            }
            _ => Err(Fault::Status),
        }
    }

    /// Kattis accepts an output that earns only some points.
    fn kattis(&self) -> Result<Ruling, Fault> {
        let feedback = |name| (self.file)(&format!("{FEEDBACK_FOLDER}{name}"));
        let message = feedback("judgemessage.txt").filter(|message| !message.is_empty());
        let message = message.as_deref().unwrap_or(self.stderr);
        if self.status == 43 {
            return Ok(Ruling::plain(Verdict::WA, message));
        }
        let share = match (feedback("score.txt"), feedback("score_multiplier.txt"), self.worth) {
            (Some(_), Some(_), _) => {
                return Err(Fault::Points("wrote both score.txt and score_multiplier.txt".into()));
            }
            (Some(points), _, Some(worth)) if worth > 0.0 => Some(share(&points, worth, "")?),
            (_, Some(multiplier), _) => Some(share(&multiplier, 1.0, "")?),
            _ => None,
        };
        Ok(Ruling { share, ..Ruling::plain(Verdict::AC, message) })
    }

    fn testlib(&self) -> Result<Ruling, Fault> {
        if let Some(percent) = self.testlib_percent() {
            return Ok(Ruling::graded(share(percent, 100.0, "")?, self.stderr));
        }
        let verdict = match self.status {
            0 => Verdict::AC,
            1 => Verdict::WA,
            2 | 4 | 8 => Verdict::PE,
            TESTLIB_POINTS => {
                let share = self.testlib_share(self.testlib_points().ok_or(Fault::Status)?)?;
                return Ok(Ruling::graded(share, self.stderr));
            }
            _ => return Err(Fault::Status),
        };
        Ok(Ruling::plain(verdict, self.stderr))
    }

    /// `_pc(n)` exits with n, so only its words tell `_pc(0)` from success. The checker's own log
    /// and the output that it quotes may hold any words, so they must agree with the status.
    fn testlib_percent(&self) -> Option<&str> {
        let usual = TESTLIB_WORDS.iter().find(|(status, _)| *status == self.status);
        self.stderr.lines().rev().find_map(|line| {
            let (percent, _) = line.split_once("partially correct (")?.1.split_once(')')?;
            let agrees = |&(status, words): &(i32, &str)| {
                !line.starts_with(words) && percent.parse() == Ok(status)
            };
            usual.is_none_or(agrees).then_some(percent)
        })
    }

    /// A log that does not end its last line stands before the word.
    fn testlib_points(&self) -> Option<&str> {
        let opening = self.stderr.lines().rev().find_map(|line| line.strip_prefix("points "));
        opening.or_else(|| Some(self.stderr.lines().next_back()?.split_once("points ")?.1))
    }

    fn testlib_share(&self, points: &str) -> Result<f64, Fault> {
        let advice = "; say what they are with `checker_points`: share, percent or points";
        match (self.scale, self.worth) {
            (PointScale::Share, _) => share(points, 1.0, advice),
            (PointScale::Percent, _) => share(points, 100.0, advice),
            (PointScale::ShareOrPercent, _) => {
                share(points, 1.0, advice).or_else(|_| share(points, 100.0, advice))
            }
            (PointScale::Points, Some(0.0)) => Ok(1.0),
            (PointScale::Points, Some(worth)) => share(points, worth, advice),
            (PointScale::Points, None) => {
                Err(Fault::Points("gave points for an input that is in no group".into()))
            }
        }
    }
}

/// The report that testlib writes under `-appes`, in the words that it would have printed.
pub(super) fn testlib_report(xml: &str) -> Option<String> {
    let document = roxmltree::Document::parse(&xml[xml.find("<result")?..]).ok()?;
    let result = document.root_element();
    let opening = match result.attribute("outcome")? {
        "accepted" => "ok".to_owned(),
        "partially-correct" => format!("partially correct ({})", result.attribute("pctype")?),
        "points" => "points".to_owned(),
        "wrong-answer" => "wrong answer".to_owned(),
        "fail" => "FAIL".to_owned(),
        _ => "wrong output format".to_owned(),
    };
    Some(format!("{opening} {}", result.text().unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use Convention::*;

    use super::*;

    /// `said` is stderr for testlib, and otherwise stdout and the named files too.
    fn ruled(
        convention: Convention,
        status: i32,
        said: &str,
        files: &str,
        scale: PointScale,
    ) -> String {
        let file = |name: &str| files.split(' ').any(|own| own == name).then(|| said.to_owned());
        let statement =
            Statement { status, stdout: said, stderr: said, file: &file, worth: Some(20.0), scale };
        match statement.ruling(convention) {
            Ok(Ruling { verdict, share: Some(share), .. }) => format!("{verdict} {share}"),
            Ok(ruling) => ruling.verdict.to_string(),
            Err(_) => "JE".into(),
        }
    }

    #[test]
    fn each_convention_gives_its_own_scores() {
        let (points, multiplier) = ("feedback/score.txt", "feedback/score_multiplier.txt");
        for (convention, status, said, files, expected) in [
            (Testlib, 0, "ok partially correct (5) is what it printed", "", "AC"),
            (Testlib, 0, "ok so far\npartially correct (0) no", "", "WA 0"),
            (Testlib, 1, "partially correct (1) little", "", "WA 0.01"),
            (Testlib, 90, "partially correct (40) base 50", "", "WA 0.4"),
            (Testlib, 100, "partially correct (100)", "", "AC 1"),
            (Testlib, 1, "wrong answer found\npartially correct (100)", "", "WA"),
            (Testlib, 7, "points 0.25 wrong answer in part", "", "WA 0.25"),
            (Testlib, 0, "wrong answer on query 1\npartially correct (0) no", "", "WA 0"),
            (Testlib, 0, "1 2 3 partially correct (0) after a log", "", "WA 0"),
            (Testlib, 50, "wrong answer on query 1\npartially correct (50)", "", "WA 0.5"),
            (Testlib, 7, "partially correct (7) little", "", "WA 0.07"),
            (Testlib, 7, "checking points 1 to 5\npoints 0.0 none", "", "WA 0"),
            (Testlib, 7, "points 0.5 partially correct (7) of 14", "", "WA 0.5"),
            (Testlib, 7, "1 2 3 points 0.5 after a log", "", "WA 0.5"),
            (Testlib, 7, "points 1", "", "AC 1"),
            (Testlib, 7, "points 50", "", "JE"),
            (Testlib, 7, "", "", "JE"),
            (Kattis, 42, "5", points, "AC 0.25"),
            (Kattis, 42, "0.5", multiplier, "AC 0.5"),
            (Kattis, 43, "5", points, "WA"),
            (Kattis, 42, "21", points, "JE"),
            (Kattis, 42, "1", &format!("{points} {multiplier}"), "JE"),
            (Cms, 0, "1.0\n", "", "AC 1"),
            (Cms, 0, "0.5\r\n", "", "WA 0.5"),
            (Cms, 0, "0", "", "WA 0"),
            (Cms, 0, "", "", "JE"),
            (Cms, 0, "nan", "", "JE"),
            (Cms, 0, "-1", "", "JE"),
            (Cms, 1, "1", "", "JE"),
            (Lemon, 0, "15", "score", "WA 0.75"),
            (Lemon, 0, "20", "", "JE"),
            (Syzoj, 0, "100", "", "AC 1"),
            (Hustoj, 3, "", "", "WA"),
            (Qduoj, 0, "", "", "AC"),
        ] {
            let ruled = ruled(convention, status, said, files, PointScale::Share);
            assert_eq!(ruled, expected, "{convention:?} {status} {said}");
        }
    }

    #[test]
    fn testlibs_points_follow_the_stated_scale() {
        for (scale, said, expected) in [
            (PointScale::Percent, "points 1", "WA 0.01"),
            (PointScale::Points, "points 5", "WA 0.25"),
            (PointScale::Points, "points 20", "AC 1"),
            (PointScale::ShareOrPercent, "points 1", "AC 1"),
            (PointScale::ShareOrPercent, "points 50", "WA 0.5"),
        ] {
            assert_eq!(ruled(Testlib, 7, said, "", scale), expected);
        }
    }

    #[test]
    fn a_report_file_reads_like_stderr() {
        let xml = r#"<?xml version="1.0" encoding="windows-1251"?><result outcome = "partially-correct" pctype = "0">a &lt; b</result>"#;
        assert_eq!(testlib_report(xml).unwrap(), "partially correct (0) a < b");
        assert_eq!(testlib_report("plain words"), None);
    }
}
