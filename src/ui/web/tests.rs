//! The messages, as JSON in and JSON out. `web/tests` has the page itself, in a browser.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{messages::Reply, questions::Service, searches::PageEngine};
use crate::{games::catalogue, rules::opening::OpeningRule, support::stop::Stop};

fn value_of(reply: Reply) -> Result<Value, String> {
    let reply: Value = serde_json::from_str(&reply.to_json()).unwrap();
    match reply["kind"].as_str() {
        Some("done") => Ok(reply["body"]["value"].clone()),
        _ => Err(reply["body"].as_str().unwrap().into()),
    }
}

fn ask(question: Value) -> Result<Value, String> {
    let question = serde_json::from_value(question).unwrap();
    value_of(Service::default().answer(question, &Stop::default()).into())
}

fn search(engine: &mut PageEngine, search: Value) -> Result<Value, String> {
    let search = serde_json::from_value(search).unwrap();
    let answer = engine.answer(&Service::default(), search, &Stop::default(), &|_| ());
    value_of(answer.into())
}

fn position(game: &str, moves: &str) -> Value {
    let path = moves.split_whitespace().map(|it| json!({ "played": it }));
    let game = match game {
        "renju" => json!({ "name": "gomoku", "rule": game, "flags": {} }),
        _ => json!({ "name": game, "flags": {} }),
    };
    json!({ "game": game, "path": path.collect::<Vec<_>>() })
}

fn view(position: &Value) -> Result<Value, String> {
    ask(json!({ "type": "view", "position": position }))
}

fn open(text: &str) -> Result<Value, String> {
    let base64 = BASE64_STANDARD.encode(text);
    let opened = ask(json!({ "type": "open", "name": "", "base64": base64 }))?;
    Ok(opened["study"].clone())
}

/// Has the engine act, and adds what it did to the position.
fn act(engine: &mut PageEngine, position: &mut Value) {
    let request =
        json!({ "type": "act", "position": position, "millis": 20, "level": 20, "seed": 1 });
    let acted = search(engine, request).unwrap();
    let steps = acted.as_array().unwrap().iter();
    let path = position["path"].as_array_mut().unwrap();
    path.extend(steps.map(|it| json!({ "played": it })));
}

#[test]
fn every_game_is_drawn_whole_and_its_link_leads_back_to_it() {
    let mut engine = PageEngine::default();
    for game in catalogue::descriptions() {
        let mut position = position(game.name, "");
        let movers = view(&position).unwrap()["movers"].clone();
        for ply in 0..4 {
            assert_eq!(view(&position).unwrap()["mover"], movers[ply]);
            act(&mut engine, &mut position);
        }
        let picture = view(&position).unwrap()["picture"].clone();
        let [columns, rows, spots] =
            ["columns", "rows", "spots"].map(|it| picture[it].as_array().unwrap());
        let layers = picture["layers"].as_u64().unwrap() as usize;
        assert_eq!(spots.len(), layers * columns.len() * rows.len());
        assert_eq!(spots.iter().filter(|it| !it["stone"].is_null()).count(), 4);
        assert!(picture["is_endless"] == true || rows.last().unwrap() == "1");

        let link = ask(json!({ "type": "link", "position": position })).unwrap();
        let study = open(&format!("https://example.org/{}", link.as_str().unwrap())).unwrap();
        let reopened = json!({ "game": study["game"], "path": study["nodes"] });
        assert_eq!(view(&reopened).unwrap()["picture"], picture, "{link}");
    }
}

#[test]
fn the_engine_gets_through_every_opening_rule_a_seat_at_a_time() {
    let mut engine = PageEngine::default();
    for rule in OpeningRule::ALL {
        let mut position = position("renju", "");
        position["opening"] = json!(rule);
        let mut now = view(&position).unwrap();
        assert!(!now["pending"].is_null());
        while !now["pending"].is_null() {
            act(&mut engine, &mut position);
            now = view(&position).unwrap();
        }
        assert_eq!(now["seat"] != now["mover"], now["is_swapped"], "{rule}");
    }
}

#[test]
fn a_record_that_is_opened_and_saved_loses_nothing() {
    let sgf = "(;SZ[12]RU[renju]PB[A\\]]EV[Club]AB[aa:ab]PL[W]C[root]XX[kept];W[ff]LB[cc:x]TR[dd]\
               (;B[gg]C[main];AE[ff]AW[bb]PL[B];B[ee])(;B[]BM[2]))";
    let study = open(sgf).unwrap();
    let saved = ask(json!({ "type": "save", "study": study, "format": "sgf" })).unwrap();
    assert_eq!(saved["losses"], "");
    let bytes = BASE64_STANDARD.decode(saved["base64"].as_str().unwrap());
    let text = String::from_utf8(bytes.unwrap()).unwrap();
    for part in [
        "XX[kept]", "TR[dd]", "LB[cc:x]", "AE[ff]", "B[]BM[2]", "PB[A\\]]",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
    let again = open(&text).unwrap();
    let after_root = |study: &Value| study["nodes"].as_array().unwrap()[1..].to_vec();
    assert_eq!(after_root(&again), after_root(&study));
    assert_eq!(
        again["nodes"][0]["setup"],
        json!([["a12", "black"], ["a11", "black"]])
    );
    assert_eq!(again["details"], study["details"]);
}

#[test]
fn a_request_that_makes_no_sense_gets_its_cause() {
    let set_up = |game, cell| {
        let mut position = position(game, "");
        position["path"] = json!([{ "setup": [[cell, "black"]] }]);
        position
    };
    for (position, cause) in [
        (position("chess", ""), "no game named"),
        (position("renju", "h8 h8"), "already taken"),
        (position("renju", "h99"), "off the"),
        (position("tictactoe", "a1 b1 a2 b2 a3 c3"), "after the end"),
        (set_up("renju", "z1"), "off the"),
        (set_up("tictactoe", "a1"), "only in gomoku"),
    ] {
        let error = view(&position).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    let over = position("renju", "a1 b1 a2 b2 a3 b3 a4 b4 a5");
    let request = json!({ "type": "analyse", "position": over, "millis": 0, "lines": 0 });
    let error = search(&mut PageEngine::default(), request).unwrap_err();
    assert!(error.contains("the game is over"), "{error}");
    let huge = format!("(;SZ[50]{})", ";AB[aa:XX]".repeat(500));
    assert!(
        open(&huge)
            .unwrap_err()
            .contains("more than the page holds")
    );
}
