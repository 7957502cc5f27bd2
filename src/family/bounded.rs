//! Joins any [`Game`] to the searches and to its picture.

use anyhow::Result;

use super::{
    contest::{Analysis, Contest, Solved},
    game::Game,
    parts::{Outcome, State},
    picture,
    search::Job,
};
use crate::{
    engine::{FULL_STRENGTH, Options},
    render::sheet::Sheet,
    rules::Colour,
    search::{Limits, WinKind},
    support::jobs,
};

struct Bounded {
    game: Box<dyn Game>,
    state: State,
}

/// A game at its start.
pub fn bounded(game: impl Game + 'static) -> Result<Box<dyn Contest>> {
    let game: Box<dyn Game> = Box::new(game);
    Ok(Box::new(Bounded {
        state: game.start(),
        game,
    }))
}

impl Bounded {
    fn job<'a>(&'a self, threads: usize, limits: &'a Limits) -> Result<Job<'a>> {
        Job::new(&*self.game, &self.state, threads, limits)
    }
}

impl Contest for Bounded {
    fn play(&mut self, text: &str) -> Result<String> {
        let play = self.game.read(&self.state, text)?;
        self.game.play(&mut self.state, play);
        Ok(self.game.write(play))
    }

    fn undo(&mut self) {
        self.state.undo();
    }

    fn mover(&self) -> Colour {
        self.state.mover()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.state.outcome()
    }

    fn legal(&self) -> Option<Vec<String>> {
        Some(
            self.game
                .moves(&self.state)
                .into_iter()
                .map(|play| self.game.write(play))
                .collect(),
        )
    }

    fn sheet(&self, hint: Option<&str>) -> Sheet {
        let hint = hint.and_then(|text| self.game.read(&self.state, text).ok());
        picture::sheet(&*self.game, &self.state, hint.map(|play| play.cell))
    }

    fn analyze(&mut self, options: &Options, limits: &Limits) -> Result<Analysis> {
        let mut job = self.job(options.threads, limits)?;
        Ok(match options.strength {
            FULL_STRENGTH => job.analyze(limits),
            strength => job.play_weakly(strength, &mut jobs::rng(options.seed, self.state.hash())),
        })
    }

    fn solve(&mut self, options: &Options, limits: &Limits, kind: WinKind) -> Result<Solved> {
        self.job(options.threads, limits)?.solve(kind)
    }

    fn count_games(&self, limits: &Limits) -> Result<Option<u64>> {
        self.job(1, limits)?.count_games()
    }

    fn has_own_marks(&self) -> bool {
        self.game.has_own_marks()
    }

    fn points(&self) -> Option<[u32; 2]> {
        self.game.points(&self.state)
    }
}
