//! The formats that the tests share.

mod enumerating;
mod generating;
mod parsing;
mod reading;
mod shrinking;

use super::Format;

/// Every construct of the language, mostly as real statements use it.
const FORMATS: &[&str] = &[
    "t=1..100; t*(n=1..2e3 k=1..n; a[n]=-1e9..1e9); sum(n)<=2e3",
    "a=1..1e18 b=1..a-1",
    "x=0..2^64-1 y=-2^63..2^63-1",
    "n=1..1000; p[n]=1..n distinct",
    "n=0..50 m=1..60; a[n]=1..m distinct sorted; b[n]=-5..5 sorted",
    "x=-1.00..1.00 y=x..2.5; n=1..9; w[n]=0.001..10",
    "n=1..100; s=[a-z]{n}; t=[.#]{1,100}; u=[01]{len(t)}",
    "n=1..100; c[n]=25|50|100; op=add|del",
    "n=1..3000 m=1..3000 n*m<=3000; n*(s=[.#]{m})",
    "(1..100)*(n=1..50; a[n]=0..9)",
    "(0..20)*(a=0..2 b=0..2); \"0 0\"",
    "n=1..1000 q=1..1000; q*(op=1 i=1..n or op=2 l=1..n-1 r=l+1..n)",
    "n=1..1000; c[n]=0..1; tree(n) w=1..1e9",
    "n=1..100 m=0..2000; graph(n,m) connected simple",
    "n=1..1e6 m=0..500; graph(n,m) acyclic simple w=-5..5",
    "n=1..50 m=0..100; graph(n,m); s=1..n t=1..n s!=t",
    "t=1..100; t*(n=2..500 n%2==0; a[n]=-3..3 a!=0; sum(n)<=1000)",
    "n=1..100 s=1..1000; a[n]=1..1000; sum(a)==s",
    "n=1..100; a[n]=1..100; k=1..sum(a)",
    "n=2..1000; p[n-1]=1..i",
    "n=1..100; n*(name=[a-c]{1,6} distinct score=0..1000 distinct)",
    "t=1..100; t*(s=[1-9][0-9]{0,999}); sum(len(s))<=2000",
    "k=0..10; a[2^k]=0..1; \"\"; line=[a-z ]{1,30}; rest[0..5]=1..3",
    "n=1..50; n*(x=0..9 y=0..9) distinct",
    "q=1..30; q*(a=1..5 or b=3..9 or c=1..2 d=1..2)",
];

fn format(text: &str) -> Format {
    Format::parse(text).unwrap_or_else(|error| panic!("{error}"))
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}
