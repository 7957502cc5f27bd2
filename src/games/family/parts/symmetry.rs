//! Symmetries: the ways to rearrange a board's cells that leave the game the same.

use super::{
    Gravity, Grid,
    grid::{Coordinates, Permutation},
};

/// Any part of the symmetries is sound, so a large cylinder keeps only those that fit in this many
/// cells.
const MOST_CELLS: usize = 200_000;

/// Every symmetry, the identity first: 8 for a plain square, 32 for 4x4 and 192 for the 4-cube.
pub fn all(grid: &Grid, gravity: Gravity) -> Vec<Permutation> {
    let generators = generators(grid, gravity);
    let mut found = vec![grid.cells().collect::<Permutation>()];
    for i in 0.. {
        let Some(symmetry) = found.get(i).cloned() else {
            break;
        };
        for generator in &generators {
            let image = symmetry
                .iter()
                .map(|&cell| generator[cell as usize])
                .collect();
            if (found.len() + 1) * grid.area() <= MOST_CELLS && !found.contains(&image) {
                found.push(image);
            }
        }
    }
    found
}

fn generators(grid: &Grid, gravity: Gravity) -> Vec<Permutation> {
    let [width, height, layers] = grid.sides;
    let mut generators = Vec::new();
    let mut add = |holds: bool, map: &dyn Fn(Coordinates) -> Coordinates| {
        let image = |cell| {
            grid.cell(map(grid.coordinates(cell)))
                .expect("a symmetry stays on the board")
        };
        generators.extend(holds.then(|| grid.cells().map(image).collect()));
    };
    let has_one_floor = gravity.floors.len() == 1;
    add(true, &|[x, y, z]| [width - 1 - x, y, z]);
    add(!has_one_floor, &|[x, y, z]| [x, height - 1 - y, z]);
    add(grid.wraps, &|[x, y, z]| [(x + 1) % width, y, z]);
    // When a corner fills two edges, the row vanishes and the column does not.
    add(
        width == height && !grid.wraps && !has_one_floor && !gravity.vanishes,
        &|[x, y, z]| [y, x, z],
    );
    add(height == layers, &|[x, y, z]| [x, z, y]);

    // Where every line spans the board, each axis may also be shuffled, all in the same way, so
    // long as opposite places stay opposite. That turns the board inside out.
    let n = grid.row;
    let spans = n >= 4
        && width == n
        && height == n
        && [1, n].contains(&layers)
        && !grid.wraps
        && gravity.floors.is_empty();
    for other in [0, n.saturating_sub(2)] {
        let trade = |i| match [
            (1, other),
            (other, 1),
            (n - 2, n - 1 - other),
            (n - 1 - other, n - 2),
        ]
        .iter()
        .find(|pair| pair.0 == i)
        {
            Some(pair) => pair.1,
            None => i,
        };
        add(spans, &|[x, y, z]| {
            [trade(x), trade(y), if layers == 1 { z } else { trade(z) }]
        });
    }
    generators
}
