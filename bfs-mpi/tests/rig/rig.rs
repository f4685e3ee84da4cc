//! `gpubfs-mpi` on emulated GPUs, with short messages, and with the fault that `FAULT` names.
//!
//! With `ALONE` set it is `gpubfs`, which Cargo does not build for this crate's tests.

use bfs_host::internals::partition::{
    Block, BlockSearcher, Level, Mail, Role, Side, SlotLabels, Topic,
};
use bfs_host::internals::{EmulatorSettings, emulated_engine};
use bfs_host::{Engine, Error, Result};
use bfs_mpi::Equipment;
use std::env;
use std::process::{self, ExitCode};

fn main() -> ExitCode {
    if env::var_os("ALONE").is_some() {
        return gpubfs::exit::status(gpubfs::args::parse().and_then(gpubfs::commands::execute));
    }
    let fault = env::var("FAULT").unwrap_or_default();
    bfs_mpi::main(&Rig { fault })
}

struct Rig {
    fault: String,
}

impl Equipment for Rig {
    fn gpu_count(&self) -> Result<u32> {
        Ok(3)
    }

    fn gpu(&self, device: u32) -> Result<Engine> {
        let rank = env::var("OMPI_COMM_WORLD_RANK").unwrap_or_default();
        // In one write, so that the ranks' lines do not mix.
        let line = format!("rig: rank {rank} opens GPU {device}\n");
        eprint!("{line}");
        let mut settings = EmulatorSettings {
            seed: device.into(),
            ..Default::default()
        };
        match self.fault.as_str() {
            "no-card" => return Err(Error::NoDevice),
            "small-card" => settings.memory_bytes = 1000,
            _ => {}
        }
        Ok(emulated_engine(settings))
    }

    fn searcher(&self, block: &Block, on: &Engine, role: &Role) -> Result<Box<dyn BlockSearcher>> {
        Ok(Box::new(Faulty {
            sound: block.searcher(on, role)?,
            fault: self.fault.clone(),
            pushes: 0,
        }))
    }

    /// This splits nearly every message, and in the middle of its words.
    fn max_message_bytes(&self) -> usize {
        13
    }
}

struct Faulty {
    sound: Box<dyn BlockSearcher>,
    fault: String,
    pushes: u32,
}

impl BlockSearcher for Faulty {
    fn start(&mut self, sources: &[u32], targets: &[u32], labels: SlotLabels) -> Result<()> {
        self.sound.start(sources, targets, labels)
    }

    fn level(&mut self) -> Result<Level> {
        self.sound.level()
    }

    fn push(&mut self) -> Result<()> {
        self.pushes += 1;
        self.sound.push()
    }

    fn pull(&mut self) -> Result<()> {
        self.sound.pull()
    }

    /// Goes wrong on the second level, or with the parents.
    fn send(&mut self, topic: Topic, side: Side) -> Result<Mail<'_>> {
        let mut mail = self.sound.send(topic, side)?;
        match self.fault.as_str() {
            "misattributes" if topic == Topic::Answers => {
                let parents = mail.outgoing.iter_mut().flat_map(|answer| answer.to_mut());
                parents.for_each(|parent| *parent ^= 1);
            }
            _ if self.pushes != 2 || topic != Topic::Finds => {}
            "misses" => mail.outgoing.fill(Vec::new().into()),
            "invents" => mail.outgoing[0].to_mut().push(40),
            "fails" => return Err(Error::Cancelled),
            "panics" => panic!("as the test asked"),
            "dies" => process::abort(),
            _ => {}
        }
        Ok(mail)
    }

    fn receive(&mut self, topic: Topic, side: Side, lens: &[usize]) -> Result<()> {
        self.sound.receive(topic, side, lens)
    }

    fn finish(&mut self) -> Result<()> {
        self.sound.finish()
    }

    fn deliver(&mut self) -> Result<SlotLabels> {
        self.sound.deliver()
    }
}
