//! The fast layer against slow, obvious versions built on the plain rules.

use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;

use super::*;
use crate::{
    rules::{Board, Colour, Content, DIRECTIONS, Outcome, Point, Rule, Symmetry},
    testing::{boards, cases, drawn, found_in, json_points, published_positions},
};

const SMALL: &[(i64, i64)] = &[(9, 9), (15, 15), (7, 12)];
const ALL_SIZES: &[(i64, i64)] = &[(5, 5), (15, 15), (20, 20), (5, 100), (64, 9), (100, 100)];

/// The class of the stone in the middle of `line`, by trying every move on it.
fn naive_class(
    rule: Rule,
    colour: Colour,
    line: [Content; 13],
    known: &mut HashMap<[u8; 13], Class>,
) -> Class {
    use Class::*;
    let own = Content::Stone(colour);
    let enemy = Content::Stone(!colour);
    let key = line.map(|cell| {
        [own, enemy, Content::Wall]
            .iter()
            .position(|&kind| kind == cell)
            .unwrap_or(3) as u8
    });
    if let Some(&class) = known.get(&key) {
        return class;
    }
    let ends = |line: &[Content; 13]| {
        (
            (0..6).rfind(|&i| line[i] != own).unwrap_or(0),
            (7..13).find(|&i| line[i] != own).unwrap_or(12),
        )
    };
    let length = |line: &[Content; 13]| ends(line).1 - ends(line).0 - 1;
    let is_five = |line: &[Content; 13]| {
        rule.wins(
            colour,
            length(line),
            line[ends(line).0] == enemy && line[ends(line).1] == enemy,
        )
    };
    let moves = |line: [Content; 13], stone| {
        (1..12)
            .filter(move |&i| line[i] == Content::Empty)
            .map(move |i| std::array::from_fn(|j| if j == i { stone } else { line[j] }))
    };
    let threatens_five = |line| moves(line, own).any(|next| is_five(&next));
    let class = if is_five(&line) {
        Five
    } else if rule.has_fouls(colour) && length(&line) > 5 {
        Overline
    } else if threatens_five(line) {
        match moves(line, enemy).all(threatens_five) {
            true if rule.has_fouls(colour) && length(&line) < 4 => SplitFours,
            true => OpenFour,
            false => Four,
        }
    } else {
        let next: Vec<Class> = moves(line, own)
            .map(|next| naive_class(rule, colour, next, known))
            .collect();
        let ways = |low, high| {
            next.iter()
                .filter(|class| (low..=high).contains(*class))
                .count()
        };
        match [
            (OpenFour, OpenFour),
            (Four, Four),
            (OpenThree, FreeThree),
            (ClosedThree, WideClosedThree),
            (OpenTwo, FreeTwo),
            (ClosedTwo, ClosedTwo),
        ]
        .map(|(low, high)| ways(low, high))
        {
            [(2..), ..] => FreeThree,
            [1, ..] => OpenThree,
            [_, (3..), ..] => WideClosedThree,
            [_, (1..), ..] => ClosedThree,
            [_, _, (4..), ..] => FreeTwo,
            [_, _, 3, ..] => WideTwo,
            [_, _, (1..), ..] => OpenTwo,
            [_, _, _, (1..), ..] => ClosedTwo,
            [.., (1..), _] => OpenOne,
            [.., (1..)] => ClosedOne,
            _ => Dead,
        }
    };
    known.insert(key, class);
    class
}

fn points(position: &Position, cells: impl IntoIterator<Item = Cell>) -> BTreeSet<Point> {
    cells
        .into_iter()
        .map(|cell| position.geometry().point(cell))
        .collect()
}

fn images(board: &Board) -> impl Iterator<Item = Board> + '_ {
    Symmetry::all(board.size()).map(|symmetry| board.reflected(symmetry))
}

fn after(board: &Board, point: Point) -> (Board, Option<Outcome>) {
    let mut next = board.clone();
    let outcome = next.play(point).unwrap();
    (next, outcome)
}

fn can_make_five(board: &Board, colour: Colour) -> bool {
    board
        .empty_points()
        .any(|point| board.makes_five(point, colour))
}

