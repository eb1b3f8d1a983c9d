# A proof in four shards on GitHub Actions, for a repository that holds cantor-judge and my.cpp.
# Save it as .github/workflows/proof.yml.
name: proof
on: workflow_dispatch
jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix: {k: [1, 2, 3, 4]}
    steps:
      - uses: actions/checkout@v4
      - run: cargo run --release -- verify poj1077 my.cpp --shard ${{ matrix.k }}/4 --json ${{ matrix.k }}.json
      - uses: actions/upload-artifact@v4
        if: always()
        with: {name: "shard-${{ matrix.k }}", path: "${{ matrix.k }}.json"}
  proof:
    needs: shard
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {path: shards, merge-multiple: true}
      - run: cargo run --release -- report shards/*.json
