//! Wall times, and the table that shows them.

use std::time::{Duration, Instant};

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    let result = work();
    (result, start.elapsed())
}

/// The times of one row, in the order taken.
#[derive(Default)]
pub struct Times(Vec<Duration>);

impl Times {
    pub fn heading(title: &str) {
        let title = format!("{title}, in ms");
        println!("\n{title:<46}   median      min      max    first");
    }

    pub fn push(&mut self, time: Duration) {
        self.0.push(time);
    }

    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let (result, time) = timed(work);
        self.push(time);
        result
    }

    pub fn print(mut self, name: &str) {
        let (first, len) = (self.0[0], self.0.len());
        self.0.sort_unstable();
        print!("{name:<46}");
        for time in [self.0[len / 2], self.0[0], self.0[len - 1], first] {
            print!("{:9.3}", time.as_secs_f64() * 1e3);
        }
        println!();
    }
}