/// Whether quick wins really lead to a five within `plies`, against every reply by the plain rules.
fn quick_wins_hold(board: &Board, position: &mut Position, plies: i32) -> bool {
    let us = board.to_move();
    if can_make_five(board, us) {
        return true;
    }
    let Some(win) = position.quick_win().filter(|win| win.plies <= plies) else {
        return false;
    };
    let (next, outcome) = after(board, position.geometry().point(win.cell));
    position.make(win.cell);
    let holds = outcome.is_none()
        && next.empty_points().all(|reply| match after(&next, reply) {
            (_, Some(outcome)) => outcome.winner() == Some(us),
            (replied, None) => {
                position.make(position.geometry().cell(reply));
                let holds = quick_wins_hold(&replied, position, win.plies - 2);
                position.undo();
                holds
            }
        });
    position.undo();
    holds
}

fn assert_same(position: &mut Position, board: &Board) {
    let mut rebuilt = Position::new(board);
    assert_eq!(
        (position.hash(), position.to_move()),
        (rebuilt.hash(), rebuilt.to_move())
    );
    assert_eq!(
        points(position, position.empty_cells()),
        board.empty_points().collect()
    );
    assert!(
        position
            .empty_cells()
            .all(|cell| position.spot(cell) == rebuilt.spot(cell))
    );
    for colour in Colour::BOTH {
        use Threat::*;
        for threat in [Foul, Three, DoubleThree, Four, FourThree, OpenFour, Five] {
            let scanned = position
                .empty_cells()
                .filter(|&cell| position.threat(cell, colour) == threat);
            assert!(position.cells(colour, threat).eq(scanned));
        }
    }
    position.mark_candidates();
    rebuilt.mark_candidates();
    assert!(position.candidates().eq(rebuilt.candidates()));
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn classes_match_a_naive_line_scanner(board in boards(SMALL, false)) {
        let mut known = [HashMap::new(), HashMap::new()];
        for board in images(&board) {
            let position = Position::new(&board);
            for (point, colour) in board.empty_points().flat_map(|point| Colour::BOTH.map(|colour| (point, colour))) {
                let naive = DIRECTIONS.map(|direction| {
                    let at = |i: usize| board.size().step(point, direction, i as i32 - 6).map_or(Content::Wall, |cell| board.at(cell));
                    let line = std::array::from_fn(|i| if i == 6 { Content::Stone(colour) } else { at(i) });
                    naive_class(board.rule(), colour, line, &mut known[colour.index()])
                });
                let spot = position.spot(position.geometry().cell(point));
                prop_assert_eq!(spot.classes[colour.index()].all(), naive, "{} {}", point, colour);
                let code = Code::new(naive, board.rule().has_fouls(colour));
                prop_assert_eq!(position.codes(position.geometry().cell(point))[colour.index()], code);
                prop_assert_eq!(position.threat(position.geometry().cell(point), colour), code.threat());
            }
        }
    }

    #[test]
    fn make_and_undo_match_a_rebuild(board in boards(ALL_SIZES, false), symmetry in 0..8usize, steps in prop::collection::vec(any::<u16>(), 30)) {
        let mut line = vec![board.reflected(Symmetry::cycling(board.size(), symmetry))];
        let mut position = Position::new(&line[0]);
        for step in steps {
            let mut board = line[line.len() - 1].clone();
            position.mark_candidates();
            let near: Vec<Cell> = position.candidates().collect();
            if step % 3 == 0 && line.len() > 1 {
                position.undo();
                line.pop();
            } else if step % 11 == 0 || near.is_empty() {
                position.pass();
                board.set_to_move(!board.to_move());
                line.push(board);
            } else {
                let cell = near[usize::from(step) % near.len()];
                position.make(cell);
                crate::testing::play_on(&mut board, position.geometry().point(cell));
                line.push(board);
            }
            assert_same(&mut position, &line[line.len() - 1]);
        }
    }

    #[test]
    fn candidates_are_the_cells_near_any_stone(board in boards(ALL_SIZES, false)) {
        let mut position = Position::new(&board);
        position.mark_candidates();
        let is_near = |point: Point, stone: Point| {
            let (dx, dy) = (point.x.abs_diff(stone.x), point.y.abs_diff(stone.y));
            board.at(stone) != Content::Wall && point.distance(stone) <= if dx == 0 || dy == 0 || dx == dy { 4 } else { 2 }
        };
        let naive = board.empty_points().filter(|&point| board.moves().iter().any(|&stone| is_near(point, stone)));
        prop_assert_eq!(points(&position, position.candidates()), naive.collect());
    }
}

