title: A + B
time_limit: 1s
input: a=0..1e18 b=0..1e18
reference: solutions/right.c
groups:
  - {name: small, cases: "small/*", points: 30}
  - {name: large, cases: "large/*", points: 70, needs: [small]}
expect:
  solutions/int.c: 30
