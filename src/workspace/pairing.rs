//! Pairs inputs with answers, by their names alone.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    listing::{Entry, some_names},
    roles::{self, Reading, Role},
};

pub struct Pair {
    pub name: String,
    pub input: Entry,
    pub answer: Option<Entry>,
    /// The input ends in `.in`, and so can be nothing else.
    pub has_input_ending: bool,
}

#[derive(Default)]
pub struct Pairing {
    pub pairs: Vec<Pair>,
    pub lone_answers: Vec<Entry>,
    /// Inputs such as `1.IN` beside `1.in`.
    pub namesakes: Vec<Entry>,
}

impl Pairing {
    pub fn of(files: Vec<Entry>) -> Self {
        let mut files: Vec<(Reading, Entry)> =
            files.into_iter().filter_map(|file| Some((roles::read(&file.name)?, file))).collect();
        // The best file comes first, and takes its place before any other.
        files.sort_unstable_by(|(first, one), (second, other)| {
            (first.rank, one.path.as_os_str()).cmp(&(second.rank, other.path.as_os_str()))
        });
        let (inputs, answers): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|(reading, _)| reading.role == Role::Input);
        let (readings, inputs): (Vec<Reading>, Vec<Entry>) = inputs.into_iter().unzip();
        let (mut by_name, mut by_shape) = (FxHashMap::default(), FxHashMap::default());
        for (at, reading) in readings.iter().enumerate() {
            by_name.entry(&*reading.name).or_insert(at);
            by_shape.entry(&*reading.shape).or_insert(at);
        }

        let mut pairing = Self::default();
        let mut chosen: Vec<Option<Entry>> = vec![None; inputs.len()];
        for (reading, answer) in answers {
            let matches = [by_name.get(&*reading.name), by_shape.get(&*reading.shape)];
            match matches.into_iter().flatten().min_by_key(|&&at| !readings[at].is_sure) {
                Some(&at) => _ = chosen[at].get_or_insert(answer),
                None if reading.is_sure => pairing.lone_answers.push(answer),
                None => {}
            }
        }

        // `3.txt` is an input that lacks its answer, if `2.txt` has one.
        let series = |input: &Entry| input.name.replace(|letter: char| letter.is_ascii_digit(), "");
        let answered_series: FxHashSet<String> = (0..inputs.len())
            .filter(|&at| !readings[at].is_sure && chosen[at].is_some())
            .map(|at| series(&inputs[at]))
            .collect();
        for (at, (input, answer)) in inputs.into_iter().zip(chosen).enumerate() {
            let reading = &readings[at];
            if !reading.is_sure && !answered_series.contains(&series(&input)) {
                continue;
            }
            if by_name[&*reading.name] == at {
                let (name, has_input_ending) = (reading.name.clone(), reading.has_input_ending());
                pairing.pairs.push(Pair { name, input, answer, has_input_ending });
            } else {
                pairing.namesakes.push(input);
            }
        }
        pairing
    }

    /// Keeps what belongs to the cases of some names. The file's own path is given too.
    pub fn retain(&mut self, mut is_wanted: impl FnMut(&str, &Path) -> bool) {
        self.pairs.retain(|pair| is_wanted(&pair.name, &pair.input.path));
        for files in [&mut self.lone_answers, &mut self.namesakes] {
            files.retain(|file| {
                roles::read(&file.name).is_some_and(|read| is_wanted(&read.name, &file.path))
            });
        }
    }

    /// Names the files that look like parts of cases, but are in none.
    pub fn notes(&self) -> Vec<String> {
        [
            ("an answer with no input", &self.lone_answers),
            ("another input has its name", &self.namesakes),
        ]
        .into_iter()
        .filter_map(|(reason, files)| left_out(reason, files.iter().map(|file| &file.name)))
        .collect()
    }
}

