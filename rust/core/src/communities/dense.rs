//! Dense covariates, standardised and kept in 16 bits.

use rayon::prelude::*;

use super::covariates::TASK;
use super::lanes::{Lanes, vectorised};
use crate::{Result, Stop};

/// A transposed product adds up this many partial results at most.
const MOST_PARTS: usize = 16;
const STRIDE: usize = 32;
/// Adding 1.5 · 2²³ leaves a small number, rounded, in the low bits of an `f32`.
const ROUNDER: f32 = 12_582_912.0;

/// In steps of `unit`. Products wait for memory, and a step is far finer than the noise.
#[derive(Debug)]
pub struct Dense {
    steps: Vec<i16>,
    unit: f32,
    features: usize,
}

/// The share of a row's values that are known, and their sum of squares.
pub type RowSums = (Vec<f32>, Vec<f32>);

impl Dense {
    /// Scales each column to mean 0 and variance 1. What is missing (NaN) or constant becomes 0.
    /// Also returns which columns vary.
    pub fn standardised<T: Copy + Into<f64> + Sync>(
        values: &[T],
        features: usize,
        stop: &Stop,
    ) -> Result<(Self, RowSums, Vec<bool>)> {
        let columns = Column::all(values, features, stop)?;
        let unit = columns.iter().map(Column::reach).fold(1.0, f64::max) / f64::from(i16::MAX);
        let means: Vec<f64> = columns.iter().map(Column::mean).collect();
        let scales: Vec<f64> = columns.iter().map(|column| column.scale() / unit).collect();
        let scaled = |(steps, row): (&mut [i16], &[T])| {
            stop.check()?;
            vectorised(
                #[inline(always)]
                || {
                    let (mut known, mut squares) = (0u32, 0u64);
                    let scaling = means.iter().zip(&scales);
                    for ((step, &value), (mean, scale)) in steps.iter_mut().zip(row).zip(scaling) {
                        let scaled = ((value.into() - mean) * scale) as f32;
                        known += u32::from(!scaled.is_nan());
                        *step = if scaled.is_nan() {
                            0
                        } else {
                            (scaled + ROUNDER).to_bits() as i16
                        };
                        squares += (i32::from(*step) * i32::from(*step)) as u64;
                    }
                    Ok((
                        known as f32 / features as f32,
                        (squares as f64 * unit * unit) as f32,
                    ))
                },
            )
        };
        let mut steps = vec![0i16; values.len()];
        let rows = (steps.par_chunks_mut(features)).zip(values.par_chunks(features));
        let sums = rows.map(scaled).collect::<Result<_>>()?;
        let dense = Self {
            steps,
            unit: unit as f32,
            features,
        };
        Ok((
            dense,
            sums,
            scales.iter().map(|&scale| scale > 0.0).collect(),
        ))
    }

    /// Y · `weights`, in the first `live` lanes.
    pub fn times<const W: usize>(&self, weights: &[Lanes<W>], live: usize) -> Vec<Lanes<W>> {
        let column = |lane| {
            weights
                .iter()
                .map(|row: &Lanes<W>| row.0[lane] * self.unit)
                .collect()
        };
        let columns: Vec<Vec<f32>> = (0..live).map(column).collect();
        let product = |row| {
            vectorised(
                #[inline(always)]
                || {
                    let mut product = Lanes::ZERO;
                    for (lane, column) in product.0.iter_mut().zip(&columns) {
                        *lane = dot(row, column);
                    }
                    product
                },
            )
        };
        let rows = self.steps.par_chunks(self.features);
        rows.with_min_len(TASK / self.features + 1)
            .map(product)
            .collect()
    }

