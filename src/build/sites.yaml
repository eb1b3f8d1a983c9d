# How real judges build and judge. A `sites.yaml` at the root of a workspace adds entries, or
# replaces them whole. Each site has two C++ compilers: what either takes counts as taken.

hdu:
  ids: '(?i)^(hdu|hdoj)(\d|[-_ ])'
  languages: [c, cpp, java, pascal]
  exact_spacing: true
  long_has_32_bits: true
  mends: &windows
    - in_code: '\b__int64\b'
      unless: '\btypedef\b[^;]*\b__int64\s*;|\busing\s+__int64\b'
      flags: [-D__int64=long long]
      note: defined __int64 as long long
    - only: [cpp]
      in_code: '\b__int64\s*\('
      unless: 'signed\s+__int64\b|\btypedef\b[^;]*\b__int64\s*;|\busing\s+__int64\b'
      flags: [-U__int64, -D__int64=__decltype(0LL)]
      note: read __int64(x) as a cast, as only Visual C++ does
    - in_code: '\b_int64\b'
      unless: '\btypedef\b[^;]*\b_int64\s*;|\busing\s+_int64\b'
      flags: [-D_int64=long long]
      note: defined _int64 as long long, as only Visual C++ does
    - in_text: '%[-+ #0-9.*]*I64[diouxX"]'
      flags: [-include, "{support}/judge_windows.h", -DJUDGE_I64]
      note: read %I64d as %lld in formats
    - in_code: '\bvoid\s+main\s*\('
      flags: [-include, "{support}/judge_windows.h", -DJUDGE_VOID_MAIN]
      note: let void main end with exit status 0, as only Visual C++ does
    - when: '\W_?itoa\W (was not declared|that depend)|(reference to|identifier) \W_?itoa\W'
      after_failure: true
      flags: [-include, "{support}/judge_windows.h", -DJUDGE_ITOA]
      note: supplied itoa
    - when: '\W_?strrev\W (was not declared|that depend)|(reference to|identifier) \W_?strrev\W'
      after_failure: true
      flags: [-include, "{support}/judge_windows.h", -DJUDGE_STRREV]
      note: supplied strrev
    - in_code: '\bscanf_s\s*\('
      unless: '\bint\s+scanf_s\b'
      flags: [-include, "{support}/judge_windows.h", -DJUDGE_SCANF_S]
      note: supplied scanf_s, which only Visual C++ has
    - in_code: '\bgets_s\s*\('
      unless: '\*\s*gets_s\b'
      flags: [-include, "{support}/judge_windows.h", -DJUDGE_GETS_S]
      note: supplied gets_s, which only Visual C++ has
    - when: '\b(index|random)\b.* redeclared as different kind'
      after_failure: true
      flags: [-include, "{support}/judge_windows.h", -DJUDGE_HIDE_INDEX]
      note: freed the names index and random, which Windows does not use
    # GCC 8 and later assume that the end of such a function is never reached. These flags turn
    # the assumption off.
    - only: [cpp]
      when: 'non-void.*\[-Wreturn-type\]'
      flags: [-fsanitize=unreachable, -fsanitize-undefined-trap-on-error]
      checking_flags: [-fno-sanitize=return]
      note: let a function end without a return, as old compilers do
    # The C++ headers of old compilers bring these in.
    - only: [cpp]
      in_text: &cpp_header '#\s*include\s*<(\w*stream|iomanip|string|algorithm|vector|list|deque|queue|stack|map|set|bitset)>'
      when: '\W(s?printf|s?scanf|f?puts|f?gets|getc|getchar|putchar|freopen|fflush|EOF|stdin|stdout)\W (was not declared|that depend)'
      after_failure: true
      flags: [-include, stdio.h]
      note: "added #include <stdio.h>"
    - only: [cpp]
      in_text: *cpp_header
      when: '\W(mem(set|cpy|cmp|move)|str(len|n?cpy|n?cmp|n?cat|r?chr|str|tok))\W (was not declared|that depend)'
      after_failure: true
      flags: [-include, string.h]
      note: "added #include <string.h>"
    - only: [cpp]
      in_text: *cpp_header
      when: '\W(l?abs|ato[ifl]|[mc]alloc|realloc|free|qsort|bsearch|exit|system|s?rand)\W (was not declared|that depend)'
      after_failure: true
      flags: [-include, stdlib.h]
      note: "added #include <stdlib.h>"
    - only: [cpp]
      in_text: *cpp_header
      when: '\WU?(INT|LONG|LLONG|SHRT|CHAR)_(MAX|MIN)\W was not declared'
      after_failure: true
      flags: [-include, limits.h]
      note: "added #include <limits.h>"
    - only: [cpp]
      in_text: *cpp_header
      when: '\W(sort|stable_sort|reverse|unique|find|count|(lower|upper)_bound|(min|max)_element|(next|prev)_permutation)\W (was not declared|is not a member|that depend)'
      after_failure: true
      flags: [-include, algorithm]
      note: "added #include <algorithm>"
    - only: [java]
      when: release version 7 not supported
      after_failure: true
      flags: [--release=8]
      note: checked it as Java 8, the oldest that this compiler knows

poj:
  ids: '(?i)^(poj|pku)(\d|[-_ ])'
  languages: [c, cpp, java, pascal]
  ignores_exit_status: true
  long_has_32_bits: true
  standards:
    cpp:
      name: gnu++98
      reason: &no_cpp11 its compilers, GCC 4.4 and Visual C++ 2008, have no C++11
    # No current compiler knows Java 6. The refusals below cover what Java 7 added.
    java: {name: java7, flags: [--release=7], reason: it has Java 6}
  mends: *windows
  cautions:
    - in_text: '\b[fs]?printf\s*\([^;"]*"[^"]*%[-+ #0-9.*]*lf'
      note: "%lf in printf is reported to print wrong numbers under poj's G++; %f is safe"
    - only: [cpp]
      when: 'error: .*should be \W> >\W'
      note: only poj's Visual C++ takes `>>` at the end of a template; `> >` is safe
  refusals:
    - only: [cpp]
      when: 'warning: .*(only available with|is a C\+\+\d\d extension)'
      note: *no_cpp11
    - in_text: '(?m)^\s*#\s*include\s*[<"]bits/(std|ext)c\+\+\.h'
      note: it has no bits/stdc++.h
    - in_text: '(?m)^\s*#\s*include\s*<(any|charconv|filesystem|optional|ranges|span|string_view|variant|bit|numbers)>'
      note: *no_cpp11
    - in_text: '(?m)^\s*#\s*include\s*<sys/(mman|resource)\.h>'
      note: it runs on Windows, which lacks this header
    - in_code: '\b__u?int128(_t)?\b'
      note: its compilers make 32-bit programs, which have no __int128
    - only: [java]
      in_code: '<\s*>|\btry\s*\(|\bcatch\s*\([^)]*\||\bcase\s*"|\b\d\w*_\w|\b0[bB][01]|[^-]->|::'
      note: it has Java 6
    - only: [java]
      in_code: '\b(Integer|Long|Character|Short|Byte|Boolean)\s*\.\s*compare\s*\(|\bSystem\s*\.\s*lineSeparator\b|\bjava\.nio\.file\b|\bObjects\s*\.\s*(equals|hash)\b'
      note: it has Java 6, whose library lacks this
