//! Chooses between the GPUs and the CPUs, for all ranks together.

use crate::Equipment;
use crate::world::{Group, World};
use anyhow::Result;
use bfs_host::internals::partition::{Block, BlockSearcher, Role};
use bfs_host::{Backend, Engine};
use gpubfs::args::{BackendChoice, EngineArgs};
use gpubfs::{exit, terminal};

/// This rank's processor.
pub struct RankEngine<'a> {
    equipment: &'a dyn Equipment,
    choice: BackendChoice,
    /// Only `auto` keeps an error here, as its reason to fall back.
    engine: bfs_host::Result<Engine>,
}

impl<'a> RankEngine<'a> {
    /// Starts the driver, unless the CPU was chosen.
    pub fn open(world: &World, args: EngineArgs, equipment: &'a dyn Equipment) -> Result<Self> {
        let gpu = || match args.gpu.device {
            Some(device) => equipment.gpu(device),
            None => equipment.gpu(world.rank_on_machine() % equipment.gpu_count()?.max(1)),
        };
        let engine = match args.backend {
            BackendChoice::Auto => gpu(),
            BackendChoice::Gpu => Ok(gpu()?),
            BackendChoice::Cpu => Ok(Engine::cpu()),
        };
        Ok(Self {
            equipment,
            choice: args.backend,
            engine: engine.map(|engine| args.limit(engine)),
        })
    }

    /// Takes `block` to the processor.
    pub fn place(
        self,
        world: &World,
        block: Block,
        role: &Role,
    ) -> Result<(Box<dyn BlockSearcher>, Backend)> {
        let equipment = self.equipment;
        self.on_processor(world, |engine| equipment.searcher(&block, engine, role))
    }

    /// Does `work` on the processor. With `auto`, all ranks do it on the CPU if any has to.
    pub fn on_processor<T>(
        self,
        world: &World,
        work: impl Fn(&Engine) -> bfs_host::Result<T>,
    ) -> Result<(T, Backend)> {
        let place_on = |engine: Engine| anyhow::Ok((work(&engine)?, engine.backend()));
        let placed = self.engine.map_err(Into::into).and_then(place_on);
        if self.choice != BackendChoice::Auto {
            return placed;
        }
        let placed = placed.map_err(|error| exit::describe(&world.attribute(error)));
        let own_reason = placed.as_ref().err().map_or("", String::as_str);
        let reasons = world.share(Group::All, own_reason.as_bytes())?;
        let Some(reason) = reasons.iter().find(|reason| !reason.is_empty()) else {
            return placed.map_err(anyhow::Error::msg);
        };
        drop(placed);
        if world.is_root() {
            let reason = String::from_utf8_lossy(reason);
            terminal::note(format_args!("using the CPU: {reason}"));
        }
        place_on(Engine::cpu())
    }
}
