# The table of languages. A `languages.yaml` at the root of a workspace overrides any key of
# any entry, or adds entries. docs/languages.md explains the keys.

c:
  extensions: [c]
  takes_many: true
  compiler: [gcc, clang, cc]
  build_env: &c_env [CPATH, C_INCLUDE_PATH, CPLUS_INCLUDE_PATH, LIBRARY_PATH]
  flags: [-O2]
  # Messages are read by patterns, so they must not be translated.
  compile_env: {LANGUAGE: C}
  compile: ["{compiler}", -x, c, -DONLINE_JUDGE, -pipe, -pthread,
            -Wuninitialized, -Wreturn-type, -Wformat, -Wmain, "{flags}",
            -iquote, ., -MD, -MF, "{deps}", "{source}", -o, "{program}", "{link}", -lm]
  link: &static [-static, -s, "-Wl,--gc-sections,-z,norelro",
                 "-Wl,--whole-archive,-lpthread,--no-whole-archive"]
  linkers: &linkers
    - {program: ld.gold, flags: [-fuse-ld=gold]}
    - {program: ld.lld, flags: [-fuse-ld=lld]}
  standard_flag: -std={standard}
  standards:
    - name: gnu17
    - name: gnu2x
    - name: gnu89
  retries:
    - &link_dynamically {when: "collect2|linker command|invalid linker", without_link: true}
  preprocess: [-E, -dI]
  sanitize: &sanitize [-Og, -g1, -fno-omit-frame-pointer, "-fsanitize=address,undefined",
                       -fno-sanitize-recover=all, -D_GLIBCXX_DEBUG, "-I{support}"]
  debug: [-g, -O0]
  # Real numbers are rounded as in any other build, not in the x87's wider registers.
  flags_for_32_bits: &narrow [-m32, -msse2, -mfpmath=sse]
  define_flag: -D{define}
  include_flags: [-I, "{folder}"]
  reads: includes
  unknown_reads: &c_unknown '\.incbin|#\s*(?:el)?if\b.*__has_include\s*\(\s*\w'
  cpu_clock: &c_clock '\b(?:clock|getrusage)\s*\(|\btimes\s*\(\s*&|\bCLOCK_\w+_CPUTIME_ID\b'
  error_line: &c_error '^\S.*(: (fatal )?error: |undefined reference to|multiple definition of|cannot find -l)|^Undefined symbols'
  warning_line: &c_warning '^\S.*: warning: .*\[-W((maybe-|sometimes-)?uninitialized|return-type|format=?|main|overflow|shift-count-overflow|aggressive-loop-optimizations)\]$'
  comments: &slashes '//.*|(?s:/\*.*?\*/)'
  opens: '\b(?:fre|f)?open\s*\('
  run: ["{program}"]
  parking: native

cpp:
  extensions: [cpp, cc, cxx, c++, C]
  takes_many: true
  compiler: [g++, clang++, c++]
  build_env: *c_env
  flags: [-O2]
  compile_env: {LANGUAGE: C}
  compile: ["{compiler}", -x, c++, -DONLINE_JUDGE, -pipe, -pthread,
            -Wuninitialized, -Wreturn-type, -Wformat, "{flags}",
            -iquote, ., -MD, -MF, "{deps}", "{source}", -o, "{program}", "{link}"]
  link: *static
  linkers: *linkers
  standard_flag: -std={standard}
  standards:
    - name: gnu++17
    - name: gnu++11
    - name: gnu++2b
    - name: gnu++98
  retries:
    - *link_dynamically
    # In debug mode, these trees check themselves whole at every step.
    - {in_text: 'pb_ds/|bits/extc\+\+', checking_flags: [-U_GLIBCXX_DEBUG, -D_GLIBCXX_ASSERTIONS]}
  precompile:
    header: bits/stdc++.h
    flags: [-c, -x, c++-header]
    use: [-I, "{folder}", -fpch-deps]
  preprocess: [-E, -dI, -fpch-preprocess]
  sanitize: *sanitize
  debug: [-g, -O0]
  flags_for_32_bits: *narrow
  define_flag: -D{define}
  include_flags: [-I, "{folder}"]
  reads: includes
  unknown_reads: *c_unknown
  cpu_clock: *c_clock
  error_line: *c_error
  warning_line: *c_warning
  comments: *slashes
  opens: '\b(?:fre|f)?open\s*\(|\b[io]?fstream\s+\w+\s*[({]'
  run: ["{program}"]
  parking: native
  out_of_memory: std::bad_alloc

