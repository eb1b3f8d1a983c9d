//! What is generated is valid, and has the sizes and shapes that were promised.

use super::{FORMATS, format, text};

#[test]
fn every_generated_input_is_valid() {
    for written in FORMATS {
        let format = format(written);
        let mut inputs: Vec<_> = (0..400).map(|index| format.sample(7, index * 3)).collect();
        let stand_ins = inputs.iter().filter(|input| **input == format.example).count();
        assert!(stand_ins < 60, "{written}: {stand_ins}");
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