proptest! {
    #![proptest_config(cases(600))]

    #[test]
    fn fouls_match_the_plain_rules(board in boards(SMALL, false)) {
        let mut renju = Board::new(board.size(), Rule::Renju);
        board.moves().iter().for_each(|&point| renju.place(point, board.at(point)).unwrap());
        for board in images(&renju) {
            let mut position = Position::new(&board);
            for point in board.empty_points() {
                prop_assert_eq!(position.is_legal(position.geometry().cell(point)), board.foul(point, Colour::Black).is_none(), "{}", point);
            }
        }
    }

    #[test]
    fn blocks_are_exactly_the_moves_that_leave_no_five(board in boards(SMALL, false)) {
        let us = board.to_move();
        let them = !board.to_move();
        for board in images(&board).filter(|board| can_make_five(board, them)) {
            let mut position = Position::new(&board);
            let blocks = position.five_blocks();
            let naive = board.empty_points().filter(|&point| board.foul(point, us).is_none() && !can_make_five(&after(&board, point).0, them));
            prop_assert_eq!(points(&position, blocks.iter().copied()), naive.collect());
        }
    }

    #[test]
    fn defences_are_exactly_the_moves_that_leave_no_quick_win(board in boards(SMALL, true)) {
        for board in images(&board) {
            let mut position = Position::new(&board);
            let Some(defences) = position.defences().filter(|defences| defences.complete) else { continue };
            let us = board.to_move();
            let open_four = position.has(!board.to_move(), Threat::OpenFour);
            let listed: Vec<Cell> = defences.moves(&position).collect();
            prop_assert_eq!(listed.len(), points(&position, listed.iter().copied()).len());
            for cell in position.empty_cells().collect::<Vec<_>>() {
                let is_four = position.threat(cell, us) >= Threat::Four;
                if position.is_legal(cell) && !is_four {
                    position.make(cell);
                    let wins = position.quick_win().is_some_and(|win| win.plies <= if open_four { 3 } else { 5 });
                    position.undo();
                    // Against a four-three a listed move may still lose in another way.
                    prop_assert!(if listed.contains(&cell) { !(wins && open_four) } else { wins }, "{}", position.geometry().point(cell));
                }
                prop_assert!(!is_four || listed.contains(&cell));
            }
        }
    }

}

#[test]
fn quick_wins_hold_against_every_reply() {
    let cases = (boards(&[(9, 9), (7, 12)], true), 0..8usize);
    let won = found_in(cases, 100, |(board, symmetry)| {
        let board = board.reflected(Symmetry::cycling(board.size(), symmetry));
        Position::new(&board).quick_win().map(|win| (board, win))
    });
    for (board, win) in won {
        assert!(
            quick_wins_hold(&board, &mut Position::new(&board), win.plies),
            "{board:?}"
        );
    }
}

/// Checks that the marked cells are white's defences, or its blocks if black has a four.
fn assert_answers(rule: Rule, diagram: &str) {
    let (mut board, marks) = drawn(rule, diagram);
    board.set_to_move(Colour::White);
    let mut position = Position::new(&board);
    let cells = if position.has(Colour::Black, Threat::Five) {
        position.five_blocks()
    } else {
        position.defences().unwrap().cells
    };
    assert_eq!(
        points(&position, cells.iter().copied()),
        marks.into_iter().collect(),
        "{rule} {diagram}"
    );
}

#[test]
fn answers_on_one_line() {
    assert_answers(Rule::Freestyle, ". . * X X X * . .");
    assert_answers(Rule::Freestyle, ". * X X * X * .");
    assert_answers(Rule::Freestyle, "O * X X X * * .");
    assert_answers(Rule::Freestyle, ". X X X X .");
    assert_answers(Rule::Standard, "X . X X X X *");
    assert_answers(Rule::Caro, "O X X X X * *");
    assert_answers(Rule::Caro, "O . X X X X * .");
}

