//! The flags that say where new inputs come from.

use anyhow::{Context, Result, anyhow};

use super::judging::as_setting;
use crate::{problem::Supply, workspace::InputFormat};

#[derive(clap::Args)]
#[command(next_help_heading = "Inputs")]
pub struct Inputs {
    /// Make inputs of this format, such as 'n=1..1e5; a[n]=1..1e9'
    #[arg(long = "input", value_name = "FORMAT", allow_hyphen_values = true)]
    format: Option<String>,
    /// Make inputs with this program and its arguments. The seed comes first, or at {seed}
    #[arg(long = "gen", value_name = "PROGRAM")]
    generator: Option<String>,
}

impl Inputs {
    pub fn supply(&self) -> Result<Supply> {
        let format = self.format.as_deref().map(InputFormat::parse).transpose();
        let generator = self.generator.as_deref().map(|written| -> Result<_> {
            let mut words = match std::path::Path::new(written).is_file() {
                true => vec![written.to_owned()],
                false => shlex::split(written).context("a quote is not closed")?,
            };
            let program = words.first_mut().context("no program is named")?;
            *program = as_setting(program.as_ref())
                .context("name the generator's source, as in --gen 'gen.py 100'")?;
            Ok(shlex::try_join(words.iter().map(String::as_str))?)
        });
        Ok(Supply {
            format: format.map_err(|cause| anyhow!("--input: {cause}"))?,
            generator: generator.transpose().context("--gen")?,
        })
    }
}
