// Made from the types in src/ui/web/messages.rs: see declarations.rs there.

export type Answer = { "type": "catalogue", "value": Catalogue } | { "type": "view", "value": View } | { "type": "open", "value": Opened } | { "type": "given", "value": Study | null } | { "type": "save", "value": Saved } | { "type": "link", "value": string } | { "type": "book", "value": BookPage } | { "type": "keep", "value": BookPage } | { "type": "drill", "value": Array<Move> } | { "type": "shelve", "value": Shelved | null } | { "type": "explore", "value": Exploration | null } | { "type": "take", "value": Study | null } | { "type": "puzzles", "value": Array<PagePuzzle> } | { "type": "act", "value": Array<string> } | { "type": "analyse", "value": Outlooks } | { "type": "prove", "value": Proved } | { "type": "defend", "value": Defended } | { "type": "review", "value": Reviewed } | { "type": "attempt", "value": MoveReview } | { "type": "decide", "value": Decisions } | { "type": "tally", "value": Tallied } | { "type": "mine", "value": Array<PagePuzzle> } | { "type": "bench", "value": BenchTotal };

export type BenchTotal = { nodes: number, nps: number, time_ms: number, };

export type BookMove = { played: string, result: Verdict,
/**
 * The share of the points to expect, if the score is more than a bound.
 */
points: number | null, depth: number | null,
/**
 * Another program's or a person's. It is never a proof.
 */
label: string | null, games: number, comment: string, };

export type BookPage = { is_known: boolean, comment: string,
/**
 * Best first.
 */
moves: Array<BookMove>,
/**
 * While an opening rule goes on.
 */
decisions: Decisions | null,
/**
 * In the whole book.
 */
positions: number, };

export type Catalogue = { games: Array<GameEntry>, rules: Array<RuleEntry>, openings: Array<OpeningEntry>,
/**
 * Those of the files in a folder that are records.
 */
endings: Array<string>, threads: number, has_book: boolean, };

export type Colour = "black" | "white";

export type Continuation<Example> = {
/**
 * Of moves that the position's symmetry makes the same, one stands for all.
 */
move: Point,
/**
 * The latest games with it.
 */
examples: Array<Example>, games: number, black_wins: number, white_wins: number, draws: number, };

export type Decision = { choice: string, score: number,
/**
 * The share of the points that the score stands for.
 */
points: number, own_score?: number, };

export type Decisions = { seat: string,
/**
 * The one that the seat holds now.
 */
colour: Colour, duty: string,
/**
 * Best first.
 */
decisions: Array<Decision>, };

export type Deed = { seat: Colour, kind: DeedKind,
/**
 * The cell, or the number that was declared.
 */
what: string,
/**
 * That of the stone, or else the one that the seat then holds.
 */
colour: Colour, };

export type DeedKind = "place" | "swap" | "stay" | "add-two" | "offer-ten" | "declare" | "offer" | "keep";

export type Defended = {
/**
 * If not, there is nothing else, and the proof must be sent.
 */
is_held: boolean,
/**
 * Both sides' moves from the proof's position.
 */
line: Array<Point>,
/**
 * The replies that hold out longer than the rest.
 */
defences: Array<Point>, };

export type Details = {
/**
 * By colour.
 */
names: [string, string], date: string, event: string,
/**
 * As SGF writes it: `B+`, `W+R`, or `0` for a draw. It need not agree with the board.
 */
result: string,
/**
 * By the file's own name for it, such as `Soosyrv-8`.
 */
opening_rule: string, };

export type Duty = "place" | "declare" | "offer" | "keep";

export type Exploration = { explored: Explored<null>, latest: Array<ShelvedGame>, };

export type Explored<Example> = { size: string, moves: Array<Continuation<Example>>,
/**
 * Of the games that record their offers.
 */
offers: Array<Offer>, swaps: Array<Swaps>, games: number, black_wins: number, white_wins: number, draws: number, };

export type Fate = "win" | "loss" | "draw";

export type FilterFields = { player: string, colour: Colour | null, result: Fate | null, since: string, until: string, };

export type Finish = { winner: Colour | null, reason: string, };

export type FoulSpot = { cell: Point, kind: string,
/**
 * The rows of stones that make it one.
 */
lines: Array<Array<Point>>, };

