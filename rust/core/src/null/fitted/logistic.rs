//! A logistic regression that tells random pairs of nodes from the graph's own edges.
//!
//! The log odds are a sum of small tables, so they stay smooth where a cell has few edges.

use super::classes::{NodeClass, TIES};
use super::closeness::{BRIDGE, DETOUR, PAIR_CLASSES, PairClass};

/// The pairs that have the same node classes and pair class.
pub struct Cell {
    pub ends: [NodeClass; 2],
    pub pair: PairClass,
    pub edges: f32,
    pub random: f32,
}

/// More than any degree's bin.
const DEGREES: usize = 64;
const TERMS: usize = 9;
const SWEEPS: usize = 6;
/// Pulls every entry towards 0, with the weight of a few pairs.
const RIDGE: f32 = 5.0;

/// A cell's entry in each table, seen from the end `a`. Coarse tables come first, and so explain most.
fn entries(a: NodeClass, b: NodeClass, pair: PairClass) -> [usize; TERMS] {
    let coarse = |class: NodeClass| {
        if class.degree <= 4 {
            class.degree
        } else {
            2 + class.degree.div_ceil(2)
        }
    };
    let rough = [DETOUR, DETOUR + 3, DETOUR + 7, BRIDGE].partition_point(|&cut| cut <= pair);
    let pair = usize::from(pair);
    let (low, high) = (coarse(a).min(coarse(b)), coarse(a).max(coarse(b)));
    [
        pair,
        a.degree,
        low * DEGREES + high,
        coarse(a) * PAIR_CLASSES + pair,
        a.tie * PAIR_CLASSES + pair,
        a.tie.min(b.tie) * TIES + a.tie.max(b.tie),
        coarse(b) * TIES + a.tie,
        a.index(),
        (low * DEGREES + high) * 5 + rough,
    ]
}

/// For each cell, the log odds of a random pair against an edge.
pub fn fit(cells: &[Cell]) -> Vec<f32> {
    let total = |count: fn(&Cell) -> f32| {
        cells.iter().map(|cell| f64::from(count(cell))).sum::<f64>() as f32
    };
    let (edges, random) = (total(|cell| cell.edges), total(|cell| cell.random));
    let mut logits = vec![(random / edges).ln(); cells.len()];
    let keys: Vec<[[usize; TERMS]; 2]> = cells
        .iter()
        .map(
            |&Cell {
                 ends: [a, b], pair, ..
             }| [entries(a, b, pair), entries(b, a, pair)],
        )
        .collect();
    let mut tables: Vec<(Vec<[u16; 2]>, Vec<f32>)> = (0..TERMS)
        .map(|term| {
            let keys: Vec<[u16; 2]> = keys
                .iter()
                .map(|both| both.map(|key| key[term] as u16))
                .collect();
            let size = keys
                .iter()
                .flatten()
                .max()
                .map_or(0, |&last| usize::from(last) + 1);
            (keys, vec![0.0; size])
        })
        .collect();
    for _ in 0..SWEEPS {
        for (keys, table) in &mut tables {
            let mut slopes = vec![[0.0f32; 2]; table.len()];
            for ((cell, logit), both) in cells.iter().zip(&logits).zip(&*keys) {
                let (chance, pairs) = (1.0 / (1.0 + (-logit).exp()), cell.edges + cell.random);
                for &key in both {
                    let [gradient, curvature] = &mut slopes[usize::from(key)];
                    *gradient += cell.random - pairs * chance;
                    // Doubled, as both ends move at once.
                    *curvature += 2.0 * pairs * chance * (1.0 - chance);
                }
            }
            let newton = |(value, [gradient, curvature]): (&mut f32, [f32; 2])| {
                let step = ((gradient - RIDGE * *value) / (curvature + RIDGE)).clamp(-0.75, 0.75);
                *value += step;
                step
            };
            let steps: Vec<f32> = table.iter_mut().zip(slopes).map(newton).collect();
            for (logit, both) in logits.iter_mut().zip(&*keys) {
                *logit += steps[usize::from(both[0])] + steps[usize::from(both[1])];
            }
        }
    }
    logits
}
