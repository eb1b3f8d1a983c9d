//! Decides which side of a conversation is idling. A side that waits while the other works,
//! sleeps or waits for a core is not, and nor is either while the harness itself is held up.

use std::time::{Duration, Instant};

use crate::exec::Activity;

pub const SOLUTION: usize = 0;
pub const INTERACTOR: usize = 1;
const TICK: Duration = Duration::from_millis(20);
/// An interactor that pauses at each query would let a solution ask for ever on very little CPU
/// time. Its pauses may add up to this, or to five times what the solution may idle.
const LEAST_PAUSES: Duration = Duration::from_secs(10);
/// Very short pauses slip between the ticks, so the time spent talking has a bound too: this many
/// times the bound on pauses. It is wide because a busy machine stretches it.
const TALK_PER_PAUSES: u32 = 4;

/// Why a solution made no headway.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stall {
    Idle,
    /// It and the interactor were each waiting for the other.
    Deadlock,
    /// It kept asking an interactor that pauses at each query.
    Endless,
}

pub struct IdleClocks {
    /// How much longer each side may idle.
    left: [Duration; 2],
    /// The same for silence that cannot be put down to either side.
    left_for_both: Duration,
    left_for_pauses: Duration,
    left_for_talk: Duration,
    /// Since the last tick.
    has_talked: bool,
    next_tick: Instant,
    /// How much the solution had said at the last tick.
    said: u64,
    /// As it looked at the last tick that counted against the solution.
    pub stall: Stall,
}

impl IdleClocks {
    pub fn new(bounds: [Duration; 2]) -> Self {
        let left_for_pauses = bounds[SOLUTION].saturating_mul(5).max(LEAST_PAUSES);
        Self {
            left: bounds,
            left_for_both: bounds[SOLUTION].saturating_add(bounds[INTERACTOR]),
            left_for_pauses,
            left_for_talk: left_for_pauses.saturating_mul(TALK_PER_PAUSES),
            next_tick: Instant::now(),
            has_talked: false,
            said: 0,
            stall: Stall::Idle,
        }
    }

    /// Ticks keep their own beat, so that they also fall in the short pauses of a busy exchange.
    pub fn until_tick(&mut self) -> Duration {
        let now = Instant::now();
        if self.next_tick <= now {
            self.next_tick = now + TICK;
            if std::mem::take(&mut self.has_talked) {
                self.left_for_talk = self.left_for_talk.saturating_sub(TICK);
            }
        }
        self.next_tick - now
    }

    /// Notes that something was said. Gives the solution if the talk has gone on for too long.
    pub fn talk(&mut self) -> Option<usize> {
        self.has_talked = true;
        if !self.left_for_talk.is_zero() {
            return None;
        }
        self.stall = Stall::Endless;
        Some(SOLUTION)
    }

    /// Counts a tick at which nothing was being said. The solution has `said` so many bytes in
    /// all. Gives the side whose time has run out.
    pub fn tick(
        &mut self,
        running: &[usize],
        said: u64,
        activity: impl Fn(usize) -> Option<Activity>,
    ) -> Option<usize> {
        let has_asked = std::mem::replace(&mut self.said, said) != said;
        let seen = [SOLUTION, INTERACTOR]
            .map(|side| if running.contains(&side) { activity(side) } else { None });
        if seen.contains(&Some(Activity::Running)) {
            return None;
        }
        let wait =
            if seen[SOLUTION] == Some(Activity::Asleep) { Stall::Idle } else { Stall::Deadlock };
        let (stall, left) = match (running, seen[INTERACTOR]) {
            ([SOLUTION], _) => (Some(Stall::Idle), &mut self.left[SOLUTION]),
            ([INTERACTOR], _) => (None, &mut self.left[INTERACTOR]),
            (_, Some(Activity::Asleep) | None) if has_asked => {
                (Some(Stall::Endless), &mut self.left_for_pauses)
            }
            (_, Some(Activity::Asleep)) => (None, &mut self.left[INTERACTOR]),
            (_, Some(_)) => (Some(wait), &mut self.left[SOLUTION]),
            (_, None) => (Some(wait), &mut self.left_for_both),
        };
        self.stall = stall.unwrap_or(self.stall);
        *left = left.saturating_sub(TICK);
        left.is_zero().then_some(if stall.is_some() { SOLUTION } else { INTERACTOR })
    }
}

#[cfg(test)]
mod tests {
    use super::{Activity::*, Stall::*, *};

    /// After how many ticks a side is stopped, and why if it is the solution. That may idle
    /// for 2 ticks and says `pace` bytes in each. The interactor may idle for 5.
    fn stopped(
        running: &[usize],
        seen: [Option<Activity>; 2],
        pace: u64,
    ) -> Option<(u64, Option<Stall>)> {
        let mut clocks = IdleClocks::new([2 * TICK, 5 * TICK]);
        let (side, ticks) = (1..1000).find_map(|ticks| {
            Some((clocks.tick(running, ticks * pace, |side| seen[side])?, ticks))
        })?;
        Some((ticks, (side == SOLUTION).then_some(clocks.stall)))
    }

    #[test]
    fn talk_with_no_quiet_tick_ends_too() {
        let mut clocks = IdleClocks::new([TICK; 2]);
        let ticks = (0..9999).find(|_| {
            clocks.next_tick = Instant::now();
            clocks.until_tick();
            clocks.talk() == Some(SOLUTION)
        });
        assert_eq!(ticks, Some(2000));
        assert_eq!(clocks.stall, Endless);
    }

    #[test]
    fn only_the_side_that_holds_the_other_up_is_idle() {
        let both = [INTERACTOR, SOLUTION];
        assert_eq!(stopped(&both, [Some(Waiting), Some(Running)], 0), None);
        assert_eq!(stopped(&both, [Some(Running), Some(Waiting)], 0), None);
        assert_eq!(stopped(&both, [Some(Waiting), Some(Asleep)], 0), Some((5, None)));
        assert_eq!(stopped(&both, [Some(Waiting), Some(Asleep)], 1), Some((500, Some(Endless))));
        assert_eq!(stopped(&both, [Some(Waiting), Some(Waiting)], 0), Some((2, Some(Deadlock))));
        assert_eq!(stopped(&both, [Some(Asleep), Some(Waiting)], 1), Some((2, Some(Idle))));
        assert_eq!(stopped(&both, [None, None], 0), Some((7, Some(Deadlock))));
        assert_eq!(stopped(&[SOLUTION], [Some(Waiting), None], 0), Some((2, Some(Idle))));
        assert_eq!(stopped(&[INTERACTOR], [None, Some(Waiting)], 0), Some((5, None)));
    }
}
