//! A generator in a shared library, behind the C interface of `include/rngcrush.h`.

use std::error::Error;
use std::ffi::c_void;
use std::path::Path;
use std::ptr::NonNull;
use std::sync::Arc;

use libloading::Library;
use rngcrush_core::{ReadError, Source};

use crate::adapters::from_fill;
use crate::bytes::broken;

/// The version of the interface that this crate speaks.
pub const INTERFACE_VERSION: u32 = 1;

/// Fewer words than this are made and dropped, since a jump starts again from the seed.
const SHORTEST_JUMP: u64 = 1 << 12;

type Query = unsafe extern "C" fn() -> u32;
type Seed = unsafe extern "C" fn(u64) -> *mut c_void;
type Fill = unsafe extern "C" fn(*mut c_void, *mut u64, usize);
type Jump = unsafe extern "C" fn(*mut c_void, u64);
type Free = unsafe extern "C" fn(*mut c_void);

/// Compiles only if these types are bindgen's, and the header declares nothing else.
#[cfg(feature = "bindgen")]
#[deny(dead_code)]
mod header {
    use super::*;

    include!(concat!(env!("OUT_DIR"), "/header.rs"));

    const _: () = assert!(RNGCRUSH_INTERFACE_VERSION == INTERFACE_VERSION);
    const _: [Query; 2] = [rngcrush_interface_version, rngcrush_width];
    const _: (Seed, Fill, Jump, Free) = (rngcrush_seed, rngcrush_fill, rngcrush_jump, rngcrush_free);
}

struct Functions {
    seed: Seed,
    fill: Fill,
    jump: Option<Jump>,
    free: Free,
    /// Keeps the functions loaded.
    _library: Library,
}

/// A plug-in, loaded into this process.
#[derive(Clone)]
pub struct Plugin {
    functions: Arc<Functions>,
    width: u32,
}

impl Plugin {
    /// Loads the library at `path`.
    ///
    /// # Safety
    /// The library's code runs in this process, and must keep the header's promises. Load it in a process that can
    /// be lost.
    pub unsafe fn load(path: &Path) -> Result<Self, String> {
        // The loader would look for a bare name in the system's folders.
        let path = std::path::absolute(path).map_err(|error| error.to_string())?;
        // SAFETY: the caller vouches for the library, and the types are those of the header.
        unsafe {
            let library = Library::new(&path).map_err(|error| {
                format!("cannot load the plug-in: {}", error.source().map_or(error.to_string(), ToString::to_string))
            })?;
            let version = symbol::<Query>(&library, "rngcrush_interface_version")?();
            if version != INTERFACE_VERSION {
                return Err(format!(
                    "the plug-in has interface version {version}, not {INTERFACE_VERSION}; rebuild it with this \
                     version's rngcrush.h"
                ));
            }
            let width = symbol::<Query>(&library, "rngcrush_width")?();
            if !(1..=64).contains(&width) {
                return Err(format!("the plug-in's rngcrush_width gives {width}, but outputs have from 1 to 64 bits"));
            }
            let functions = Functions {
                seed: symbol(&library, "rngcrush_seed")?,
                fill: symbol(&library, "rngcrush_fill")?,
                jump: symbol(&library, "rngcrush_jump").ok(),
                free: symbol(&library, "rngcrush_free")?,
                _library: library,
            };
            Ok(Self { functions: Arc::new(functions), width })
        }
    }

    /// The bits in an output.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Whether it has `rngcrush_jump`.
    pub fn can_jump(&self) -> bool {
        self.functions.jump.is_some()
    }

    /// Its outputs from `seed`. The source forks if the plug-in jumps; a jump that differs from stepping is an error.
    pub fn open(&self, seed: u64) -> Result<Box<dyn Source>, ReadError> {
        if !self.can_jump() {
            return self.outputs_from(seed, 0);
        }
        self.check_states_are_apart(seed)?;
        let stepped = self.state(seed)?.outputs(100_000);
        for distance in [1, 32, 99_936] {
            let mut state = self.state(seed)?;
            state.jump(distance as u64);
            if state.outputs(64) != stepped[distance..][..64] {
                return Err(broken(format!("the plug-in's rngcrush_jump by {distance} differs from stepping")));
            }
        }
        Ok(Box::new(Jumping { plugin: self.clone(), seed, position: 0, outputs: None }))
    }

