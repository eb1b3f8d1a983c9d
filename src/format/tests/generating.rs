//! What is generated is valid, and has the sizes and shapes that were promised.

use super::{FORMATS, format, text};
use crate::format::Sizes;

#[test]
fn every_generated_input_is_valid() {
    for written in FORMATS {
        let format = format(written);
        let mut inputs: Vec<_> = (0..200).map(|index| format.sample(7, index * 5)).collect();
        let stand_ins = inputs.iter().filter(|input| **input == format.example).count();
        assert!(stand_ins < 40, "{written}: {stand_ins}");
        let varied =
            inputs.iter().zip(0..).filter_map(|(input, index)| format.vary(input, 7, index));
        inputs.extend(varied.collect::<Vec<_>>());
        inputs.extend((0..14).map(|index| format.largest(7, index)));
        inputs.push(format.generate(None, 7).unwrap());
        for input in inputs {
            if let Err(invalid) = format.validate(&input) {
                panic!("{written}\n{invalid}\n{}", text(&input));
            }
        }
    }
}

#[test]
fn both_ends_of_the_sizes_can_be_generated() {
    for written in FORMATS {
        let format = format(written);
        let sizes = format.sizes().unwrap();
        for size in [sizes.least, sizes.most] {
            let input = format.generate(Some(size), 1).unwrap_or_else(|e| panic!("{written}: {e}"));
            assert_eq!(format.validate(&input).unwrap().size, size, "{written}");
        }
        let largest = (0..9).map(|index| format.validate(&format.largest(1, index)).unwrap().size);
        assert_eq!(largest.max(), Some(sizes.most), "{written}");
    }
}

#[test]
fn a_size_that_the_format_lacks_is_refused() {
    let even = format("t=1..9; t*(k=1..3 n=2..100 n%2==0; a[n]=1..9)");
    assert_eq!(even.sizes(), Some(Sizes { name: "n".into(), least: 2, most: 100 }));
    assert!(even.generate(Some(102), 1).unwrap_err().contains("from 2 to 100"));
    assert!(even.generate(Some(7), 1).unwrap_err().contains("n=7"));
    assert_eq!(format("a=1..9 b=1..1e18").sizes().unwrap().name, "b");
    assert_eq!(format("n=2..99 m=0..500; m*(u=1..n v=1..n)").sizes().unwrap().name, "n");
    assert_eq!(format("op=add|del; a[5]=0..1; sum(a)==1").sizes(), None);
}

fn rows(input: &[u8]) -> Vec<Vec<i64>> {
    let row = |line: &str| line.split(' ').map(|word| word.parse().unwrap()).collect();
    text(input).lines().map(row).collect()
}

#[test]
fn samples_start_tiny_and_reach_the_corners() {
    let format = format("n=1..2e5; a[n]=-1e9..1e9");
    let arrays: Vec<_> = (0..2000).map(|index| rows(&format.sample(3, index)).remove(1)).collect();
    assert!(arrays[..10].iter().all(|a| a.len() <= 3 && a.iter().all(|value| value.abs() <= 30)));
    assert!(arrays.iter().filter(|a| a.len() <= 12).count() > 1500);
    let corners: [fn(&[i64]) -> bool; 7] = [
        |a| a.len() > 100,
        |a| (3..6).contains(&a.len()) && a.iter().all(|&value| value == 1_000_000_000),
        |a| a.contains(&-1_000_000_000) && a.contains(&1_000_000_000),
        |a| a.len() > 5 && a.iter().all(|&value| value < 0),
        |a| a.len() > 7 && a.is_sorted_by(|a, b| a < b),
        |a| a.len() > 7 && a.is_sorted_by(|a, b| a > b),
        |a| a.len() > 1 && a[0] == a[1] && (1000..900_000_000).contains(&a[0]),
    ];
    for (index, is_corner) in corners.into_iter().enumerate() {
        assert!(arrays.iter().filter(|a| is_corner(a)).count() >= 3, "corner {index}");
    }
}

#[test]
fn the_largest_inputs_fill_their_sums_in_varied_shapes() {
    let trees = format("t=1..100; t*(n=2..1000; tree(n)); sum(n)<=1000");
    let inputs: Vec<_> = (0..4).map(|index| rows(&trees.largest(1, index))).collect();
    let sum = |rows: &Vec<Vec<i64>>| {
        rows[1..].iter().filter(|row| row.len() == 1).map(|row| row[0]).sum()
    };
    assert_eq!(Vec::<i64>::from_iter(inputs.iter().map(sum)), [1000; 4]);
    assert!(inputs[1][2..].iter().all(|edge| edge[1] == edge[0] + 1));
    assert_eq!(inputs[2][0], [100]);
    assert!(inputs[3][2..].iter().all(|edge| edge[0] == 1));

    let grids = format("n=1..900 m=1..900 n*m<=900; n*(a[m]=0..9)");
    let sides = [0, 1, 3].map(|index| rows(&grids.largest(1, index)).remove(0));
    assert_eq!(sides, [[30, 30], [900, 1], [1, 900]]);
}

#[test]
fn short_words_use_every_letter_and_come_up_again() {
    let words = format("s=[A-Z]{1,1e5}; n=1..9; w[n]=[A-Z]{1,10}");
    let inputs: Vec<_> = (0..1000).map(|index| words.sample(1, index)).collect();
    let inputs: Vec<Vec<&str>> =
        inputs.iter().map(|input| text(input).split_whitespace().collect()).collect();
    assert!(
        ('A'..='Z').all(|letter| inputs.iter().any(|words| words[0].chars().all(|c| c == letter)))
    );
    let is_repeated = |words: &&Vec<&str>| words[0].len() > 3 && words[2..].contains(&words[0]);
    assert!(inputs.iter().filter(is_repeated).count() > 30);
}

/// Users keep seeds, so these bytes must never change.
#[test]
fn a_seed_gives_the_same_bytes_in_every_release() {
    let made = |written, size, seed| {
        text(&format(written).generate(size, seed).unwrap()).replace('\n', "/")
    };
    let all = "n=1..99 m=0..99; a[n]=-1e9..1e9; p[n]=1..n distinct; s=[a-z]{n}; tree(n); \
               graph(n,m) simple w=0.0..9.9";
    assert_eq!(
        made(all, Some(4), 1),
        "4 4/491563515 942005508 -111281566 -111470598/1 2 3 4/\
         ukpl/3 1/1 2/4 1/3 4 7.0/2 4 2.3/1 3 6.5/2 3 8.6/"
    );
    assert_eq!(
        made("t=1..9; t*(n=1..6; a[n]=1..99 sorted)", None, 2),
        "4/5/25 31 35 72 74/3/38 44 56/2/20 37/2/5 53/"
    );
}
