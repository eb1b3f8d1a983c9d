//! Shows events on stderr: as a bar on a terminal, and as plain lines in a pipe.

use std::{
    io::{IsTerminal, Write},
    sync::Mutex,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::page::{PLAIN, Page, Screen};
use crate::{
    locked,
    model::{
        Event,
        words::{self, one_line},
    },
};

/// Work that ends sooner than this shows no bar, and no failure ahead of its report.
const QUICK: Duration = Duration::from_millis(150);
const LINE_INTERVAL: Duration = Duration::from_secs(5);

pub struct Progress {
    bar: ProgressBar,
    is_terminal: bool,
    state: Mutex<State>,
}

struct State {
    unit: &'static str,
    last_line: Instant,
    /// Failures not shown yet. If the report comes soon, they never are.
    held: Vec<(Instant, String)>,
}

impl Default for Progress {
    fn default() -> Self {
        let is_terminal = std::io::stderr().is_terminal()
            && std::env::var_os("TERM").is_some_and(|name| name != "dumb");
        let bar = ProgressBar::with_draw_target(
            None,
            if is_terminal { ProgressDrawTarget::stderr() } else { ProgressDrawTarget::hidden() },
        );
        Self {
            bar,
            is_terminal,
            state: Mutex::new(State { unit: "", last_line: Instant::now(), held: Vec::new() }),
        }
    }
}

impl Progress {
    pub fn show(&self, event: Event<'_>) {
        match event {
            Event::Working(step) if self.is_terminal => {
                self.restyle("{spinner} {wide_msg}");
                self.bar.set_message(one_line(step));
            }
            Event::Working(text) | Event::Note(text) => self.line(text),
            Event::Stage { unit, done, total } => {
                let mut state = locked(&self.state);
                (state.unit, state.last_line) = (unit, Instant::now());
                self.bar.update(|state| {
                    state.set_pos(done);
                    total.into_iter().for_each(|total| state.set_len(total));
                });
                self.bar.reset_eta();
                self.bar.set_message("");
                self.restyle(&match total {
                    Some(_) => format!("{{bar:30.cyan/dim}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left {{wide_msg}}"),
                    None => format!("{{spinner}} {{human_pos}} {unit} in {{elapsed}} {{wide_msg}}"),
                });
            }
            Event::Finished => self.bar.finish_and_clear(),
            Event::Advanced(count) => {
                self.bar.inc(count);
                self.catch_up();
            }
            Event::Failed(result) => {
                let case =
                    result.case.as_ref().map(|case| format!(" on {case}")).unwrap_or_default();
                let news = one_line(&format!("{} {}{case}", result.verdict, result.solution));
                match self.is_terminal {
                    true => self.bar.set_message(news),
                    false => locked(&self.state).held.push((Instant::now(), news)),
                }
            }
        }
    }

    fn restyle(&self, template: &str) {
        if self.is_terminal
            && let Ok(style) = ProgressStyle::with_template(template)
        {
            self.bar.set_style(style);
            self.bar.enable_steady_tick(QUICK);
        }
    }

    fn catch_up(&self) {
        if self.is_terminal {
            return;
        }
        let mut state = locked(&self.state);
        state
            .held
            .extract_if(.., |(since, _)| since.elapsed() > QUICK * 4)
            .for_each(|(_, news)| self.line(&news));
        if state.last_line.elapsed() > LINE_INTERVAL {
            state.last_line = Instant::now();
            let (done, unit) = (words::grouped(self.bar.position()), state.unit);
            self.line(&match self.bar.length() {
                Some(total) => format!(
                    "{done}/{} {unit}, {:#} left",
                    words::grouped(total),
                    indicatif::HumanDuration(self.bar.eta())
                ),
                None => format!("{done} {unit}"),
            });
        }
    }

    fn line(&self, text: &str) {
        let mut page = Page::new(Screen::of_stderr());
        page.flow(0, PLAIN, text).end();
        // Progress is not worth failing for.
        self.bar.suspend(|| _ = std::io::stderr().write_all(page.into_text().as_bytes()));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
