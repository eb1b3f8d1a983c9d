# The table of languages. A `languages.yaml` at the root of a workspace overrides any key of
# any entry, or adds entries. docs/languages.md explains the keys.

c:
  extensions: [c]
  compiler: [gcc, clang, cc]
  build_env: &c_env [CPATH, C_INCLUDE_PATH, CPLUS_INCLUDE_PATH, LIBRARY_PATH]
  flags: [-O2]
  compile: ["{compiler}", -x, c, -DONLINE_JUDGE, -D__int64=long long, -pipe, -pthread, "{flags}",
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
  rewrites: &old_compilers
    - {find: '(%[-+ #0-9.*]*)I64([diouxX])', replace: '${1}ll$2', note: "read %I64d as %lld"}
    # Such a `main` would leave whatever was in a register as the exit status.
    - find: '(?m)(^|[;}])([ \t]*)void\s+main\s*\((\s*(?:void)?\s*)\)(\s*\{)'
      replace: '$1${2}void void_main(void); int main(void) { void_main(); return 0; } void void_main($3)$4'
      note: &void_main "let void main end with exit status 0"
    - find: '(?m)(^|[;}])([ \t]*)void\s+main\s*\(([^()]*,[^()]*)\)(\s*\{)'
      replace: '$1${2}void void_main(int, char **); int main(int c, char **v) { void_main(c, v); return 0; } void void_main($3)$4'
      note: *void_main
  retries:
    - &link_dynamically {when: "collect2|linker command|invalid linker", without_link: true}
  sanitize: &sanitize [-g, -fno-omit-frame-pointer, "-fsanitize=address,undefined",
                       -fno-sanitize-recover=all, -D_GLIBCXX_ASSERTIONS]
  run: ["{program}"]

cpp:
  extensions: [cpp, cc, cxx, c++, C]
  compiler: [g++, clang++, c++]
  build_env: *c_env
  flags: [-O2]
  compile: ["{compiler}", -x, c++, -DONLINE_JUDGE, -D__int64=long long, -pipe, -pthread, "{flags}",
            -iquote, ., -MD, -MF, "{deps}", "{source}", -o, "{program}", "{link}"]
  link: *static
  linkers: *linkers
  standard_flag: -std={standard}
  standards:
    - name: gnu++17
    - name: gnu++11
    - name: gnu++2b
    - name: gnu++98
      flags: [-include, stdio.h, -include, string.h]
    # Each further header could clash with one of the program's own names, so these come last.
    - name: gnu++98
      flags: [-include, stdio.h, -include, string.h, -include, stdlib.h, -include, limits.h,
              -include, algorithm]
  rewrites: *old_compilers
  retries:
    - *link_dynamically
    # GCC 8 and later assume that the end of such a function is never reached. This pair of
    # flags turns the assumption off.
    - when: '\[-Wreturn-type\]'
      flags: [-fsanitize=unreachable, -fsanitize-undefined-trap-on-error]
      note: "a function can end without a return; built to allow that, as old compilers did"
  precompile:
    header: bits/stdc++.h
    flags: [-c, -x, c++-header]
    use: [-I, "{folder}", -fpch-deps]
  sanitize: *sanitize
  run: ["{program}"]
  out_of_memory: std::bad_alloc

rust:
  extensions: [rs]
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
  run: ["{program}"]
  out_of_memory: memory allocation of

java:
  extensions: [java]
  compiler: javac
  version: [-version]
  stage_as: "{class}.java"
  # Latin-1 accepts any byte, so a source with GBK comments builds.
  compile: ["{compiler}", -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1, -J-XX:-UsePerfData, -nowarn,
            -proc:none, -encoding, "{encoding}", -cp, "{out}", "{flags}", -d, "{out}", "{source}"]
  run: ["{compiler_folder}/java", -DONLINE_JUDGE=true, -Dfile.encoding=UTF-8, -XX:+UseSerialGC, -XX:-UsePerfData,
        -Xms16m, -Xmn8m, "-Xmx{memory_mib}m", "-Xss{stack_mib}m", -cp, "{out}", "{main_class}"]
  time_factor: 2
  extra_memory: 40MiB
  out_of_memory: java.lang.OutOfMemoryError
  crash: '(?m)^(Exception in thread |\tat )'

python:
  extensions: [py, py3]
  compiler: [python3, pypy3]
  locate: &python {arguments: [-c, "import sys; print(sys.executable)"]}
  chosen_by: &pyenv [$PYENV_VERSION, $PYENV_ROOT, ~/.pyenv/version, .python-version]
  compile: &byte_compile
    - "{compiler}"
    - -I
    - -c
    - |
      import py_compile, sys
      try: py_compile.compile(sys.argv[1], sys.argv[2], sys.argv[3], doraise=True)
      except py_compile.PyCompileError as error: sys.exit(error.msg)
    - "{source}"
    - "{program}.pyc"
    - "{original}"
  run: ["{compiler}", -B, "{flags}", "{program}.pyc"]
  run_env: {PYTHONPATH: "{source_folder}", PYTHONUTF8: "1"}
  out_of_memory: MemoryError
  crash: '(?m)^(Traceback \(most|  File ".*", line \d)'

pypy:
  extensions: [py, py3]
  first_line: "^#!.*pypy"
  compiler: [pypy3, pypy]
  locate: *python
  chosen_by: *pyenv
  compile: *byte_compile
  run: ["{compiler}", -B, "{flags}", "{program}.pyc"]
  # PyPy sizes its nursery by the processor's cache, which can be hundreds of MiB.
  run_env: {PYTHONPATH: "{source_folder}", PYTHONUTF8: "1", PYPY_GC_NURSERY: 4MB}
  extra_memory: 64MiB
  out_of_memory: MemoryError
  crash: '(?m)^(Traceback \(most|  File ".*", line \d)'

go:
  extensions: [go]
  compiler: go
  version: [version]
  build_env: [GOFLAGS, GOAMD64, GOTOOLCHAIN]
  stage_as: main.go
  compile_env: {CGO_ENABLED: "0", GO111MODULE: "off"}
  compile: ["{compiler}", build, -tags, ONLINE_JUDGE, -trimpath, "-ldflags=-s -w", "{flags}", -o, "{program}", "{source}"]
  run: ["{program}"]
  run_env: {GOMEMLIMIT: "{soft_memory_mib}MiB"}
  out_of_memory: out of memory
  crash: '(?m)^goroutine \d+ '

pascal:
  extensions: [pas, pp, dpr, lpr]
  compiler: fpc
  version: [-iV]
  stage_as: main.pas
  flags: [-O2]
  compile: ["{compiler}", -dONLINE_JUDGE, -Sgic, -XS, -Xs, -l-, -v0, -vet, "{flags}", -Fi., -Fu., "-FE{out}",
            "-o{program}", "{source}"]
  standard_flag: -M{standard}
  standards:
    - name: fpc
    - name: objfpc
    - name: delphi
    - name: tp
  deps_in_output: '(?m)^Searching file (.+\.(?i:pas|pp|inc))\.\.\. found$'
  errors_in_output: "(Error|Fatal):"
  run: ["{program}"]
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
