//! Joins any [`Rules`] to the searches and to its picture.

use anyhow::{Result, ensure};

use super::{
    parts::{Ply, State},
    picture,
    rules::Rules,
    search::SearchRun,
};
use crate::{
    engine::{FULL_STRENGTH, Options},
    games::game::{Ending, OnIteration, Playable, Side},
    rules::Colour,
    search::Limits,
    solver::{Verdict, WinKind},
    study::{
        analysis::{Analysis, GameCount, SettledMove, Solved},
        render::Picture,
    },
    support::jobs,
};

struct Bounded {
    rules: Box<dyn Rules>,
    state: State,
}

/// A game at its start.
pub fn bounded(rules: impl Rules + 'static) -> Result<Box<dyn Playable>> {
    let rules: Box<dyn Rules> = Box::new(rules);
    Ok(Box::new(Bounded {
        state: rules.start(),
        rules,
    }))
}

impl Bounded {
    fn run<'a>(&'a self, options: &Options, limits: &'a Limits) -> Result<SearchRun<'a>> {
        SearchRun::new(&*self.rules, &self.state, options, limits)
    }
}

impl Playable for Bounded {
    fn play(&mut self, text: &str) -> Result<String> {
        let play = self.rules.read(&self.state, text)?;
        self.rules.play(&mut self.state, play);
        Ok(self.rules.write(play))
    }

    fn undo(&mut self) {
        self.state.undo();
    }

    fn mover(&self) -> Colour {
        self.state.mover()
    }

    fn mover_after(&self, plies: usize) -> Colour {
        self.rules.mover(self.state.ply() + plies as Ply)
    }

    fn outcome(&self) -> Option<Ending> {
        self.state.outcome()
    }

    fn legal(&self) -> Option<Vec<String>> {
        Some(
            self.rules
                .moves(&self.state)
                .into_iter()
                .map(|play| self.rules.write(play))
                .collect(),
        )
    }

    fn picture(&self, hint: Option<&str>, margin: usize) -> Picture {
        let hint = hint.and_then(|text| self.rules.read(&self.state, text).ok());
        let caption = self.points().map(|[x, o]| format!("Points: X {x}, O {o}"));
        Picture {
            caption,
            ..picture::picture(
                &*self.rules,
                &self.state,
                hint.map(|play| play.cell),
                margin,
            )
        }
    }

    fn analyze(&mut self, options: &Options, limits: &Limits, _: OnIteration) -> Result<Analysis> {
        let mut run = self.run(options, limits)?;
        Ok(match options.strength {
            FULL_STRENGTH => run.analyze(limits),
            strength => run.play_weakly(strength, &mut jobs::rng(options.seed, self.state.hash())),
        })
    }

    fn solve(&mut self, options: &Options, limits: &Limits, kind: WinKind) -> Result<Solved> {
        self.run(options, limits)?.solve(kind)
    }

    fn settle_each(
        &mut self,
        options: &Options,
        limits: &Limits,
        kind: WinKind,
    ) -> Result<Vec<SettledMove>> {
        ensure!(kind != WinKind::Vcf, "in this game --all takes no --kind");
        let legal = self.legal().unwrap_or_default();
        let limits = limits.clone().with_lines(legal.len()).for_analysis();
        let lines = self.run(options, &limits)?.analyze(&limits).lines;
        let settled = |played: String| {
            let found = lines.iter().find(|it| it.line[0] == played);
            SettledMove {
                result: found.map_or(Verdict::Unknown, |it| it.verdict),
                played,
            }
        };
        Ok(legal.into_iter().map(settled).collect())
    }

    fn count_games(&self, limits: &Limits) -> Result<GameCount> {
        self.run(&Options::default(), limits)?
            .count_games()
            .map(GameCount)
    }

    fn line_length(&self) -> Option<usize> {
        Some(self.rules.parts().grid.row)
    }

    fn has_own_marks(&self) -> bool {
        self.rules.has_own_marks()
    }

    fn stones_left(&self) -> Option<[u32; 2]> {
        self.rules.stones_left(&self.state)
    }

    fn vanished(&self) -> Option<Side> {
        self.rules.parts().gravity.vanished(&self.state)
    }

    fn points(&self) -> Option<[u32; 2]> {
        self.rules.points(&self.state)
    }
}
