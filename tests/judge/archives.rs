//! Zips as people make them, and as they arrive.

use std::{
    fs,
    io::{Cursor, Write},
    os::unix::fs::PermissionsExt,
};

use cantor_judge::{
    exec::Cancel,
    workspace::{
        archive::{Unpacked, unpack},
        listing::files_below,
    },
};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::common::*;

/// The marks of an entry's two headers.
const LOCAL: &[u8] = b"PK\x03\x04";
const CENTRAL: &[u8] = b"PK\x01\x02";

/// A text that starts with `->` makes a link, and one that starts with `#!` a program.
fn zip_of(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for &(name, text) in entries {
        if let Some(target) = text.strip_prefix("->") {
            zip.add_symlink(name, target, options).unwrap();
        } else {
            let mode = if text.starts_with("#!") { 0o755 } else { 0o644 };
            zip.start_file(name, options.unix_permissions(mode)).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

/// Overwrites the bytes at some distance from each place that has the mark.
fn patched(mut zip: Vec<u8>, mark: &[u8], distance: usize, new: &[u8]) -> Vec<u8> {
    for at in memchr::memmem::find_iter(&zip.clone(), mark) {
        zip[at + distance..][..new.len()].copy_from_slice(new);
    }
    zip
}

fn unpacked(zip: &[u8]) -> anyhow::Result<Unpacked> {
    unpack(&Folder::new().write("data.zip", zip).path("data.zip"), &Cancel::manual()?)
}

/// Each file as `name=text`.
fn contents(unpacked: &Unpacked) -> String {
    let files = files_below(unpacked.root()).unwrap().into_iter();
    let mut files: Vec<_> = files
        .map(|file| format!("{}={}", file.name, fs::read_to_string(file.path).unwrap()))
        .collect();
    files.sort();
    files.join(" ")
}

#[test]
fn a_zip_from_any_system_gives_the_same_files() {
    let mac =
        [("sum/1.in", "1"), ("sum/big/2.in", "2"), ("__MACOSX/sum/._1.in", ""), (".DS_Store", "")];
    let windows = [("sum\\sum\\1.in", "1"), ("sum\\sum\\big\\2.in", "2"), ("sum\\Thumbs.db", "")];
    for entries in [&mac[..], &windows, &[("./1.in", "1"), ("big//2.in", "2")]] {
        assert_eq!(contents(&unpacked(&zip_of(entries)).unwrap()), "1.in=1 big/2.in=2");
    }
    // The second byte of 診 is a backslash, and the two of 一 are also a letter in UTF-8.
    let mut zip = zip_of(&[("AAAA.in", "1"), ("BB.in", "2")]);
    for (mark, name) in [("AAAA", "診样"), ("BB.", "一.")] {
        zip = patched(zip, mark.as_bytes(), 0, &encoding_rs::GBK.encode(name).0);
    }
    assert_eq!(contents(&unpacked(&zip).unwrap()), "一.in=2 診样.in=1");
}

#[test]
fn programs_stay_programs_links_become_files_and_all_is_removed() {
    let entries = [("all", "->big"), ("big/1.in", "->../1.in"), ("1.in", "1"), ("run", "#!")];
    let unpacked = unpacked(&zip_of(&entries)).unwrap();
    assert_eq!(contents(&unpacked), "1.in=1 all/1.in=1 big/1.in=1 run=#!");
    let root = unpacked.root().to_owned();
    let runs = |name| fs::metadata(root.join(name)).unwrap().permissions().mode() & 0o100 != 0;
    assert!(runs("run") && !runs("1.in") && !root.join("all").is_symlink());
    drop(unpacked);
    assert!(!root.exists());
}

#[test]
fn what_cannot_be_unpacked_safely_is_refused_with_its_cause() {
    let one = || zip_of(&[("1.in", "some text")]);
    let both_headers = |zip, distance, new: &[u8]| {
        patched(patched(zip, LOCAL, distance, new), CENTRAL, distance + 2, new)
    };
    let five = zip_of(&["1", "2", "3", "4", "5"].map(|name| (name, "")));
    let deep = "d/".repeat(40) + "1.in";
    for (zip, cause) in [
        (zip_of(&[("../1.in", "")]), "leads out"),
        (zip_of(&[("a\\..\\..\\1.in", "")]), "leads out"),
        (zip_of(&[("/1.in", "")]), "leads out"),
        (zip_of(&[("1.in", "->../other")]), "a link that leads out"),
        (zip_of(&[("1.in", "->/other")]), "a link that leads out"),
        (zip_of(&[("a/loop", "->."), ("a/1.in", "")]), "in a circle"),
        (zip_of(&[("1.in", "->gone")]), "a link to nothing"),
        (zip_of(&[("a/1.in", ""), ("a\\1.in", "")]), "two files"),
        (zip_of(&[("a", ""), ("a/1.in", "")]), "two files"),
        (patched(zip_of(&[("1.in", ""), ("2.in", "")]), b"2.in", 0, b"1"), "two files"),
        (zip_of(&[(&deep, "")]), "32 folders deep"),
        (both_headers(one(), 6, &[1]), "password"),
        (both_headers(one(), 8, &[14]), "packed in a way"),
        (both_headers(one(), 22, &(2u32 << 30).to_le_bytes()), "limit of 1 GiB"),
        (both_headers(five, 22, &(1u32 << 30).to_le_bytes()), "limit of 4 GiB"),
        (both_headers(one(), 22, &[2]), "damaged"),
        (patched(one(), b"some", 0, b"S"), "damaged"),
        (one()[..60].to_vec(), "damaged"),
        (b"Rar!\x1a\x07".to_vec(), "a RAR archive"),
        (b"1 2\n".to_vec(), "neither a folder nor a zip"),
    ] {
        let message = format!("{:#}", unpacked(&zip).expect_err(cause));
        assert!(message.contains(cause) && message.contains("data.zip"), "{cause}: {message}");
    }
}
