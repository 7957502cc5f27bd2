//! The back end in a browser: what a web worker calls, and what it must provide.

use std::{cell::RefCell, sync::LazyLock};

use anyhow::Result;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use super::{
    messages::{Reply, Search},
    questions::Service,
    searches::PageEngine,
};
use crate::{engine::Options, eval::Weights, rules::Rule, support::stop::Stop};

/// A page's memory never shrinks, and a phone ends a page that takes much.
const MAX_MEMORY: usize = 96 << 20;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    fn report(reply: &str);
    fn is_stopped() -> bool;
}

static CLERK: LazyLock<Service> = LazyLock::new(|| Service {
    options: Options {
        max_memory: Some(MAX_MEMORY),
        ..Options::default()
    },
    ..Service::default()
});

thread_local! {
    static ENGINE: RefCell<PageEngine> = RefCell::default();
}

/// Takes a question and gives its reply, both as JSON.
#[wasm_bindgen]
pub fn ask(question: &str) -> String {
    let answer = || CLERK.answer(serde_json::from_str(question)?, &Stop::default());
    Reply::from(answer()).to_json()
}

/// Takes a search and gives its last reply. The others go to the host.
#[wasm_bindgen]
pub fn search(search: &str) -> String {
    let reply = || -> Result<Reply> {
        let search: Search = serde_json::from_str(search)?;
        let mut rules = rules_of(&search)?.into_iter();
        if let Some(rule) = rules.find(|&rule| !Weights::is_fetched(rule)) {
            return Ok(Reply::Needs(Weights::file_name(rule)));
        }
        let stop = Stop::when(is_stopped);
        let tell = |it: Reply| report(&it.to_json());
        Ok(ENGINE.with_borrow_mut(|it| it.answer(&CLERK, search, &stop, &tell).into()))
    };
    reply().unwrap_or_else(|error| Err(error).into()).to_json()
}

/// Takes a weights file, for the rule that it names.
#[wasm_bindgen]
pub fn give_weights(bytes: Vec<u8>) -> Result<(), JsError> {
    let weights = Weights::from_bytes(bytes);
    let weights = weights.map_err(|error| JsError::new(&format!("the weights: {error:#}")))?;
    weights.keep_as_fetched();
    Ok(())
}

fn rules_of(search: &Search) -> Result<Vec<Rule>> {
    let position = match search {
        Search::Bench => return Ok(Rule::ALL.into()),
        Search::Defend { .. } => return Ok(Vec::new()),
        Search::Act { position, .. }
        | Search::Analyse { position, .. }
        | Search::Prove { position, .. }
        | Search::Review { position, .. }
        | Search::Decide { position, .. }
        | Search::Attempt { position, .. } => position,
        Search::Tally { study, .. } | Search::Mine { study, .. } => &study.main_line(),
    };
    Ok(Vec::from_iter(
        position.stand()?.game.position.engine_rule(),
    ))
}
