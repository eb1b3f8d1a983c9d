use super::{MOST_BYTES, guess, guess_generated};
use crate::{format::Format, random::Random};

fn slices(examples: &[impl AsRef<[u8]>]) -> Vec<&[u8]> {
    examples.iter().map(AsRef::as_ref).collect()
}

/// Examples stand between `|`, and `/` ends a line.
fn guess_from(examples: &str) -> Result<String, String> {
    guess(&slices(&Vec::from_iter(examples.replace('/', "\n").split('|').map(String::from))))
}

fn outputs(format: &str, count: u64) -> Vec<Vec<u8>> {
    let format = Format::parse(format).unwrap();
    (0..count).map(|seed| format.generate(None, seed).unwrap()).collect()
}

#[test]
fn common_inputs_are_guessed_as_a_person_would_write_them() {
    let expected = [
        ("5/1 -2 3 0 3|3/-7 9 9|2/0 4", "n=1..10; a[n]=-7..9"),
        ("4/2 3 4 1|3/1 3 2|2/1 2", "n=1..10; a[n]=1..n distinct"),
        ("2/3/1 5 5/4/7 2 9 2|1/2/3 3", "t=1..10; t*(n=1..10; a[n]=1..9)"),
        (
            "3/3/1 2 3/3 1 2/2/10 20/5 5/4/7 7 1 9/2 8 8 3",
            "t=1..10; t*(n=1..10; a[n]=1..20; b[n]=1..8)",
        ),
        ("2/3/1 2 3/3 1 2/4/7 7 1 9/2 8 8 3", "t=1..10; t*(n=1..10; a[n]=1..9; b[n]=1..8)"),
        (
            "3/2 1/1 2/3 4/5 5/5 5 6 6 5/1 2 5 4 3/4 0/2 2 4 3/2 4 2 3",
            "t=1..10; t*(n=1..10 x=0..n; a[n]=1..6; b[n]=1..5)",
        ),
        ("4/3/011/5/10110/2/11/4/1000", "t=1..10; t*(n=1..10; s=[01]{n})"),
        ("3/3/011/101/5/10110/00111/2/11/10", "t=1..10; t*(n=1..10; s=[01]{n}; w=[01]{n})"),
        (
            "5 3/8 1 8 6 9/3 4/1 5/2 2|3 2/7 7 2/1 3/1 3",
            "n=1..10 m=1..n; a[n]=1..9; m*(x=1..min(n,3) y=max(x,2)..n)",
        ),
        ("4/1 2 7/3 2 7/2 4 9|3/3 1 5/1 2 1", "n=1..10; tree(n) x=1..9"),
        ("5/1 1 2 2|4/1 2 3", "n=1..10; p[n-1]=1..i"),
        (
            "4 4/1 2/3 2/3 4/4 1|5 6/1 2/1 3/4 1/5 1/2 3/5 4",
            "n=1..10 m=n..10; graph(n,m) connected simple",
        ),
        ("2 3/.#./##.|3 2/../#./.#", "n=1..10 m=1..10; n*(s=[#.]{m})"),
        ("4/7/3 8/8 1 0/2 7 4 4", "n=1..10; n*(a[i]=0..8)"),
        ("4/0110|6/101001|3/111", "n=1..10; s=[01]{n}"),
        ("4/add 5/pop/add 7/add 5|2/add 6/pop", r#"n=1..10; n*("add" x=5..7 or "pop")"#),
        ("3/1 2 2/2/5 5/4/9 1 1 3/0", r#"(1..10)*(n=1..10; a[n]=1..9); "0""#),
        ("1 2/3 4/5 5|7 8", "(1..10)*(x=1..7 y=max(x,2)..8)"),
        ("2/0.25 1.50|3/2.00 0.10 3.75", "n=1..10; x[n]=0.00..10.00"),
        ("6/25 25 50 100 25 50|7/50 100 25 25 100 50 25", "n=1..10; a[n]=25|50|100"),
        ("2 3 4 1 5 x 7 6 8|1 2 3 4 5 6 7 x 8", "s[9]=[1-8x] distinct"),
        ("e4 a1|h8 c3", "s=[eh][48] w=[ac][13]"),
        ("23:59|07:15|12:00", r#"s="07:15"|"12:00"|"23:59""#),
        ("3/a b/ab/b a b|2/a a a/b a", "n=1..10; n*(s=[ ab]{1,10})"),
        ("2/.#/#.//.#/##|1/../..", r#"t=1..10; t*(s=[#.]{2}; w=[#.]{2}; "")"#),
        ("123456789012345678901234567890|7", "s=[1-9][0-9]{0,99}"),
    ];
    let mut guesses =
        Vec::from_iter(expected.map(|(examples, right)| (guess_from(examples).unwrap(), right)));
    guesses.retain(|(guess, right)| guess != right);
    assert_eq!(guesses, []);
}

#[test]
fn a_refusal_says_why() {
    let cause = |examples| guess_from(examples).unwrap_err();
    assert!(cause(" /|").contains("no example"));
    assert!(cause("1 2/\0").contains("not plain text"));
    assert!(cause("2 3/S.#/..G|2 2/.G/S#").contains("the same number of `G`"));
    assert!(cause("2/1/1 1|3/1/1 1/1 1 1/7 7|9").contains("no pattern"));
    assert!(guess(&[b"\xff"]).unwrap_err().contains("UTF-8"));
    assert!(guess(&[&vec![b'1'; MOST_BYTES + 1]]).unwrap_err().contains("more than 8 MiB"));
}

#[test]
fn a_guess_for_shrinking_goes_below_the_generators_habits() {
    let least = |generator: &str, input: &str| {
        let text = guess_generated(&slices(&outputs(generator, 60))).unwrap();
        Format::parse(&text).unwrap().validate(input.as_bytes()).is_ok()
    };
    assert!(least("n=50..50; a[n]=-1e9..1e9", "1\n0\n"));
    assert!(least("n=40..50; a[n]=0..9", "1\n9\n"));
    assert!(least("n=20..30 k=1..n; a[n]=1..1e9", "1 1\n1\n"));
    assert!(least("t=5..5; t*(n=1..5; a[n]=1..5)", "1\n2\n5 5\n"));
    assert!(least("s=[ab]{40}", "a\n"));
    assert!(!least("n=20..30 k=1..n; a[n]=1..1e9", "1 2\n1\n"));
    assert!(!least("n=2..5; a[n]=1..9", "1\n1\n"));
    assert!(!least("n=20..30; tree(n)", "3\n1 2\n2 1\n"));
    assert!(!least("n=20..30; n*(l=1..1e9 r=l..1e9)", "1\n2 1\n"));
}

fn random_format(random: &mut Random) -> String {
    let parts = [
        "a#[n]=-9..9",
        "a#[m]=1..1e9 sorted",
        "a#[n]=1..n distinct",
        "a#[2*n]=0..1",
        "x#=1..n y#=x#..1e18",
        "s#=[a-z]{n}",
        "s#=[()]{1,9}",
        "x#=0.00..9.99",
        "tree(n)",
        "tree(n) w#=1..9",
        "graph(n,m)",
        "n*(s#=[.#]{m})",
        "n*(a#[m]=0..99)",
        "m*(l#=1..n r#=l#..n)",
        "m*(\"1\" x#=1..n or \"2\" l#=1..n r#=l#..n)",
        "m*(k#=1..4 a#[k#]=1..n)",
        "c#=yes|no",
    ];
    let part =
        |number| random.pick(&parts).replace("[.#]", "[.*]").replace('#', &format!("{number}"));
    let test = format!("n=1..7 m=1..7; {}", Vec::from_iter((0..2).map(part)).join("; "));
    match random.below(4) {
        0 => format!("t=1..4; t*({test})"),
        1 => format!("(1..4)*({test}); \"0 0\""),
        _ => test,
    }
}

#[test]
fn a_guess_accepts_the_inputs_of_random_formats() {
    for seed in 0..40 {
        let mut random = Random::new(seed);
        let format = random_format(&mut random);
        let examples = outputs(&format, random.pick(&[2, 3, 30]));
        let guess = random.pick(&[guess, guess_generated])(&slices(&examples));
        let guess =
            Format::parse(&guess.unwrap_or_else(|cause| panic!("{format}: {cause}"))).unwrap();
        for example in &examples {
            assert!(guess.validate(example).is_ok(), "{format} was guessed as {}", guess.text());
        }
    }
}

#[test]
fn any_text_gives_a_guess_that_accepts_it_or_a_reason() {
    let pieces = "0 1 1 2 2 3 -1 -0 007 1.5 -0.25 9223372036854775807 -9223372036854775808 \
                  18446744073709551615 a or min i x\"y \\ ] [^-] ; | é 一 # S.";
    let pieces: Vec<_> = pieces.split(' ').collect();
    let mut guesses = 0;
    for seed in 0..400 {
        let mut random = Random::new(seed);
        let pieces = [(); 4].map(|()| random.pick(&pieces));
        let (length, count) = (1 + random.below(8), 1 + random.below(4));
        let mut piece = |_| {
            format!("{}{}", random.pick(&pieces), random.pick(&[" ", "\n", "\n", "\t", "\n\n"]))
        };
        let examples =
            Vec::from_iter((0..count).map(|_| String::from_iter((0..length).map(&mut piece))));
        if let Ok(text) = guess(&slices(&examples)) {
            let format = Format::parse(&text).unwrap();
            assert!(examples.iter().all(|it| format.validate(it.as_bytes()).is_ok()), "{text}");
            assert!(format.validate(&format.sample(seed, 0)).is_ok(), "{text}");
            guesses += 1;
        }
    }
    assert!(guesses > 100, "{guesses}");
}

#[test]
fn a_large_example_is_guessed() {
    let format = Format::parse("n=1..1e5; a[n]=1..1e9; tree(n)").unwrap();
    let text = guess(&[&format.generate(Some(100_000), 1).unwrap()]).unwrap();
    assert_eq!(text, "n=1..1e5; a[n]=1..1e9; tree(n)");
}
