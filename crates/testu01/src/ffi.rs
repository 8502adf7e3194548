//! The calls to and from the C shim; shim/bridge.h declares both.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_int, c_long};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use rngcrush_core::{BLOCK, Source};

use crate::protocol::{Finding, Reply, Task};
use crate::{Battery, Call};

unsafe extern "C" {
    fn rngcrush_family(function: *const c_char, parameters: *const f64, count: usize) -> c_int;
    fn rngcrush_battery(battery: c_int, test: c_int, bits: f64, dry: c_int);
    fn rngcrush_file_battery(battery: c_int, path: *const c_char, bits: f64);
    pub safe fn rngcrush_guard(seconds: f64, bytes: u64);
    pub safe fn rngcrush_unguard();
    safe fn rngcrush_unread() -> usize;
}

struct Session {
    source: Box<dyn Source>,
    block: Vec<u32>,
    reply: Reply,
}

thread_local! {
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
}
/// Outside the session, because a signal handler reads it.
static DELIVERED: AtomicU64 = AtomicU64::new(0);

/// How many words TestU01 has taken in the current or last task.
pub fn words_read() -> u64 {
    DELIVERED.load(Ordering::Relaxed).saturating_sub(rngcrush_unread() as u64)
}

const fn code(battery: Battery) -> (c_int, f64) {
    match battery {
        Battery::SmallCrush => (0, 0.0),
        Battery::Crush => (1, 0.0),
        Battery::BigCrush => (2, 0.0),
        Battery::Rabbit(bits) => (3, bits as f64),
        Battery::Alphabit(bits) => (4, bits as f64),
    }
}

/// Does `task` on words from `source`, which must not end. If TestU01 cannot go on, this never returns.
pub fn perform(task: &Task, source: Box<dyn Source>) -> Reply {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().expect("a panic under C aborts");
    let text = |bytes: &[u8]| CString::new(bytes).unwrap_or_default();
    SESSION.set(Some(Session { source, block: vec![0; BLOCK], reply: Reply::default() }));
    DELIVERED.store(0, Ordering::Relaxed);
    // SAFETY: `TURN` keeps TestU01's globals to one thread, and each pointer outlives its call.
    unsafe {
        match task {
            Task::Family(Call { function, arguments }) => {
                rngcrush_family(text(function.as_bytes()).as_ptr(), arguments.as_ptr(), arguments.len());
            }
            &Task::Test { battery, number, dry } => {
                let (battery, bits) = code(battery);
                rngcrush_battery(battery, number as c_int, bits, dry.into());
            }
            Task::File { battery, path } => {
                let (battery, bits) = code(*battery);
                rngcrush_file_battery(battery, text(path.as_os_str().as_encoded_bytes()).as_ptr(), bits);
            }
        }
    }
    SESSION.take().expect("set above").reply
}

fn with_session<T>(act: impl FnOnce(&mut Session) -> T) -> T {
    SESSION.with_borrow_mut(|session| act(session.as_mut().expect("C runs only within `perform`")))
}

fn with_finding(index: c_int, act: impl FnOnce(&mut Finding)) {
    with_session(|Session { reply, .. }| {
        let index = index as usize;
        reply.findings.resize_with(reply.findings.len().max(index + 1), Finding::default);
        act(&mut reply.findings[index]);
    });
}

/// Rounding can take a p-value just below 0; TestU01's mark for "none" is −1.
fn probability(p: f64) -> Option<f64> {
    (p > -0.5).then(|| p.clamp(0.0, 1.0))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rngcrush_refill(words: *mut *const u32) -> usize {
    with_session(|Session { source, block, .. }| {
        let count = source.fill(block).expect("the source holds");
        assert!(count > 0, "the source does not end");
        DELIVERED.fetch_add(count as u64, Ordering::Relaxed);
        // SAFETY: the shim passes the address of its pointer.
        unsafe { *words = block.as_ptr() };
        count
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rngcrush_begin(function: *const c_char, parameters: *const f64, count: usize) {
    // SAFETY: the shim passes a C string, and an array with its length.
    let (function, arguments) = unsafe { (CStr::from_ptr(function), std::slice::from_raw_parts(parameters, count)) };
    let call = Call { function: function.to_string_lossy().into(), arguments: arguments.to_vec() };
    with_session(|session| session.reply = Reply { call: Some(call), ..Reply::default() });
}

#[unsafe(no_mangle)]
extern "C" fn rngcrush_count(statistic: c_int, count: c_long) {
    with_finding(statistic, |finding| finding.counts.push(count as u64));
}

#[unsafe(no_mangle)]
extern "C" fn rngcrush_statistic(statistic: c_int, value: f64, p: f64) {
    with_finding(statistic, |finding| {
        (finding.value, finding.p) = (value.is_finite().then_some(value), probability(p))
    });
}

#[unsafe(no_mangle)]
extern "C" fn rngcrush_battery_p(p: f64) {
    with_session(|session| session.reply.battery.push(probability(p)));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rngcrush_warning(text: *const c_char) {
    // SAFETY: TestU01's warnings are C strings.
    let text = unsafe { CStr::from_ptr(text) }.to_string_lossy();
    with_session(|session| session.reply.warning = Some(text.into()));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rngcrush_stop(kind: c_int, text: *const c_char) -> ! {
    // SAFETY: TestU01's errors are C strings.
    crate::server::stop(kind as u64, unsafe { CStr::from_ptr(text) }.to_bytes())
}

/// Compiles only if these types and numbers are bindgen's, and the header declares nothing else.
#[cfg(feature = "bindgen")]
#[deny(dead_code)]
#[allow(non_camel_case_types, clashing_extern_declarations, reason = "bindgen marks no function as safe")]
mod bridge {
    use super::{Battery, code};
    use crate::protocol::kind;

    include!(concat!(env!("OUT_DIR"), "/bridge.rs"));

    macro_rules! same_types {
        ($($name:ident $arguments:tt),*) => {
            $(let _ = [super::$name as unsafe extern "C" fn $arguments -> _, $name];)*
        };
    }

    const _: () = {
        same_types!(rngcrush_family(_, _, _), rngcrush_battery(_, _, _, _), rngcrush_file_battery(_, _, _));
        same_types!(rngcrush_guard(_, _), rngcrush_unguard(), rngcrush_unread());
        same_types!(rngcrush_refill(_), rngcrush_begin(_, _, _), rngcrush_count(_, _), rngcrush_statistic(_, _, _));
        same_types!(rngcrush_battery_p(_), rngcrush_warning(_), rngcrush_stop(_, _));
        assert!(kind::ABORTED == STOP_ABORT as u64 && kind::EXITED == STOP_EXIT as u64);
        assert!(kind::OUT_OF_TIME == STOP_TIME as u64 && kind::TOO_MANY_PAIRS == STOP_PAIRS as u64);
        assert!(code(Battery::SmallCrush).0 == RUN_SMALL_CRUSH as i32 && code(Battery::Crush).0 == RUN_CRUSH as i32);
        assert!(code(Battery::BigCrush).0 == RUN_BIG_CRUSH as i32 && code(Battery::Rabbit(0)).0 == RUN_RABBIT as i32);
        assert!(code(Battery::Alphabit(0)).0 == RUN_ALPHABIT as i32);
    };
}
