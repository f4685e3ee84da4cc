//! Progress on standard error. It shows only on a terminal, and only once work has taken a while.

use crate::terminal;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// Work that ends sooner than this shows nothing.
const DELAY: Duration = Duration::from_millis(300);
const REDRAW: Duration = Duration::from_millis(100);

/// A progress line, cleared when dropped.
pub struct Indicator {
    bar: ProgressBar,
    /// Dropping the sender stops the thread that draws.
    drawing: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Indicator {
    /// For work of unknown length.
    pub fn spinner(message: &str) -> Self {
        Self::start(message, None, "{spinner} {elapsed} {wide_msg}")
    }

    /// For `total` steps.
    pub fn steps(message: &str, total: usize) -> Self {
        let template = "{bar:24} {human_pos}/{human_len}, {eta} left  {wide_msg}";
        Self::start(message, Some(total as u64), template)
    }

    /// For reading `total` bytes, where that is known.
    pub fn bytes(message: &str, total: Option<u64>) -> Self {
        let template = match total {
            Some(_) => "{bar:24} {bytes}/{total_bytes} {elapsed}  {wide_msg}",
            None => "{spinner} {bytes} {elapsed}  {wide_msg}",
        };
        Self::start(message, total, template)
    }

    /// For work whose results go to the terminal, and show its progress themselves.
    pub fn hidden() -> Self {
        Self {
            bar: ProgressBar::hidden(),
            drawing: None,
        }
    }

    fn start(message: &str, total: Option<u64>, template: &str) -> Self {
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden())
            .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
            .with_message(terminal::escape(message).into_owned());
        let drawing = io::stderr().is_terminal().then(|| {
            let (stop, stopped) = mpsc::channel();
            let bar = bar.clone();
            let thread = thread::spawn(move || {
                let still_working =
                    |wait| stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
                if still_working(DELAY) {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    while still_working(REDRAW) {
                        bar.tick();
                    }
                }
            });
            (stop, thread)
        });
        Self { bar, drawing }
    }

    /// Counts one step as done.
    pub fn step(&self) {
        self.bar.inc(1);
    }

    /// For work that finds out itself how many steps it has.
    pub fn set(&self, done: u32, total: u32) {
        self.bar.set_length(total.into());
        self.bar.set_position(done.into());
    }

    /// Says how far the work has come.
    pub fn say(&self, message: String) {
        self.bar.set_message(message);
    }

    /// A callback that sets how much is done.
    pub fn reporter(&self) -> impl Fn(u64) + Send + Sync + 'static + use<> {
        let bar = self.bar.clone();
        move |done| bar.set_position(done)
    }
}

impl Drop for Indicator {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.drawing.take() {
            drop(stop);
            let _ = thread.join();
        }
        self.bar.finish_and_clear();
    }
}
