//! Saves a record as JSON, and reads one back.

use std::io::Write;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use crate::model::{Body, Record, SCHEMA};

pub const LARGEST_RECORD: u64 = 1 << 30;

pub fn write(record: &Record, sink: &mut dyn Write) -> Result<()> {
    serde_json::to_writer(&mut *sink, record).map_err(std::io::Error::from)?;
    Ok(sink.write_all(b"\n")?)
}

pub fn read(text: &[u8]) -> Result<Record> {
    #[derive(Deserialize)]
    struct Header {
        schema: u32,
    }

    const DAMAGED: &str = "it is damaged, or not the output of `judge --json`";
    let record = serde_json::from_slice::<Record>(text);
    let schema = match &record {
        Ok(record) => record.schema,
        Err(_) => serde_json::from_slice::<Header>(text).context(DAMAGED)?.schema,
    };
    if schema != SCHEMA {
        let advice = if schema > SCHEMA {
            "it comes from a newer judge; upgrade to read it"
        } else {
            DAMAGED
        };
        bail!("it has schema {schema}, and this judge reads schema {SCHEMA}: {advice}");
    }
    let record = record.context(DAMAGED)?;
    if matches!(&record.body, Body::Verify(proof) if proof.states == 0 && !record.interrupted) {
        bail!("{DAMAGED}: the fields that `verify` adds are missing");
    }
    Ok(record)
}