#[test]
fn a_four_three_can_be_met_by_preparing_a_counter_four() {
    // Black threatens e3, a four on the row and a three on the column. White would have to block
    // at f3, and a third stone on column f turns that block into a four.
    assert_answers(
        Rule::Freestyle,
        ". . . . . *
         . . . . * *
         O X X X * *
         . . . . X O
         . . . . X O
         . . . . * *
         . . . . . *",
    );
}

#[test]
fn codes_number_the_combinations_in_order() {
    assert!(
        Code::combinations()
            .map(|classes| Code::new(classes, false).index())
            .eq(0..3876)
    );
}

#[test]
fn the_published_fouls_are_judged_rightly() {
    let Some(positions) = published_positions("renju-fouls.jsonl") else {
        return;
    };
    assert_eq!(positions.len(), 68);
    for (board, json) in positions {
        for (symmetry, image) in Symmetry::all(board.size()).zip(images(&board)) {
            let mut position = Position::new(&image);
            for (list, legal) in [("allowed", true), ("forbidden", false)] {
                for point in json_points(&json[list])
                    .into_iter()
                    .map(|point| symmetry.apply(point))
                {
                    let verdicts = [
                        image.foul(point, Colour::Black).is_none(),
                        position.is_legal(position.geometry().cell(point)),
                    ];
                    assert_eq!(verdicts, [legal; 2], "{} {point}", json["id"]);
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn a_preview_gives_the_shapes_that_the_move_then_makes(board in boards(SMALL, false), pick: usize) {
        let mut position = Position::new(&board);
        let cell = position.empty_cells().nth(pick % position.empty_count()).unwrap();
        let previews = [0, 1, 2, 3].map(|direction| position.preview(cell, direction).collect::<Vec<_>>());
        position.make(cell);
        for (direction, mut preview) in previews.into_iter().enumerate() {
            let is_in_segment = |&other: &Cell| {
                let line = position.geometry().line_between(cell, other);
                line.is_some_and(|(along, steps)| along == direction && steps.abs() <= 4)
            };
            let cells = position.empty_cells().filter(is_in_segment);
            let made: Vec<_> = cells.map(|other| (other, position.spot(other).shapes[direction])).collect();
            preview.sort_by_key(|&(other, _)| other);
            prop_assert_eq!(preview, made);
        }
    }
}

#[test]
fn the_small_table_of_threats_agrees_with_the_codes() {
    let is_foul_only = |class: &Class| matches!(class, Class::SplitFours | Class::Overline);
    let tables = Tables::of(Rule::Renju);
    for classes in Code::combinations() {
        let lines = classes.map(|class| lines::LineFacts {
            classes: [class; 2],
            ..bytemuck::Zeroable::zeroed()
        });
        let [black, white] = tables.threats(lines);
        assert_eq!(black, Code::new(classes, true).threat(), "{classes:?}");
        if !classes.iter().any(is_foul_only) {
            assert_eq!(white, Code::new(classes, false).threat(), "{classes:?}");
        }
    }
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn follow_ups_are_the_cells_that_making_the_move_shows(board in boards(SMALL, true)) {
        let position = &mut Position::new(&board);
        let us = board.to_move();
        let empties: Vec<Cell> = position.empty_cells().collect();
        for &cell in &empties {
            let follow_ups = Sketch::new(position).follow_ups(cell, us);
            let cells = |set| BTreeSet::from_iter(position.geometry().cells(cell, set));
            let [fives, fours] = [follow_ups.fives(), follow_ups.fours()].map(cells);
            let partners = cells(follow_ups.partners());
            let in_line = |&other: &Cell| {
                other != cell && position.geometry().line_between(cell, other).is_some()
            };
            let in_line = BTreeSet::from_iter(empties.iter().copied().filter(in_line));
            prop_assert_eq!(&cells(position.geometry().among(cell, &empties)), &in_line);
            prop_assert!(partners.is_subset(&in_line) && fours.is_subset(&partners));

            let had_four = BTreeSet::from_iter(position.fours(us));
            position.make(cell);
            prop_assert_eq!(&fives, &position.cells(us, Threat::Five).collect());
            let mut new_fours = position.fours(us).filter(|it| !had_four.contains(it));
            // In renju a stone can also turn a foul into a four.
            prop_assert!(board.rule().has_fouls(us) || new_fours.all(|it| fours.contains(&it)));
            drop(new_fours);
            position.undo();
        }
    }
}