export type GameChoice = { name: string,
/**
 * Only gomoku has one.
 */
rule: Rule | null, flags: Variant, };

export type GameEntry = { name: string, title: string, summary: string, flags: Array<string>,
/**
 * How a move is written.
 */
example: string, };

export type GameLosses = {
/**
 * The player's moves that have a mark, or lost the game.
 */
marked: Array<MoveReview>, moves: number,
/**
 * The win chances that they threw away, added up. A whole game is 1.
 */
points_lost: number, inaccuracies: number, mistakes: number,
/**
 * Fouls among them.
 */
blunders: number, missed_wins: number,
/**
 * The moves from which a game was lost by force.
 */
losing_moves: number, };

export type ListedGame = { index: number,
/**
 * Its players, event, date and length, or why it cannot be read.
 */
text: string, };

export type Look = "stones" | "marks" | "discs";

export type Losses = { moves: number,
/**
 * The win chances that they threw away, added up. A whole game is 1.
 */
points_lost: number, inaccuracies: number, mistakes: number,
/**
 * Fouls among them.
 */
blunders: number, missed_wins: number,
/**
 * The moves from which a game was lost by force.
 */
losing_moves: number, };

export type Mark = "inaccuracy" | "mistake" | "blunder" | "missed-win" | "foul";

export type Move = string;

export type MoveReview = { ply: number, colour: Colour, move: Move, score: number, win_chance: number,
/**
 * `win` or `loss` where that is proved after the move, and otherwise `unknown`.
 */
result: string, best: Move, best_score: number, best_win_chance: number, best_result: string,
/**
 * The best line in place of the move.
 */
line: Array<Move>,
/**
 * The best play after it.
 */
reply: Array<Move>, mark: Mark | null,
/**
 * This was the loser's last chance: from this move on the game was lost by force.
 */
lost: boolean,
/**
 * The move was imposed, placed for balance or chosen by the other side, so it is not judged.
 */
opening: boolean, };

export type Offer = { move: Point, offered: number, kept: number, };

export type Opened = { "holds": "one", study: Study,
/**
 * Something that may not have been read as it was meant.
 */
doubt: string | null,
/**
 * Whether some text was not in the encoding that it was read in.
 */
is_garbled: boolean, } | { "holds": "several", games: number, listed: Array<ListedGame>, } | { "holds": "proof", study: Study, };

export type OpeningEntry = { rule: OpeningRule, title: string, is_for_renju: boolean, };

export type OpeningRule = "swap" | "swap2" | "pro" | "long-pro" | "rif" | "yamaguchi" | "soosorv8" | "taraguchi10";

export type Outlook = { line: Array<string>, result: Verdict,
/**
 * For a win or a loss: the moves until the end, at most, if that is known.
 */
distance: number | null,
/**
 * Whether best play takes exactly that many.
 */
is_shortest: boolean, score: number,
/**
 * Of a win, a draw and a loss, in a game whose scores say that.
 */
chances: [number, number, number] | null, };

export type Outlooks = {
/**
 * Best first.
 */
lines: Array<Outlook>,
/**
 * Whether the position is solved, and every move listed.
 */
is_solved: boolean, depth: number, nodes: number, };

export type PagePuzzle = {
/**
 * The same for its mirror images.
 */
id: number, game: GameChoice, path: Array<PathItem>, solution: Array<Point>, grade: number, };

export type PathItem = {
/**
 * Under an opening rule it may be a choice, such as `swap`.
 */
played?: string | null,
/**
 * Whose move it is, if not the other player's than the last.
 */
colour?: Colour | null,
/**
 * Cells that get a stone, or lose one.
 */
setup?: Array<[Point, Colour | null]>,
/**
 * Who is to move after it.
 */
turn?: Colour | null, };

export type Pending = { duty: Duty,
/**
 * That of the next stone.
 */
number: number, zone: Square | null,
/**
 * What may be done besides pointing at a cell: `swap`, `add`, `offer` or a number.
 */
choices: Array<string>,
/**
 * The fifth moves that have been offered.
 */
offers: Array<Point>, offers_due: number,
/**
 * Whether each seat is sure of its colour.
 */
is_settled: boolean,
/**
 * Whether stones may be placed that are only to leave the game even.
 */
is_for_balance: boolean, };