    /// Its `rngcrush_fill` on a state from `seed`, with nothing in between: for timing.
    pub fn filler(&self, seed: u64) -> Result<impl FnMut(&mut [u64]), ReadError> {
        let mut state = self.state(seed)?;
        Ok(move |outputs: &mut [u64]| state.fill(outputs))
    }

    /// Checks that two states can be alive at once, as interleaving and jumping need.
    pub fn check_states_are_apart(&self, seed: u64) -> Result<(), ReadError> {
        let alone = self.state(seed)?.outputs(64);
        let is_repeatable = self.state(seed)?.outputs(64) == alone;
        let (mut first, mut second) = (self.state(seed)?, self.state(seed)?);
        if is_repeatable && [first.outputs(64), second.outputs(64)] != [&alone[..]; 2] {
            return Err(broken(
                "the plug-in's states disturb each other; keep all state behind rngcrush_seed's pointer",
            ));
        }
        Ok(())
    }

    fn state(&self, seed: u64) -> Result<State, ReadError> {
        // SAFETY: promised to `load`.
        let pointer = NonNull::new(unsafe { (self.functions.seed)(seed) });
        let pointer = pointer.ok_or_else(|| broken(format!("the plug-in's rngcrush_seed gave NULL for {seed}")))?;
        Ok(State { functions: self.functions.clone(), pointer })
    }

    fn outputs_from(&self, seed: u64, first: u64) -> Result<Box<dyn Source>, ReadError> {
        let mut state = self.state(seed)?;
        if first > 0 {
            state.jump(first);
        }
        Ok(from_fill(self.width, move |outputs| state.fill(outputs)))
    }
}

/// # Safety
/// `T` must be the type of the function called `name`.
unsafe fn symbol<T: Copy>(library: &Library, name: &str) -> Result<T, String> {
    // SAFETY: as the caller promises.
    let found = unsafe { library.get::<T>(name) };
    found.map(|function| *function).map_err(|_| format!("the plug-in lacks the symbol {name}; see rngcrush.h"))
}

struct State {
    functions: Arc<Functions>,
    pointer: NonNull<c_void>,
}

// SAFETY: the header lets any thread use a state, one call at a time.
unsafe impl Send for State {}

impl State {
    fn fill(&mut self, outputs: &mut [u64]) {
        // SAFETY: the state is alive, and the slice has as many elements as we say.
        unsafe { (self.functions.fill)(self.pointer.as_ptr(), outputs.as_mut_ptr(), outputs.len()) }
    }

    fn outputs(&mut self, count: usize) -> Vec<u64> {
        let mut outputs = vec![0; count];
        self.fill(&mut outputs);
        outputs
    }

    fn jump(&mut self, count: u64) {
        let jump = self.functions.jump.expect("only a plug-in that jumps is asked to");
        // SAFETY: the state is alive.
        unsafe { jump(self.pointer.as_ptr(), count) }
    }
}

impl Drop for State {
    fn drop(&mut self) {
        // SAFETY: the state is alive, and is not used again.
        unsafe { (self.functions.free)(self.pointer.as_ptr()) }
    }
}

/// Gets to any place by seeding and jumping, so the interface needs no way to copy a state.
struct Jumping {
    plugin: Plugin,
    seed: u64,
    /// In words.
    position: u64,
    /// The stream at `position`, once it has been read from.
    outputs: Option<Box<dyn Source>>,
}

impl Source for Jumping {
    fn fill(&mut self, words: &mut [u32]) -> Result<usize, ReadError> {
        let outputs = match &mut self.outputs {
            Some(outputs) => outputs,
            None => {
                // Every 32 outputs fill as many words as an output has bits.
                let width = u64::from(self.plugin.width);
                let first = (self.position / width).checked_mul(32).ok_or(ReadError::Ended)?;
                let mut outputs = self.plugin.outputs_from(self.seed, first)?;
                outputs.skip(self.position % width)?;
                self.outputs.insert(outputs)
            }
        };
        self.position += words.len() as u64;
        outputs.fill(words)
    }

    fn skip(&mut self, count: u64) -> Result<(), ReadError> {
        self.position = self.position.checked_add(count).ok_or(ReadError::Ended)?;
        match &mut self.outputs {
            Some(outputs) if count < SHORTEST_JUMP => outputs.skip(count)?,
            _ => self.outputs = None,
        }
        Ok(())
    }

    fn fork(&self) -> Option<Box<dyn Source>> {
        Some(Box::new(Self { plugin: self.plugin.clone(), outputs: None, ..*self }))
    }
}
