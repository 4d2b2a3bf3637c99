//! The transfer matrices between the steps of a term. Jumps are multiplied into them.

use ndarray::Array2;

use super::Form;
use super::terms::{Step, Term};
use crate::decorated::Model;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    /// The step at this place, whose colour is summed.
    Open(usize),
    /// A step through a feature has colour 0, and the end of a path has one past the last.
    Known(usize),
}

/// The weight of each pair of colours at two consecutive steps that touch the data.
pub struct Bond {
    sides: [Side; 2],
    weights: Array2<f64>,
}

impl Bond {
    pub fn steps(&self) -> impl Iterator<Item = usize> {
        self.sides.into_iter().filter_map(|side| match side {
            Side::Open(step) => Some(step),
            Side::Known(_) => None,
        })
    }

    pub fn touches(&self, step: usize) -> bool {
        self.sides.contains(&Side::Open(step))
    }

    pub fn weight(&self, colours: &[usize]) -> f64 {
        self.weights[self.sides.map(|side| match side {
            Side::Open(step) => colours[step],
            Side::Known(colour) => colour,
        })]
    }
}

/// The product of the bonds that depend on no open step, and the other bonds.
pub fn bonds(model: &Model, form: Form, term: &Term) -> (f64, Vec<Bond>) {
    let (end, length) = (model.colours(), term.steps.len());
    let switch = Array2::from_shape_fn((end + 1, end + 1), |(from, to)| {
        if from.max(to) == end {
            1.0
        } else {
            model.switch(from, to)
        }
    });
    let jump = Array2::from_shape_fn(switch.dim(), |(from, to)| {
        let layer = from.checked_sub(model.first_layer()).filter(|_| from < end);
        layer.map_or(0.0, |l| {
            -model.epsilons[l] * model.densities[l] * switch[[from, to]]
        })
    });
    let after_jumps =
        |start: &Array2<f64>, count| (0..count).fold(start.clone(), |m, _| m.dot(&jump));

    // Places count from 1, after the start of a path.
    let sides = term
        .steps
        .iter()
        .enumerate()
        .filter_map(|(at, step)| match step {
            Step::Jump => None,
            Step::Feature(_) => Some((at + 1, Side::Known(0))),
            _ => Some((at + 1, Side::Open(at))),
        });
    let mut sides: Vec<(usize, Side)> = sides.collect();
    match (form, sides.first()) {
        (Form::Cycles, None) => return (after_jumps(&jump, length - 1).diag().sum(), Vec::new()),
        (Form::Cycles, Some(&(place, side))) => sides.push((place + length, side)),
        _ => {
            sides.insert(0, (0, Side::Known(end)));
            sides.push((length + 1, Side::Known(end)));
        }
    }
    let bonds = sides.windows(2).map(|pair| Bond {
        sides: [pair[0].1, pair[1].1],
        weights: after_jumps(&switch, pair[1].0 - pair[0].0 - 1),
    });
    let (known, open): (Vec<Bond>, _) = bonds.partition(|bond| bond.steps().count() == 0);
    (known.iter().map(|bond| bond.weight(&[])).product(), open)
}
