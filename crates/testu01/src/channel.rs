//! The socket between a worker and its parent. The shim needs Unix too, so elsewhere there is none.

pub use this::{Channel, inherited, pair};

#[cfg(unix)]
mod this {
    use std::io;
    use std::os::fd::{AsFd, OwnedFd};
    pub use std::os::unix::net::UnixStream as Channel;
    use std::process::Stdio;

    /// The parent's end, and the child's standard input.
    pub fn pair() -> io::Result<(Channel, Stdio)> {
        Channel::pair().map(|(ours, theirs)| (ours, OwnedFd::from(theirs).into()))
    }

    /// The child's end.
    pub fn inherited() -> io::Result<Channel> {
        let stdin = Channel::from(io::stdin().as_fd().try_clone_to_owned()?);
        stdin.local_addr().map_err(|_| io::Error::other("the TestU01 worker is started by rngcrush, not by hand"))?;
        Ok(stdin)
    }
}

#[cfg(not(unix))]
mod this {
    pub use std::fs::File as Channel;
    use std::io;

    pub fn pair() -> io::Result<(Channel, std::process::Stdio)> {
        Err(io::Error::other(crate::Error::NotLinked))
    }

    pub fn inherited() -> io::Result<Channel> {
        Err(io::Error::other(crate::Error::NotLinked))
    }
}
