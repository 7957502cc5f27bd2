//! Answers what needs a search.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use web_time::Instant;

use super::{
    defence::HeldProof,
    lessons,
    messages::{Answer, Proved, Reply, Search},
    position::{Position, Standing},
    questions::Service,
    reviewed::Reviewed,
};
use crate::{
    engine::{Engine, Options},
    games::game::{Game, SolveRequest},
    proof::{Proof, ProofError},
    rules::Colour,
    search::Limits,
    solver::{FullSolveOptions, Verdict, WinKind},
    study::{
        analysis::{Analysis, Decisions, bench, review, review::MoveReview},
        puzzles,
        record::Record,
    },
    support::{jobs, stop::Stop},
};

const MOST_LINES: usize = 10;
/// The family's searches report nothing until they end, so the page gets a short one first, and
/// then longer ones by this factor.
const FIRST_ROUND: Duration = Duration::from_millis(100);
const ROUND_GROWTH: u32 = 4;

pub type Report<'a> = &'a (dyn Fn(Reply) + Sync);

/// One page's engine. It keeps its hash tables for as long as the page stays with one game.
#[derive(Default)]
pub struct PageEngine {
    game: Option<Game>,
    proof: HeldProof,
}

impl PageEngine {
    pub fn answer(
        &mut self,
        service: &Service,
        search: Search,
        stop: &Stop,
        report: Report,
    ) -> Result<Answer> {
        let options = &service.options;
        let limits = |millis: u32| {
            let time = Duration::from_millis(millis.into());
            Limits::default().with_time(time).with_stop(stop.clone())
        };
        Ok(match search {
            Search::Act {
                position,
                millis,
                level,
                seed,
            } => {
                let options = Options {
                    varies_openings: true,
                    ..options.clone().with_strength(level).with_seed(seed.into())
                };
                Answer::Act(self.act(position.stand()?, &options, &limits(millis))?)
            }
            Search::Analyse {
                position,
                millis,
                lines,
            } => {
                let game = self.take_up(position.stand()?.game)?;
                let limits = limits(millis).with_lines(lines.min(MOST_LINES));
                let analysis = with_book(service, game, |game| {
                    analyse(game, options, &limits.for_analysis(), report)
                });
                Answer::Analyse((&analysis?).into())
            }
            Search::Prove {
                position,
                millis,
                is_full,
                name,
            } => {
                let game = self.take_up(position.stand()?.game)?;
                let (proved, proof) = prove(game, options, &limits(millis), is_full)?;
                if let Some(proof) = proof {
                    self.proof.hold(name, proof);
                }
                Answer::Prove(proved)
            }
            Search::Defend {
                name,
                base64,
                tries,
            } => {
                if let Some(base64) = base64 {
                    let progress = |share| report(Reply::Progress(share));
                    self.proof.load(name.clone(), &base64, stop, &progress)?;
                }
                Answer::Defend(self.proof.answer(&name, &tries)?)
            }
            Search::Review {
                position,
                millis,
                names,
                opening_rule,
                times,
            } => {
                let record = Record {
                    names,
                    times: times.into_iter().map(u64::from).collect(),
                    ..position.stand()?.record()?.clone()
                };
                let opening = review::opening_moves(&record, position.opening, &opening_rule);
                let moves = judge(
                    &record,
                    opening,
                    self.fresh(options),
                    &limits(millis),
                    report,
                )?;
                Answer::Review(Reviewed::new(&record, moves)?)
            }
            Search::Attempt { position, millis } => {
                let record = last_move(&position)?;
                let judged =
                    judge(&record, 0, self.fresh(options), &limits(millis), &|_| ())?.pop();
                Answer::Attempt(judged.expect("the record has one move"))
            }
            Search::Decide {
                position,
                millis,
                near,
            } => {
                let standing = position.stand()?;
                let phase = standing.pending().context("the opening is over")?;
                let near = near.as_deref().map(str::parse).transpose()?;
                let limits = limits(millis).with_lines(MOST_LINES).for_analysis();
                let mut rng = jobs::rng(options.seed, 0);
                let valued = self
                    .fresh(options)
                    .value_decisions(phase, near, &limits, &mut rng)?;
                Answer::Decide(Decisions::new(phase, &valued))
            }
            Search::Tally {
                study,
                sides,
                sums,
                millis,
            } => {
                let (sums, limits) = (sums.unwrap_or_default(), limits(millis).for_analysis());
                Answer::Tally(lessons::tally(
                    &study,
                    sides,
                    sums,
                    &mut self.fresh(options),
                    &limits,
                )?)
            }
            Search::Mine { study, sides } => {
                let limits = Limits::default().with_nodes(puzzles::USUAL_NODES);
                let limits = limits.for_analysis().with_stop(stop.clone());
                Answer::Mine(lessons::mine(
                    &study,
                    sides,
                    &mut self.fresh(options),
                    &limits,
                )?)
            }
            Search::Bench => Answer::Bench(bench::run(Options::default(), bench::DEPTH, |_| ())?),
        })
    }

    /// An engine in place of the one that is kept, since there is memory for only one.
    fn fresh(&mut self, options: &Options) -> Engine {
        self.game = None;
        Engine::new(options.clone())
    }