rust:
  extensions: [rs]
  entry_points: [main.rs, src/main.rs]
  main_pattern: '\bfn\s+main\b'
  compiler: rustc
  locate: {arguments: [--print, sysroot], then: bin/rustc}
  chosen_by: [$RUSTUP_TOOLCHAIN, $RUSTUP_HOME, ~/.rustup/settings.toml, rust-toolchain, rust-toolchain.toml]
  flags: [-Copt-level=3, -Ccodegen-units=1]
  compile: ["{compiler}", --crate-name=main, --cfg=ONLINE_JUDGE, -Awarnings, "{flags}", "{link}",
            "--emit=link={program},dep-info={deps}", "--out-dir={out}", "{source}"]
  link: [-Ctarget-feature=+crt-static, -Crelocation-model=static, -Cstrip=symbols]
  standard_flag: --edition={standard}
  standards:
    - name: "2021"
    - name: "2024"
    - name: "2015"
  retries:
    - {when: "error: linking with", without_link: true}
  debug: [-g, -Copt-level=0]
  define_flag: --cfg={name}
  error_line: ^error
  comments: *slashes
  opens: '\b(?:File::(?:open|create)|fs::read(?:_to_string)?)\s*\('
  run: ["{program}"]
  parking: native
  out_of_memory: memory allocation of

java:
  extensions: [java]
  takes_many: true
  entry_points: [Main.java]
  main_pattern: '\bvoid\s+main\s*\('
  compiler: javac
  version: [-version]
  stage_as: "{class}.java"
  # Latin-1 accepts any byte, so a source with GBK comments builds. Strings are joined by plain
  # calls, since the usual way makes classes as the program starts.
  compile: ["{compiler}", -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1, -J-XX:-UsePerfData,
            -J-Duser.language=en, -nowarn, -proc:none, -XDstringConcat=inline,
            -encoding, "{encoding}", -cp, "{out}", "{flags}", -d, "{out}", "{source}"]
  debug: [-g]
  reads: nothing
  error_line: '^\S.*: error: |^error: '
  comments: *slashes
  opens: '\bnew\s+(?:java\.io\.)?(?:File(?:Reader|Writer|InputStream|OutputStream)?|Print(?:Writer|Stream))\s*\('
  # An archive of the library's usual classes, already loaded and checked.
  prepare:
    commands:
      - ["{compiler}", -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1, -d, ., "{support}/Usual.java"]
      - ["{compiler_folder}/java", -XX:+UseSerialGC, "-XX:DumpLoadedClassList=classes", -cp, ., Usual]
      - ["{compiler_folder}/java", "-Xshare:dump", "-XX:SharedClassListFile=classes", "-XX:SharedArchiveFile=shared.jsa"]
      - ["{compiler_folder}/java", -XX:+UseSerialGC, "-Xshare:on", "-XX:SharedArchiveFile=shared.jsa", "-Xlog:disable", -cp, ., Usual]
    use: ["-XX:SharedArchiveFile={folder}/shared.jsa", "-Xlog:disable"]
  run: ["{compiler_folder}/java", "{prepared}", -DONLINE_JUDGE=true, -Dfile.encoding=UTF-8,
        -XX:+UseSerialGC, -XX:-UsePerfData, "-Xms{first_heap_mib}m", "-Xmn{young_mib}m",
        "-Xmx{memory_mib}m", "-Xss{stack_mib}m", -cp, "{out}", "{main_class}"]
  time_factor: 2
  extra_memory: 40MiB
  out_of_memory: java.lang.OutOfMemoryError
  crash: '(?m)^(Exception in thread |\tat )'

python:
  extensions: [py, py3]
  entry_points: &python_main [__main__.py, main.py]
  compiler: [python3, pypy3]
  locate: &python {arguments: [-c, "import sys; print(sys.executable)"]}
  chosen_by: &pyenv [$PYENV_VERSION, $PYENV_ROOT, ~/.pyenv/version, .python-version]
  libraries: &python_libraries [-E, "{support}/libraries.py"]
  compile: &byte_compile ["{compiler}", -I, -S, "{support}/byte_compile.py", "{source}", "{program}.pyc", "{original}"]
  reads: python
  error_line: '^\S.*Error'
  comments: "#.*"
  opens: '\bopen\s*\('
  run: ["{compiler}", -B, "{flags}", "{program}.pyc"]
  parking: python
  run_env: {PYTHONUTF8: "1"}
  out_of_memory: MemoryError
  crash: '(?m)^(Traceback \(most|  File ".*", line \d)'
  typo: &python_typo '(?m)^(Name|Import|ModuleNotFound)Error: '

pypy:
  extensions: [py, py3]
  first_line: "^#!.*pypy"
  entry_points: *python_main
  compiler: [pypy3, pypy]
  locate: *python
  chosen_by: *pyenv
  libraries: *python_libraries
  compile: *byte_compile
  reads: python
  error_line: '^\S.*Error'
  comments: "#.*"
  opens: '\bopen\s*\('
  run: ["{compiler}", -B, "{flags}", "{program}.pyc"]
  parking: python
  # PyPy sizes its nursery by the processor's cache, which can be hundreds of MiB.
  run_env: {PYTHONUTF8: "1", PYPY_GC_NURSERY: 4MB}
  extra_memory: 64MiB
  out_of_memory: MemoryError
  crash: '(?m)^(Traceback \(most|  File ".*", line \d)'
  typo: *python_typo

