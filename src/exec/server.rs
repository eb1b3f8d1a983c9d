//! The launcher process: takes requests on its stdin, and answers each with a measurement.

use std::{
    io,
    os::{
        fd::{AsFd, OwnedFd},
        unix::net::UnixStream,
    },
    process::ExitCode,
    sync::Arc,
};

use anyhow::{Context, Result};

use super::{
    request::Visibility,
    runner::Runner,
    usage::Usage,
    wire::{self, LAUNCHER_FLAG, Request},
};

/// Serves until the harness hangs up, if this process was started as a launcher.
pub fn serve_if_launcher() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    arguments.next().filter(|flag| flag == LAUNCHER_FLAG)?;
    let guard = serde_json::from_slice(arguments.next()?.as_encoded_bytes()).ok()?;
    let scratch = arguments.next()?;
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned().ok()?);
    // Anyone who types the flag by hand has no socket on stdin, and must lose no folder.
    socket.peer_addr().ok()?;
    let mut server = Runner::new(guard, scratch.as_ref(), &socket).map(Server::new);
    while let Ok((request, files)) = wire::receive(&socket) {
        let reply: wire::Reply = match &mut server {
            Ok(server) => server.serve(request, files).map_err(|error| format!("{error:#}")),
            Err(error) => Err(format!("cannot set up the guards: {error:#}")),
        };
        if wire::send(&socket, &reply, &[]).is_err() {
            break;
        }
    }
    let _ = std::fs::remove_dir_all(scratch);
    Some(ExitCode::SUCCESS)
}

struct Server<'a> {
    runner: Runner<'a>,
    visibility: Arc<Visibility>,
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    parking: super::parking::ParkingLot,
}

impl<'a> Server<'a> {
    fn new(runner: Runner<'a>) -> Self {
        Self {
            runner,
            visibility: Arc::default(),
            #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
            parking: Default::default(),
        }
    }

    fn serve(&mut self, request: Request<'_>, files: Vec<OwnedFd>) -> Result<Usage> {
        if let Some(visibility) = request.visibility {
            self.visibility = Arc::new(visibility.into_owned());
        }
        let mut invocation = request.invocation.into_owned();
        invocation.visibility = self.visibility.clone();
        let stdio: [OwnedFd; 3] = files.try_into().ok().context("too many open files")?;
        #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
        if request.may_park
            && let Some(usage) = self.parking.run(
                &mut self.runner,
                &invocation,
                request.bounds,
                &stdio,
                request.core,
            )?
        {
            return Ok(usage);
        }
        self.runner.run(&invocation, request.bounds, stdio)
    }
}