pub fn left_out(reason: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    let names = some_names(names);
    (!names.is_empty()).then(|| format!("Left out ({reason}): {names}"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::words::natural;

    fn pairing<'a>(names: impl IntoIterator<Item = &'a str>) -> Pairing {
        Pairing::of(
            names.into_iter().map(|name| Entry { name: name.into(), path: name.into() }).collect(),
        )
    }

    /// Each case as `name=answer`, then each file that is left out, after a `!`.
    fn paired(names: &str) -> String {
        let Pairing { mut pairs, lone_answers, namesakes } = pairing(names.split(' '));
        pairs.sort_by(|first, second| natural(&first.name, &second.name));
        let cases = pairs.into_iter().map(|pair| {
            format!("{}={}", pair.name, pair.answer.map(|file| file.name).unwrap_or_default())
        });
        let others = lone_answers.iter().chain(&namesakes).map(|file| format!("!{}", file.name));
        cases.chain(others).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn every_known_way_of_naming_pairs_up() {
        for (files, cases) in [
            ("10.in 10.ans 2.in 2.out big/1.in", "2=2.out 10=10.ans big/1="),
            ("2.In 2.Ans 3.IN.txt 3.OUT.TXT SUM4.IN sum4.out", "2=2.Ans 3=3.OUT.TXT SUM4=sum4.out"),
            ("a.in a.out A.in A.out", "A=A.out a=a.out"),
            ("input1.txt output1.txt 1.in 1.out", "1=1.out input1=output1.txt"),
            ("a_input0.txt a_output0.txt", "a_input0=a_output0.txt"),
            ("in1 ans1 in2.txt ans2.txt", "in1=ans1 in2=ans2.txt"),
            ("1_in.txt 1_out.txt", "1_in=1_out.txt"),
            ("input.in output.out", "input=output.out"),
            ("input_big.txt output_big.txt", "input_big=output_big.txt"),
            ("sum.in.1a sum.out.1a sum.in2 sum.ou2", "sum.in.1a=sum.out.1a sum.in2=sum.ou2"),
            ("01 01.a 02", "01=01.a 02="),
            ("I.1 O.1 1.in 1.ok 2.dat 2.sol", "1=1.ok 2=2.sol I.1=O.1"),
            ("1.txt 1.ans 2.txt notes.txt", "1=1.ans 2="),
            ("in/1.txt out/1.txt in/2.in out/2.out", "in/1=out/1.txt in/2=out/2.out"),
            ("input/input00.txt output/output00.txt", "input/input00=output/output00.txt"),
            ("1/input.txt 1/output.txt 2/in 2/out", "1/input=1/output.txt 2/in=2/out"),
            (
                "input/1.in input/1.ans output/1.in output/1.ans",
                "input/1=input/1.ans output/1=output/1.ans",
            ),
            ("样例输入1.in 样例输入1.out", "样例输入1=样例输入1.out"),
            ("样例输入1.txt 样例输出1.txt 1.输入 1.答案", "1=1.答案 样例输入1=样例输出1.txt"),
            ("input1.txt input1.ans", "input1=input1.ans"),
        ] {
            assert_eq!(paired(files), cases);
        }
    }

    #[test]
    fn a_real_answer_beats_what_a_solution_left() {
        for (files, cases) in [
            ("1.in 1.out 1.ANS", "1=1.ANS"),
            ("in.txt out.txt ans.txt", "in=ans.txt"),
            ("input.txt output.txt expected_output.txt", "input=expected_output.txt"),
            ("01 01.out 01.a", "01=01.a"),
            ("in/1.in in/1.out ans/1.ans", "in/1=ans/1.ans"),
            ("in/1.txt out/1.txt expected/1.txt", "in/1=expected/1.txt"),
        ] {
            assert_eq!(paired(files), cases);
        }
    }

    #[test]
    fn only_what_looks_like_a_case_is_named() {
        assert_eq!(paired("1.in 1.IN 1.ans 2.ans ans3.txt"), "1=1.ans !2.ans !ans3.txt !1.IN");
        let others =
            "input.cpp main.py libm.a notes_in_english.txt README 1.in.bak sum Makefile v1.2";
        assert_eq!(paired(others), "");
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn any_names_can_be_paired(names in prop::collection::vec("(in|OUT|a|I|txt|输入|八|İ|[ ./_1-]){0,6}", 0..6)) {
            let pairs = pairing(names.iter().map(String::as_str)).pairs;
            prop_assert!(pairs.iter().all(|pair| pair.input.name.starts_with(&pair.name)));
        }

        /// The first release knew only these endings, and its cases keep their names and answers.
        #[test]
        fn a_name_with_the_usual_endings_is_always_its_own_case(
            names in prop::collection::btree_set("((in|out|A)/)?(in|out|ans|a|A|1|八|[._-]1){1,3}", 1..8),
            ending in "\\.(ans|out|OUT|ans\\.txt)",
        ) {
            let files: Vec<_> =
                names.iter().flat_map(|name| [format!("{name}.in"), format!("{name}{ending}")]).collect();
            let pairs = pairing(files.iter().map(String::as_str)).pairs;
            prop_assert_eq!(pairs.len(), names.len());
            for pair in pairs {
                prop_assert_eq!(pair.input.name, format!("{}.in", pair.name));
                prop_assert_eq!(pair.answer.unwrap().name, format!("{}{ending}", pair.name));
            }
        }
    }
}
