//! Saves a record as JSON, and reads one back.

use std::io::Write;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use crate::model::{Command, Record, SCHEMA};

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
    let has_its_parts = match record.command {
        Command::Run | Command::Check => true,
        Command::Stress => record.hunt.is_some(),
        Command::Verify => {
            record.hunt.is_some() && (record.coverage.is_some() || record.interrupted)
        }
        Command::Bench => record.bench.is_some(),
    };
    if !has_its_parts {
        bail!("{DAMAGED}: the fields that `{}` adds are missing or malformed", record.command);
    }
    Ok(record)
}