go:
  extensions: [go]
  takes_many: true
  compiler: go
  version: [version]
  build_env: [GOPATH, GOFLAGS, GOAMD64, GOTOOLCHAIN]
  stage_as: main.go
  compile_env: {CGO_ENABLED: "0", GO111MODULE: "off"}
  compile: ["{compiler}", build, -tags, ONLINE_JUDGE, -trimpath, "-ldflags=-s -w", "{flags}", -o, "{program}", "{source}"]
  debug: ["-ldflags=", "-gcflags=-N -l"]
  reads: nothing
  # The imports count unless all of them are usual standard packages.
  unknown_reads: >-
    (?mx) (?:^|;) \s* import \b (?: (?: [()\s;] | //.*\n | /\*[^*]*\*/ | import | (?:[\w.]+\s*)?
    "(?: bufio|bytes|cmp|container|errors|fmt|hash|index|io|iter|log|maps|math|os|reflect|regexp|
    runtime|slices|sort|strconv|strings|sync|syscall|text|time|unicode|unsafe ) (?:/[\w/]+)?"
    )+ (?: func|var|const|type ) \b | (\s*\S) )
  error_line: '^\S.*\.go:\d'
  comments: *slashes
  opens: '\bos\.(?:Open|Create|ReadFile)\s*\('
  run: ["{program}"]
  run_env: {GOMEMLIMIT: "{soft_memory_mib}MiB"}
  out_of_memory: out of memory
  crash: '(?m)^goroutine \d+ '

pascal:
  extensions: [pas, pp, dpr, lpr]
  entry_points: [main.pas]
  main_pattern: '(?im)^\s*program\b'
  compiler: fpc
  version: [-iV]
  stage_as: main.pas
  flags: [-O2]
  compile: ["{compiler}", -dONLINE_JUDGE, -Sgic, -XS, -Xs, -l-, -v0, -vetw, "{flags}", -Fi., -Fu., "-FE{out}",
            "-o{program}", "{source}"]
  standard_flag: -M{standard}
  standards:
    - name: fpc
    - name: objfpc
    - name: delphi
    - name: tp
  debug: [-g, -O-, -Xs-]
  define_flag: -d{name}
  include_flags: ["-Fi{folder}", "-Fu{folder}"]
  deps_in_output: '(?m)^Searching file (.+\.(?i:pas|pp|ppu|inc))\.\.\. found$|reading includefile (.+)'
  missing_in_output: '(?m)^Searching file (.+)\.\.\. not found$'
  errors_in_output: "(Error|Fatal):"
  error_line: "(Error|Fatal):"
  warning_line: 'Warning: (Local variable .* initialized|Function result .*(set|initialized))'
  # Whatever is under a condition is passed over too.
  comments: '(?is:\{\$if.*?\{\$endif|\{.*?\}|\(\*.*?\*\))|//.*'
  opens: '(?i:\bassign(?:file)?)\s*\(\s*\w+\s*,'
  run: ["{program}"]
  parking: native
  crash: '(?m)^(Runtime error \d+ at|An unhandled exception)'
  exit_statuses:
    2: "run-time error 2: a file was not found"
    3: "run-time error 3: a folder was not found"
    5: "run-time error 5: access to a file was denied"
    100: "run-time error 100: a read went past the end of a file"
    102: "run-time error 102: a file was used before `assign`"
    103: "run-time error 103: a file is not open"
    104: "run-time error 104: a file is not open for reading"
    105: "run-time error 105: a file is not open for writing"
    106: "run-time error 106: the text that was read is not a number"
    200: "run-time error 200: division by zero"
    201: "run-time error 201: a value or an index is out of range"
    202: "run-time error 202: the stack overflowed"
    203: "run-time error 203: the heap is full"
    204: "run-time error 204: an invalid pointer was freed"
    205: "run-time error 205: a real number is too large"
    207: "run-time error 207: an invalid operation on real numbers, such as sqrt(-1)"
    208: "run-time error 208: a real number was divided by zero"
    215: "run-time error 215: an integer overflowed"
    216: "run-time error 216: invalid memory access, often an index out of range"
    217: "run-time error 217: an exception was not caught"

# A helper's folder with a `build` or a `run` script, as in a Kattis package. It is built in a copy.
scripts:
  extensions: []
  compiler: sh
  version: [-c, echo sh]
  compile:
    - "{compiler}"
    - -ec
    - |
      cp -RL . "$0" && chmod -R u+w "$0" && cd "$0"
      if [ -f build ]; then chmod +x build; ./build; fi
      if [ ! -f run ]; then echo "error: the build script made no file named run"; exit 1; fi
      chmod +x run
    - "{program}"
  reads: nothing
  run: ["{compiler}", -c, 'exec "$0" "$@"', "{program}/run"]
  starts_processes: true
