//! SHA-256 of what is tested, which tells one version of it from another.

use std::io::{self, Read};
use std::sync::{Arc, OnceLock};

use sha2::{Digest, Sha256};

/// The SHA-256 of all that `reader` has, in hexadecimal.
pub fn sha256(reader: impl Read) -> io::Result<String> {
    let mut hashed = Hashed::new(reader, u64::MAX);
    let mut buffer = vec![0; 1 << 16];
    while crate::bytes::read_fully(&mut hashed, &mut buffer)? > 0 {}
    Ok(hashed.digest.get().cloned().unwrap_or_default())
}

/// Hashes bytes as they pass, and gives up after `allowance` of them.
pub(crate) struct Hashed<R> {
    reader: R,
    hasher: Option<Sha256>,
    allowance: u64,
    /// Set when the end is reached.
    pub digest: Arc<OnceLock<String>>,
}

impl<R> Hashed<R> {
    pub fn new(reader: R, allowance: u64) -> Self {
        Self { reader, hasher: Some(Sha256::new()), allowance, digest: Arc::default() }
    }
}

impl<R: Read> Read for Hashed<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(bytes)?;
        match (self.hasher.take(), self.allowance.checked_sub(count as u64)) {
            (Some(hasher), _) if count == 0 && !bytes.is_empty() => {
                self.digest.get_or_init(|| hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect());
            }
            (Some(mut hasher), Some(allowance)) => {
                hasher.update(&bytes[..count]);
                (self.hasher, self.allowance) = (Some(hasher), allowance);
            }
            _ => {}
        }
        Ok(count)
    }
}
