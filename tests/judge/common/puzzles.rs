//! Solutions with planted mistakes, and a puzzle small enough to prove one process at a time.

use super::Folder;

pub fn eight(defines: &[&str]) -> String {
    planted(defines, include_str!("../../solutions/eight.c"))
}

pub fn magic(defines: &[&str]) -> String {
    planted(defines, include_str!("../../solutions/magic.c"))
}

fn planted(defines: &[&str], source: &str) -> String {
    defines.iter().map(|define| format!("#define {define}\n")).collect::<String>() + source
}

/// Problem `flip`: sort five pancakes, one stack in each case. `flip.c` runs `extra` first.
pub fn with_pancakes(extra: &str) -> Folder {
    let folder = Folder::new();
    let moves = "{2: '21345', 3: '32145', 4: '43215', 5: '54321'}";
    folder.write(
        "problems/flip/problem.yaml",
        format!("checker:\n  replay: {{goal: '12345', permute: {moves}}}\n"),
    );
    folder.write(
        "flip.c",
        format!(
            r#"#include <stdio.h>
#include <string.h>
#include <unistd.h>
char s[6];
void flip(int n) {{
    if (n > 1) putchar('0' + n);
    for (int i = 0; i < --n; i++) {{ char kept = s[i]; s[i] = s[n]; s[n] = kept; }}
}}
int main() {{
    scanf("%5s", s);
    {extra}
    for (int n = 5; n > 1; n--) {{ flip(strchr(s, '0' + n) - s + 1); flip(n); }}
    puts("");
}}
"#
        ),
    );
    folder
}
