//! A match's results as PGN without moves, which is what Ordo and BayesElo rate engines from.

use super::standings::Standings;
use crate::rules::Colour;

const EVENT: &str = "[Event \"Ainthu match\"]\n";

pub fn pgn(standings: &Standings) -> String {
    let mut text = String::new();
    for (number, names, winner) in standings.results() {
        let [black, white] = names.map(|name| name.replace('\\', r"\\").replace('"', "\\\""));
        let result = match winner {
            Some(Colour::White) => "1-0",
            Some(Colour::Black) => "0-1",
            None => "1/2-1/2",
        };
        text += &format!(
            "{EVENT}[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"{number}\"]\n\
                 [White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\n{result}\n\n"
        );
    }
    text
}
