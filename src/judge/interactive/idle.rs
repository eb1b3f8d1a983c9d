//! Decides which side of a conversation is idling. A side that waits while the other works,
//! sleeps or waits for a core is not, and nor is either while the harness itself is held up.

use std::time::{Duration, Instant};

use crate::exec::Activity;

pub const SOLUTION: usize = 0;
pub const INTERACTOR: usize = 1;
const TICK: Duration = Duration::from_millis(20);

pub struct IdleClocks {
    /// How much longer each side may idle.
    left: [Duration; 2],
    /// The same for silence that cannot be put down to either side.
    left_for_both: Duration,
    next_tick: Instant,
    /// The solution was last seen waiting for an interactor that was waiting too.
    pub is_deadlock: bool,
}

impl IdleClocks {
    pub fn new(bounds: [Duration; 2]) -> Self {
        Self {
            left: bounds,
            left_for_both: bounds[SOLUTION].saturating_add(bounds[INTERACTOR]),
            next_tick: Instant::now(),
            is_deadlock: false,
        }
    }

    /// Ticks keep their own beat, so that they also fall in the short pauses of a busy exchange.
    pub fn until_tick(&mut self) -> Duration {
        let now = Instant::now();
        if self.next_tick <= now {
            self.next_tick = now + TICK;
        }
        self.next_tick - now
    }

    /// Counts a tick at which nothing was being said. Gives the side whose time has run out.
    pub fn tick(
        &mut self,
        running: &[usize],
        activity: impl Fn(usize) -> Option<Activity>,
    ) -> Option<usize> {
        let seen = [SOLUTION, INTERACTOR]
            .map(|side| if running.contains(&side) { activity(side) } else { None });
        if seen.contains(&Some(Activity::Running)) {
            return None;
        }
        let (side, left) = match (running, seen[INTERACTOR]) {
            (&[side], _) => (side, &mut self.left[side]),
            (_, Some(Activity::Asleep)) => (INTERACTOR, &mut self.left[INTERACTOR]),
            (_, Some(_)) => (SOLUTION, &mut self.left[SOLUTION]),
            (_, None) => (SOLUTION, &mut self.left_for_both),
        };
        if running.contains(&SOLUTION) {
            self.is_deadlock = running.len() == 2 && seen[SOLUTION] != Some(Activity::Asleep);
        }
        *left = left.saturating_sub(TICK);
        left.is_zero().then_some(side)
    }
}

#[cfg(test)]
mod tests {
    use super::{Activity::*, *};

    /// The side that is stopped, and after how many ticks, if the solution may idle for 2 and
    /// the interactor for 5.
    fn stopped(running: &[usize], seen: [Option<Activity>; 2]) -> Option<(usize, u32, bool)> {
        let mut clocks = IdleClocks::new([2 * TICK, 5 * TICK]);
        let (side, ticks) =
            (1..100).find_map(|ticks| Some((clocks.tick(running, |side| seen[side])?, ticks)))?;
        Some((side, ticks, side == SOLUTION && clocks.is_deadlock))
    }

    #[test]
    fn only_the_side_that_holds_the_other_up_is_idle() {
        let both = [INTERACTOR, SOLUTION];
        assert_eq!(stopped(&both, [Some(Waiting), Some(Running)]), None);
        assert_eq!(stopped(&both, [Some(Running), Some(Waiting)]), None);
        assert_eq!(stopped(&both, [Some(Waiting), Some(Asleep)]), Some((INTERACTOR, 5, false)));
        assert_eq!(stopped(&both, [Some(Waiting), Some(Waiting)]), Some((SOLUTION, 2, true)));
        assert_eq!(stopped(&both, [Some(Asleep), Some(Waiting)]), Some((SOLUTION, 2, false)));
        assert_eq!(stopped(&both, [None, None]), Some((SOLUTION, 7, true)));
        assert_eq!(stopped(&[SOLUTION], [Some(Waiting), None]), Some((SOLUTION, 2, false)));
        assert_eq!(stopped(&[INTERACTOR], [None, Some(Waiting)]), Some((INTERACTOR, 5, false)));
    }
}