    /// Yᵀ · `weights`, in the first `live` lanes.
    pub fn transposed_times<const W: usize>(
        &self,
        weights: &[Lanes<W>],
        live: usize,
    ) -> Vec<Lanes<W>> {
        let features = self.features;
        let part = |(steps, weights): (&[i16], &[Lanes<W>])| {
            let mut sums = vec![0.0f32; live * features];
            vectorised(
                #[inline(always)]
                || {
                    for (row, weight) in steps.chunks_exact(features).zip(weights) {
                        for (sums, weight) in sums.chunks_exact_mut(features).zip(weight.0) {
                            for (sum, &step) in sums.iter_mut().zip(row) {
                                *sum += f32::from(step) * weight;
                            }
                        }
                    }
                },
            );
            sums
        };
        let rows = weights.len().div_ceil(MOST_PARTS).max(TASK / features + 1);
        let parts = self
            .steps
            .par_chunks(rows * features)
            .zip(weights.par_chunks(rows));
        let mut product = vec![Lanes::ZERO; features];
        for sums in parts.map(part).collect::<Vec<_>>() {
            for (lane, sums) in sums.chunks_exact(features).enumerate() {
                (product.iter_mut().zip(sums))
                    .for_each(|(row, sum)| row.0[lane] += sum * self.unit);
            }
        }
        product
    }
}

#[inline(always)]
fn dot(row: &[i16], column: &[f32]) -> f32 {
    let ((rows, row_rest), (columns, column_rest)) =
        (row.as_chunks::<STRIDE>(), column.as_chunks::<STRIDE>());
    let mut sums = Lanes::<STRIDE>::ZERO;
    for (values, weights) in rows.iter().zip(columns) {
        for lane in 0..STRIDE {
            sums.0[lane] += f32::from(values[lane]) * weights[lane];
        }
    }
    let rest = row_rest.iter().zip(column_rest);
    rest.fold(sums.sum(), |sum, (&value, weight)| {
        sum + f32::from(value) * weight
    })
}

/// The known values of a dense column.
#[derive(Debug, Clone, Copy)]
struct Column {
    count: f64,
    /// The sums are of the distances from it, so that a large mean costs no precision.
    origin: f64,
    sum: f64,
    squares: f64,
    farthest: f64,
}

impl Column {
    fn all<T: Copy + Into<f64> + Sync>(
        values: &[T],
        features: usize,
        stop: &Stop,
    ) -> Result<Vec<Self>> {
        const BAND: usize = 256;
        let band = |first: usize| {
            let width = BAND.min(features - first);
            let rows = || {
                values
                    .chunks_exact(features)
                    .map(|row| &row[first..first + width])
            };
            let known = |at: usize| {
                rows()
                    .map(|row| row[at].into())
                    .find(|value| !value.is_nan())
            };
            let origins: Vec<f64> = (0..width).map(|at| known(at).unwrap_or(0.0)).collect();
            let mut sums = [[0.0f64; BAND]; 4];
            let [count, sum, squares, farthest] = &mut sums;
            for row in rows() {
                stop.check()?;
                vectorised(
                    #[inline(always)]
                    || {
                        for (at, (&value, origin)) in (0..BAND).zip(row.iter().zip(&origins)) {
                            let distance = value.into() - origin;
                            count[at] += if distance.is_nan() { 0.0 } else { 1.0 };
                            let distance = if distance.is_nan() { 0.0 } else { distance };
                            sum[at] += distance;
                            squares[at] += distance * distance;
                            farthest[at] = if distance.abs() > farthest[at] {
                                distance.abs()
                            } else {
                                farthest[at]
                            };
                        }
                    },
                );
            }
            let column = |(at, origin): (usize, f64)| Self {
                count: count[at].max(1.0),
                origin,
                sum: sum[at],
                squares: squares[at],
                farthest: farthest[at],
            };
            Ok(origins.into_iter().enumerate().map(column).collect())
        };
        let bands = (0..features).into_par_iter().step_by(BAND).map(band);
        Ok(bands.collect::<Result<Vec<Vec<Self>>>>()?.concat())
    }

    fn mean(&self) -> f64 {
        self.origin + self.sum / self.count
    }

    /// One over the standard deviation, or 0 if the column is constant.
    fn scale(&self) -> f64 {
        let variance = (self.squares - self.sum * self.sum / self.count) / self.count;
        if variance > 0.0 {
            variance.powf(-0.5)
        } else {
            0.0
        }
    }

    /// A bound on the scaled values.
    fn reach(&self) -> f64 {
        (self.farthest + (self.sum / self.count).abs()) * self.scale()
    }
}
