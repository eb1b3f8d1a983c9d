//! The HTTP server that Competitive Companion posts to.
//!
//! Any web page can make a browser send a request to this machine. It cannot choose `Origin` or
//! `Host`, and it can send JSON's content type only after a preflight, which is never granted.

use std::{
    io::{ErrorKind, Read, Write},
    net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream},
    sync::Mutex,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};

use crate::{
    exec::{Cancel, Cancelled, readable},
    locked,
    model::words,
};

const LARGEST_HEAD: usize = 16 << 10;
const LARGEST_BODY: usize = 32 << 20;
const MOST_HEADERS: usize = 64;
const MOST_CLIENTS: usize = 32;
/// For the whole of a request, however it trickles in.
const PATIENCE: Duration = Duration::from_secs(5);
const LONGEST_REASON: usize = 400;
const OWN_NAMES: [&str; 2] = ["localhost", "127.0.0.1"];
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

pub struct Server(TcpListener);

pub struct Refusal {
    status: &'static str,
    reason: String,
}

/// Where an acceptable request's body is.
pub type Body = std::ops::Range<usize>;

fn refuse<T>(status: &'static str, reason: impl AsRef<str>) -> Result<T, Refusal> {
    Err(Refusal { status, reason: words::head(reason.as_ref().as_bytes(), LONGEST_REASON) })
}

impl Server {
    pub fn bind(port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| {
            format!(
                "cannot listen on port {port} (the extension also tries --port 10045 and 27121)"
            )
        })?;
        listener.set_nonblocking(true)?;
        Ok(Self(listener))
    }

    pub fn address(&self) -> Result<SocketAddr> {
        Ok(self.0.local_addr()?)
    }

    /// Until cancelled. Requests are read side by side, and their bodies taken one at a time.
    pub fn serve(
        &self,
        cancel: &Cancel,
        take: impl FnMut(&[u8]) -> Result<()> + Send,
        refused: impl Fn(&str) + Sync,
    ) -> Result<()> {
        let take = Mutex::new(take);
        let attend = |stream: TcpStream| {
            let mut client = Client {
                stream,
                cancel,
                deadline: Instant::now() + PATIENCE,
                received: Vec::new(),
            };
            let outcome = client.body().and_then(|body| {
                locked(&take)(body).or_else(|error| refuse("400 Bad Request", format!("{error:#}")))
            });
            // Browsers open connections that they never use.
            if let Err(refusal) = &outcome
                && !client.received.is_empty()
            {
                refused(&refusal.reason);
            }
            client.answer(outcome);
        };
        thread::scope(|scope| {
            let mut clients: Vec<thread::ScopedJoinHandle<'_, ()>> = Vec::new();
            loop {
                match cancel.wait(&[readable(&self.0)], None) {
                    Err(error) if error.is::<Cancelled>() => return Ok(()),
                    other => other?,
                };
                clients.retain(|client| !client.is_finished());
                match (clients.len() < MOST_CLIENTS).then(|| self.0.accept()) {
                    Some(Ok((stream, _))) => clients.push(scope.spawn(|| attend(stream))),
                    _ => thread::sleep(Duration::from_millis(10)),
                }
            }
        })
    }
}

struct Client<'a> {
    stream: TcpStream,
    cancel: &'a Cancel,
    deadline: Instant,
    received: Vec<u8>,
}

impl Client<'_> {
    fn body(&mut self) -> Result<&[u8], Refusal> {
        let body = loop {
            self.receive()?;
            if let Some(body) = admit(&self.received)? {
                break body;
            }
        };
        while self.received.len() < body.end {
            self.receive()?;
        }
        Ok(&self.received[body])
    }

    fn receive(&mut self) -> Result<(), Refusal> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        let ready = self.cancel.wait(&[readable(&self.stream)], Some(left));
        if left.is_zero() || !ready.is_ok_and(|ready| ready[0]) {
            return refuse("408 Request Timeout", "it did not arrive in time");
        }
        let mut chunk = [0; 1 << 16];
        match self.stream.read(&mut chunk) {
            Ok(count @ 1..) => self.received.extend_from_slice(&chunk[..count]),
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            _ => return refuse("400 Bad Request", "it ended early"),
        }
        Ok(())
    }

    fn answer(mut self, outcome: Result<(), Refusal>) {
        let Refusal { status, reason } =
            outcome.err().unwrap_or(Refusal { status: "200 OK", reason: "imported".to_owned() });
        let response = format!(
            "HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{reason}\n",
            reason.len() + 1
        );
        // The extension does not wait long for an answer.
        let _ = self.stream.write_all(response.as_bytes());
        let _ = self.stream.shutdown(Shutdown::Write);
        // Closing with bytes unread would reset the connection, and lose the answer.
        while self.receive().is_ok() {
            self.received.clear();
        }
    }
}

/// Judges a request by its head. None while the head is incomplete.
pub fn admit(received: &[u8]) -> Result<Option<Body>, Refusal> {
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    let start = match request.parse(&received[..received.len().min(LARGEST_HEAD)]) {
        Ok(httparse::Status::Complete(length)) => length,
        Ok(httparse::Status::Partial) if received.len() < LARGEST_HEAD => return Ok(None),
        Ok(_) => return refuse("431 Request Header Fields Too Large", "its headers are too long"),
        Err(error) => return refuse("400 Bad Request", format!("it is not HTTP: {error}")),
    };
    let values = |name: &str| -> Vec<String> {
        let named = request.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
        named.map(|header| String::from_utf8_lossy(header.value).trim().to_lowercase()).collect()
    };
    let only =
        |name: &str| <[String; 1]>::try_from(values(name)).map(|[value]| value).unwrap_or_default();
    let is_extension =
        |origin: &String| EXTENSION_SCHEMES.iter().any(|scheme| origin.starts_with(scheme));
    if let Some(origin) = values("origin").iter().find(|origin| !is_extension(origin)) {
        return refuse("403 Forbidden", format!("it comes from a web page, {origin}"));
    }
    let host = only("host");
    if !OWN_NAMES.contains(&host.split(':').next().unwrap_or_default()) {
        return refuse("403 Forbidden", format!("it is addressed to `{host}`, not to localhost"));
    }
    if request.method != Some("POST") {
        return refuse("405 Method Not Allowed", "it is not a POST");
    }
    if only("content-type").split(';').next().map(str::trim) != Some("application/json") {
        return refuse("415 Unsupported Media Type", "its Content-Type is not application/json");
    }
    match only("content-length").parse::<usize>() {
        Ok(length) if length > LARGEST_BODY => refuse(
            "413 Content Too Large",
            format!("it is larger than the limit of {}", words::size(LARGEST_BODY as u64)),
        ),
        Ok(length) if values("transfer-encoding").is_empty() => Ok(Some(start..start + length)),
        _ => refuse("411 Length Required", "it does not state its length"),
    }
}
