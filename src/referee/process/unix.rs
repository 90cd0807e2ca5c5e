//! Process control on Unix. Each engine leads a process group, and its three pipes are polled by
//! the thread that plays the game, so a move costs no hand-over between threads.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::{Exit, INTERRUPTS, Stream, orphans, tree};

/// How late a timed wait may end on an idle machine.
pub(crate) const TIMER_SLACK: Duration = Duration::from_millis(2);
/// What a process wrote before it exited is already in the pipe.
pub(super) const DRAIN_WAIT: Duration = Duration::ZERO;

/// Waking a sleeping CPU can cost more than an instant engine's whole move. So after a reply this
/// quick we look for the next one for as long, before we sleep. A thinking engine never sees this.
const INSTANT: Duration = Duration::from_micros(150);

pub(super) struct Child {
    process: std::process::Child,
    unsent: Vec<u8>,
    buffer: Vec<u8>,
    answers_at_once: bool,
}

impl Child {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        // Its own group also keeps the terminal's Ctrl-C away from the engine.
        command.process_group(0);
        #[cfg(target_os = "linux")]
        // SAFETY: the closure only makes system calls, which is allowed between fork and exec.
        unsafe {
            command.pre_exec(|| {
                // Die with the referee, even after kill -9; and adopt orphaned descendants, so
                // that they stay in the tree that we measure and end.
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
                orphans::adopt();
                Ok(())
            });
        }
        let process = orphans::spawn(&mut command)?;
        // SAFETY: the descriptor is open, and F_SETFL takes an integer.
        unsafe { libc::fcntl(descriptor(&process.stdin), libc::F_SETFL, libc::O_NONBLOCK) };
        Ok(Self {
            process,
            unsent: Vec::new(),
            buffer: vec![0; 16 * 1024],
            answers_at_once: false,
        })
    }

    pub fn id(&self) -> u32 {
        self.process.id()
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.unsent.extend(bytes);
        let Some(stdin) = &mut self.process.stdin else {
            return self.unsent.clear();
        };
        match stdin.write(&self.unsent) {
            Ok(count) => drop(self.unsent.drain(..count)),
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            // The engine has gone or stopped reading; its output, or its silence, will show which.
            Err(_) => self.close_input(),
        }
    }

    pub fn close_input(&mut self) {
        self.process.stdin = None;
        self.unsent.clear();
    }

    pub fn output_closed(&self) -> bool {
        self.process.stdout.is_none()
    }

    pub fn read(&mut self, patience: Duration, sink: &mut dyn FnMut(Stream, &[u8])) {
        let process = &mut self.process;
        let input = if self.unsent.is_empty() {
            -1
        } else {
            descriptor(&process.stdin)
        };
        let mut watched = [
            (descriptor(&process.stdout), libc::POLLIN),
            (descriptor(&process.stderr), libc::POLLIN),
            (input, libc::POLLOUT),
        ]
        .map(|(fd, events)| libc::pollfd {
            fd,
            events,
            revents: 0,
        });
        let start = Instant::now();
        let mut ready = false;
        while self.answers_at_once && !ready && start.elapsed() < INSTANT.min(patience) {
            std::thread::yield_now();
            ready = poll(&mut watched, Duration::ZERO);
        }
        ready = ready || poll(&mut watched, patience);
        self.answers_at_once = ready && start.elapsed() < INSTANT;
        if !ready {
            return;
        }
        if watched[0].revents != 0 {
            sink(
                Stream::Out,
                read_ready(&mut process.stdout, &mut self.buffer),
            );
        }
        if watched[1].revents != 0 {
            sink(
                Stream::Err,
                read_ready(&mut process.stderr, &mut self.buffer),
            );
        }
        if watched[2].revents != 0 {
            self.write(&[]);
        }
    }

    /// Does not reap: until we do, no other process can be given this id or this group's.
    pub fn exit(&mut self) -> Option<Exit> {
        // SAFETY: all zeroes is a valid siginfo_t, waitid only writes to it, and the accessors
        // read the fields that it fills in for a child.
        unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
            libc::waitid(libc::P_PID, self.id(), &mut info, flags);
            (info.si_pid() != 0).then(|| match info.si_code {
                libc::CLD_EXITED => Exit::Status(info.si_status().into()),
                _ => Exit::Signal(info.si_status()),
            })
        }
    }

    pub fn memory_above(&mut self, limit: u64) -> Option<u64> {
        tree::memory_above(self.id(), limit)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        orphans::end(&mut self.process);
    }
}

/// Whether any of the descriptors became ready. Negative ones are skipped.
fn poll(watched: &mut [libc::pollfd], patience: Duration) -> bool {
    let milliseconds = patience.as_micros().div_ceil(1000) as libc::c_int;
    // SAFETY: the pointer and the length are those of one slice.
    unsafe {
        libc::poll(
            watched.as_mut_ptr(),
            watched.len() as libc::nfds_t,
            milliseconds,
        ) > 0
    }
}

fn descriptor(pipe: &Option<impl AsRawFd>) -> libc::c_int {
    pipe.as_ref().map_or(-1, AsRawFd::as_raw_fd)
}

/// Reads from a pipe that poll found ready, and closes it at end of file.
fn read_ready<'a>(pipe: &mut Option<impl Read>, buffer: &'a mut [u8]) -> &'a [u8] {
    match pipe.as_mut().map(|pipe| pipe.read(buffer)) {
        Some(Ok(count @ 1..)) => return &buffer[..count],
        Some(Err(error)) if error.kind() == ErrorKind::Interrupted => {}
        _ => *pipe = None,
    }
    &[]
}

pub(crate) fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

pub(crate) fn is_out_of_descriptors(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE))
}

/// From now on Ctrl-C and requests to terminate are counted instead of ending the program.
pub(crate) fn catch_interrupts() {
    extern "C" fn count(signal: libc::c_int) {
        let weight = match signal {
            libc::SIGINT => 1,
            libc::SIGXFSZ => 0, // Caught so that the write fails with an error we can report.
            _ => 2,
        };
        INTERRUPTS.fetch_add(weight, Ordering::Relaxed);
    }
    let handler = count as extern "C" fn(libc::c_int) as libc::sighandler_t;
    // SAFETY: the handler only adds to an atomic, which is safe in a signal.
    unsafe {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGXFSZ] {
            libc::signal(signal, handler);
        }
        // Under nohup, a hang-up stays ignored.
        if libc::signal(libc::SIGHUP, handler) == libc::SIG_IGN {
            libc::signal(libc::SIGHUP, libc::SIG_IGN);
        }
    }
}

/// Confines the calling thread, and the engines that it starts from now on, to these CPUs.
#[cfg(target_os = "linux")]
pub(crate) fn pin_thread(cpus: &[usize]) -> io::Result<()> {
    if cpus.iter().any(|&cpu| cpu >= libc::CPU_SETSIZE as usize) {
        return Err(ErrorKind::InvalidInput.into());
    }
    // SAFETY: all zeroes is the empty set, every index is inside it, and its true size is passed.
    let status = unsafe {
        let mut set: libc::cpu_set_t = std::mem::zeroed();
        cpus.iter().for_each(|&cpu| libc::CPU_SET(cpu, &mut set));
        libc::sched_setaffinity(0, size_of_val(&set), &set)
    };
    match status {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn pin_thread(_cpus: &[usize]) -> io::Result<()> {
    Err(io::Error::new(
        ErrorKind::Unsupported,
        "this system cannot pin a process to a CPU",
    ))
}