export type Picture = { look: Look,
/**
 * The labels of the columns from the left, and of the rows from the top.
 */
columns: Array<string>, rows: Array<string>,
/**
 * More than one for a cube.
 */
layers: number,
/**
 * Layer by layer, in reading order.
 */
spots: Array<Spot>,
/**
 * Whether pieces fall to the bottom, so that a move names only a column.
 */
falls: boolean,
/**
 * Whether this is only the part of the board around the pieces.
 */
is_endless: boolean, };

export type Point = string;

export type Position = { game: GameChoice, opening: OpeningRule | null, path: Array<PathItem>, };

export type Proved = {
/**
 * For the side to move.
 */
result: Verdict,
/**
 * In gomoku, the proof of a win or a loss. It has been verified.
 */
proof: string | null,
/**
 * How many positions verifying it took.
 */
positions: number | null,
/**
 * Whether a proof was found too late to be verified. The result is then unknown.
 */
is_unchecked: boolean, };

export type Question = { "type": "catalogue" } | { "type": "view", position: Position, } | { "type": "open", name: string, base64: string, encoding: string | null,
/**
 * Which of the file's games, from 1. Without it, several games are listed to choose from.
 */
index: number | null,
/**
 * Lists only the games of players with this in their names.
 */
player: string | null, } | { "type": "given" } | { "type": "save", study: Study, format: SaveFormat, } | { "type": "link", position: Position, } | { "type": "book", position: Position, } | { "type": "keep", position: Position, comment: string | null,
/**
 * The comment that the page has seen. If the book has another by now, that stays.
 */
replaced: string, } | { "type": "drill", position: Position, is_own: boolean, } | { "type": "shelve", shelf: string, is_new: boolean, files: Array<SentFile>, encoding: string | null, } | { "type": "explore", shelf: string, filter: FilterFields, position: Position, } | { "type": "take", shelf: string, number: number, } | { "type": "puzzles" };

export type Reply = { "kind": "outlooks", "body": Outlooks } | { "kind": "progress", "body": number } | { "kind": "done", "body": Answer } | { "kind": "error", "body": string } | { "kind": "needs", "body": string } | { "kind": "displaced" };

export type Reviewed = { game: GameChoice, names: [string, string],
/**
 * What stood before the first move.
 */
start: PathItem,
/**
 * The board after the last. The stones' numbers give every board before it.
 */
end: Picture, moves: Array<MoveReview>, };

export type Rule = "freestyle" | "standard" | "renju" | "caro" | "caro-exact";

export type RuleEntry = { rule: Rule, summary: string, };

export type SaveFormat = "sgf" | "lib" | "psq" | "pos" | "json";

export type Saved = { base64: string,
/**
 * What the format has no place for, or nothing.
 */
losses: string, };

export type Search = { "type": "act", position: Position, millis: number, level: number, seed: number, } | { "type": "analyse", position: Position, millis: number, lines: number, } | { "type": "prove", position: Position, millis: number,
/**
 * Whether the win may need quiet moves.
 */
is_full: boolean,
/**
 * What the proof will be known by.
 */
name: string, } | { "type": "defend", name: string, base64: string | null, tries: Array<Point>, } | { "type": "review", position: Position, millis: number, names: [string, string],
/**
 * The opening rule as a record names it, if the position has none.
 */
opening_rule: string,
/**
 * The milliseconds of the record's moves, which show an opening that was imposed.
 */
times: Array<number>, } | { "type": "attempt", position: Position, millis: number, } | { "type": "decide", position: Position, millis: number, near: string | null, } | { "type": "tally", study: Study, sides: [boolean, boolean], sums: Sums | null, millis: number, } | { "type": "mine", study: Study, sides: [boolean, boolean], } | { "type": "bench" };

export type SentFile = { name: string, base64: string, };

export type Shelved = { games: number, left_out: number,
/**
 * Each board size with its usual rule, the commonest first.
 */
boards: Array<GameChoice>,
/**
 * Why games were left out, and what may not have been read as it was meant.
 */
doubts: Array<string>, is_garbled: boolean, };

