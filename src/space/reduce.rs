//! Delta debugging: drops ever smaller stretches of a list while it still fails.

use anyhow::Result;

/// The caller's `fails` keeps what it needs of the last list that failed, and ends the search
/// early by returning an error.
pub fn reduce<T: Clone>(
    mut items: Vec<T>,
    mut fails: impl FnMut(&[T]) -> Result<bool>,
) -> Result<()> {
    let mut stretch = items.len();
    while items.len() > 1 && stretch > 1 {
        stretch = stretch.min(items.len()).div_ceil(2);
        let mut start = 0;
        while start < items.len() {
            let rest = [&items[..start], &items[items.len().min(start + stretch)..]].concat();
            if !rest.is_empty() && fails(&rest)? {
                items = rest;
            } else {
                start += stretch;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn only_the_culprits_remain(culprits in proptest::collection::btree_set(0..300usize, 1..4)) {
            let (mut smallest, mut runs) = (Vec::new(), 0);
            super::reduce((0..300).collect(), |items| {
                runs += 1;
                let fails = culprits.iter().all(|culprit| items.contains(culprit));
                if fails {
                    smallest = items.to_vec();
                }
                Ok(fails)
            })
            .unwrap();
            prop_assert!(runs <= 25 * culprits.len());
            prop_assert_eq!(smallest, Vec::from_iter(culprits));
        }
    }
}