    /// The game that is kept, moved to the position of `new` if it begins the same way.
    fn take_up(&mut self, new: Game) -> Result<&mut Game> {
        let start = |game: &Game| {
            let record = game.position.record();
            let record = record.map(|it| (it.rule, it.size, it.setup.clone(), it.first));
            (game.name, game.variant().clone(), record)
        };
        let game = match self.game.take().filter(|old| start(old) == start(&new)) {
            Some(mut old) => {
                old.truncate(0);
                old.play_all(new.moves()).map(|()| old)?
            }
            None => new,
        };
        Ok(self.game.insert(game))
    }

    fn act(&mut self, now: Standing, options: &Options, limits: &Limits) -> Result<Vec<String>> {
        let pending = now.pending().cloned();
        let game = self.take_up(now.game)?;
        let Some(phase) = pending else {
            let analysis = game.analyze(options, limits, None)?;
            return Ok(vec![analysis.best_move().into()]);
        };
        let mut rng = jobs::rng(options.seed, phase.history().len() as u64);
        let actions = game.position.open(&phase, options, limits, &mut rng)?;
        Ok(actions.iter().map(ToString::to_string).collect())
    }
}

/// Only analysis uses the book: a weak level's moves should neither come from it nor go into it.
#[cfg(feature = "cli")]
fn with_book<T>(
    service: &Service,
    game: &mut Game,
    work: impl FnOnce(&mut Game) -> Result<T>,
) -> Result<T> {
    if service.book.is_none() || game.position.record().is_none() {
        return work(game);
    }
    game.position.use_book(service.book.clone())?;
    let result = crate::study::book::surviving_damage(|| work(game));
    game.position.use_book(None).and(result)
}

#[cfg(not(feature = "cli"))]
fn with_book<T>(_: &Service, game: &mut Game, work: impl FnOnce(&mut Game) -> T) -> T {
    work(game)
}

fn analyse(
    game: &mut Game,
    options: &Options,
    limits: &Limits,
    report: Report,
) -> Result<Analysis> {
    let mut tell = |analysis: &Analysis| report(Reply::Outlooks(analysis.into()));
    if game.position.record().is_some() {
        return game.analyze(options, limits, Some(&mut tell));
    }
    let mut left = limits.clock.turn.unwrap_or_default();
    let mut round = FIRST_ROUND;
    loop {
        // A last round that was shorter than the one before it would know less.
        let time = if left < round * 2 { left } else { round };
        let analysis = game.analyze(options, &limits.clone().with_time(time), Some(&mut tell))?;
        (left, round) = (left - time, round * ROUND_GROWTH);
        let mut verdicts = analysis.lines.iter().map(|line| line.verdict);
        if verdicts.all(|it| it != Verdict::Unknown) || left.is_zero() || limits.stop.is_raised() {
            return Ok(analysis);
        }
        tell(&analysis);
    }
}

/// The proof comes with it only if it is verified.
fn prove(
    game: &mut Game,
    options: &Options,
    limits: &Limits,
    is_full: bool,
) -> Result<(Proved, Option<Proof>)> {
    let deadline = Instant::now() + limits.clock.turn.unwrap_or_default();
    let request = SolveRequest {
        kind: WinKind::Vct,
        with_proof: game.position.record().is_some(),
        counts_games: false,
        settles_each: false,
    };
    let solved = if is_full {
        game.solve_fully(options, limits, FullSolveOptions::default())?
    } else {
        game.solve(options, limits, request)?
    };
    let stop = limits.stop.clone();
    let stop = Stop::when(move || stop.is_raised() || Instant::now() > deadline);
    let positions = solved.proof.as_ref().map(|proof| proof.verify_until(&stop));
    ensure!(!limits.stop.is_raised(), "interrupted");
    let proved = match positions.transpose() {
        Err(ProofError::Stopped) => Proved {
            result: Verdict::Unknown,
            proof: None,
            positions: None,
            is_unchecked: true,
        },
        positions => Proved {
            result: solved.verdict,
            positions: positions.context("the proof is not valid")?,
            proof: solved.proof.as_ref().map(Proof::to_json),
            is_unchecked: false,
        },
    };
    let proof = solved.proof.filter(|_| !proved.is_unchecked);
    Ok((proved, proof))
}

fn judge(
    record: &Record,
    opening: usize,
    mut engine: Engine,
    limits: &Limits,
    report: Report,
) -> Result<Vec<MoveReview>> {
    let mut done = 0.0;
    let limits = limits.clone().for_analysis();
    review::review(record, opening, &mut engine, &limits, || {
        done += 1.0;
        report(Reply::Progress(done / (record.moves.len() + 1) as f32));
    })
}

/// A record of only the position's last move, with all the stones before it set up.
fn last_move(position: &Position) -> Result<Record> {
    let mut record = position.stand()?.record()?.clone();
    let last = record.moves.pop().context("there is no move to judge")?;
    let board = record.replay()?;
    Ok(Record {
        setup: Colour::BOTH.map(|colour| board.stones(colour).collect()),
        first: board.to_move(),
        moves: vec![last],
        ..record
    })
}