export type ShelvedGame = { number: number,
/**
 * Its file's name, and its number there unless it is alone.
 */
place: string, details: Details, winner: Winner | null,
/**
 * By colour: whether that is the player whom the filter names.
 */
sides: [boolean, boolean], };

export type Side = "bottom" | "top" | "left" | "right";

export type Spot = {
/**
 * The move that pointing at it makes. After a closing `-` or `=` the move is not yet whole.
 */
name: string, stone: Colour | null,
/**
 * Which move placed the stone, in a game whose stones stay where they are put.
 */
number: number | null,
/**
 * Whether a piece may go here now.
 */
is_open: boolean, is_foul: boolean, is_last: boolean, is_winning: boolean, };

export type Square = { centre: Point, reach: number, is_barred: boolean, };

export type Study = { game: GameChoice, details: Details,
/**
 * The root is first. A node comes after its parent, and the main line after it comes first.
 */
nodes: Array<StudyNode>, };

export type StudyNode = {
/**
 * Its place in the list. The root's is its own.
 */
parent: number, comment?: string | null, labels?: Array<[Point, string]>, is_marked?: boolean,
/**
 * Whether a viewer should open here.
 */
is_start?: boolean, millis?: number | null,
/**
 * Other SGF properties, by name.
 */
others?: Array<[string, string]>,
/**
 * Under an opening rule it may be a choice, such as `swap`.
 */
played?: string | null,
/**
 * Whose move it is, if not the other player's than the last.
 */
colour?: Colour | null,
/**
 * Cells that get a stone, or lose one.
 */
setup?: Array<[Point, Colour | null]>,
/**
 * Who is to move after it.
 */
turn?: Colour | null, };

export type Sums = { by_stage: { [key in string]: Losses }, by_colour: { [key in string]: Losses },
/**
 * By the names of renju's 26.
 */
by_opening: { [key in string]: Losses }, moves: number,
/**
 * The win chances that they threw away, added up. A whole game is 1.
 */
points_lost: number, inaccuracies: number, mistakes: number,
/**
 * Fouls among them.
 */
blunders: number, missed_wins: number,
/**
 * The moves from which a game was lost by force.
 */
losing_moves: number, };

export type Swaps = {
/**
 * In the file's own signs.
 */
swaps: string, games: number, black_wins: number, white_wins: number, draws: number, };

export type Tallied = { game: GameLosses,
/**
 * With this game added.
 */
sums: Sums, };

export type Variant = {
/**
 * The board: 15, or 20x15. For gomoku, from 5 to 100 a side
 */
size: string | null,
/**
 * For mnk: how many in a row
 */
row: number | null,
/**
 * For mnk: join the left and right edges
 */
wrap: boolean,
/**
 * For mnk, cube, falling8 and linetris: making a line loses
 */
misere: boolean,
/**
 * For gobang: the stones of each player
 */
stones: number | null, };

export type Verdict = "win" | "loss" | "draw" | "none" | "unknown";

export type View = { picture: Picture,
/**
 * In sentences, which the page translates one by one.
 */
rules: Array<string>,
/**
 * What the first and the second colour are called.
 */
players: [string, string], mover: Colour,
/**
 * Who makes each of the next moves. In every game the order repeats after these.
 */
movers: [Colour, Colour, Colour, Colour],
/**
 * Who is to act. A seat is named by the colour that it starts with.
 */
seat: Colour,
/**
 * Whether each seat now holds the other's colour.
 */
is_swapped: boolean, ending: Finish | null, points: [number, number] | null,
/**
 * The same position without an opening rule's choices: where it starts, and then each move.
 */
path: Array<PathItem>,
/**
 * Every legal move, except in gomoku and on a board without edges.
 */
legal: Array<string>, fouls: Array<FoulSpot>,
/**
 * The stones that each player has yet to place, in a game where they run out.
 */
stones_left: [number, number] | null, vanished: Side | null,
/**
 * Whether the left and right edges are joined.
 */
is_wrapped: boolean, pending: Pending | null,
/**
 * All that has been done under an opening rule.
 */
deeds: Array<Deed>,
/**
 * Which of renju's 26 openings this is.
 */
opening_name: string | null,
/**
 * The weights that a search here needs.
 */
weights: string | null, };

export type Winner = "black" | "white" | "draw";
