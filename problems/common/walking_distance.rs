//! Ken'ichiro Takahashi's walking distance: a lower bound on the moves a sliding puzzle needs.
//!
//! Forget the columns, and keep only how many tiles in each row belong in each row: a *pattern*.
//! A vertical move carries one tile into the blank's row, and a search from the goal finds the
//! fewest such moves for every pattern. The same table serves the columns. The sum of the two is
//! never below the Manhattan distance, because tiles now get in each other's way.
//!
//! Constraints: `SIDE` is 3 or 4, and the blank belongs in the last cell.
//! Cost: 105 or 24,964 patterns to build; one look-up for a move.

/// Three bits for each pair of a line (a row or a column) and a home line: the tiles there.
type Counts = u64;

pub type Pattern = u16;

struct Entry<const SIDE: usize> {
    distance: u8,
    /// By the blank's direction (back, forward), then by the home line of the tile that slides.
    after: [[Pattern; SIDE]; 2],
}

pub struct WalkingDistance<const SIDE: usize> {
    entries: Vec<Entry<SIDE>>,
    numbering: Numbering,
}

impl<const SIDE: usize> WalkingDistance<SIDE> {
    const PATTERN_COUNT: usize = if SIDE == 3 { 105 } else { 24_964 };

    pub fn build() -> Self {
        let goal_tiles = (0..SIDE * SIDE - 1).map(|tile| Self::unit(tile / SIDE, tile / SIDE));
        let mut numbering = Numbering::with_capacity(Self::PATTERN_COUNT);
        numbering.insert(goal_tiles.sum());
        // Patterns are numbered as they are found, so the queue is in the order of the table.
        let mut queue = Vec::with_capacity(Self::PATTERN_COUNT);
        queue.push((SIDE - 1, 0));
        let mut entries = Vec::with_capacity(Self::PATTERN_COUNT);
        while let Some(&(blank_line, distance)) = queue.get(entries.len()) {
            let counts = numbering.keys[entries.len()];
            let mut after = [[0; SIDE]; 2];
            let neighbours = [blank_line.wrapping_sub(1), blank_line + 1];
            for (line, by_home) in neighbours.into_iter().zip(&mut after) {
                for (home, pattern) in by_home.iter_mut().enumerate() {
                    if line >= SIDE || counts & (7 * Self::unit(line, home)) == 0 {
                        continue;
                    }
                    let moved = counts - Self::unit(line, home) + Self::unit(blank_line, home);
                    *pattern = numbering.get(moved).unwrap_or_else(|| {
                        queue.push((line, distance + 1));
                        numbering.insert(moved)
                    });
                }
            }
            entries.push(Entry { distance, after });
        }
        Self { entries, numbering }
    }

    /// The pattern of a board, given the line and the home line of each tile.
    pub fn pattern(&self, tiles: impl Iterator<Item = (usize, usize)>) -> Pattern {
        let counts = tiles.map(|(line, home)| Self::unit(line, home)).sum();
        self.numbering.get(counts).expect("every board has a pattern")
    }

    #[inline]
    pub fn distance(&self, pattern: Pattern) -> usize {
        usize::from(self.entries[usize::from(pattern)].distance)
    }

    /// The pattern after the blank goes one line on, changing places with a tile from `home`.
    #[inline]
    pub fn after(&self, pattern: Pattern, forward: bool, home: usize) -> Pattern {
        self.entries[usize::from(pattern)].after[usize::from(forward)][home]
    }

    fn unit(line: usize, home: usize) -> Counts {
        1 << (3 * (line * SIDE + home))
    }
}

/// Numbers keys in order of arrival. It starts up faster than a `HashMap`.
struct Numbering {
    keys: Vec<Counts>,
    /// Open addressing, at most half full.
    slots: Vec<Pattern>,
}

impl Numbering {
    const VACANT: Pattern = Pattern::MAX;

    fn with_capacity(capacity: usize) -> Self {
        Self {
            keys: Vec::with_capacity(capacity),
            slots: vec![Self::VACANT; (2 * capacity).next_power_of_two()],
        }
    }

    fn get(&self, key: Counts) -> Option<Pattern> {
        Some(self.slots[self.slot(key)]).filter(|&number| number != Self::VACANT)
    }

    fn insert(&mut self, key: Counts) -> Pattern {
        let (slot, number) = (self.slot(key), self.keys.len() as Pattern);
        self.slots[slot] = number;
        self.keys.push(key);
        number
    }

    /// The slot that holds `key`, or the vacant one where it belongs.
    fn slot(&self, key: Counts) -> usize {
        let mut slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize;
        loop {
            slot &= self.slots.len() - 1;
            let number = self.slots[slot];
            if number == Self::VACANT || self.keys[usize::from(number)] == key {
                return slot;
            }
            slot += 1;
        }
    }
}
