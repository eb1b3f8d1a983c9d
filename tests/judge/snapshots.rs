//! The text reports of saved records, pinned whole. `INSTA_UPDATE=always cargo test snapshots`
//! rewrites them.

use crate::common::*;

const SAVED: [(&str, &str); 5] = [
    ("run", include_str!("../saved/run.json")),
    ("failures", include_str!("../saved/failures.json")),
    ("stress", include_str!("../saved/stress.json")),
    ("verify", include_str!("../saved/verify.json")),
    ("bench", include_str!("../saved/bench.json")),
];

#[test]
fn the_reports_of_saved_records_are_as_pinned() {
    let folder = Folder::new();
    for (name, record) in SAVED {
        folder.write("saved.json", record);
        for (format, flag) in
            [("terminal", ""), ("markdown", "--markdown -"), ("junit", "--junit -")]
        {
            let report = folder.judge(&format!("report saved.json {flag}")).stdout;
            insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false}, {
                insta::assert_snapshot!(format!("{name}-{format}"), report);
            });
        }
    }
}
