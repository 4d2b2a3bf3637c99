//! The update of one node: from the messages that reach it to its beliefs and the messages it sends.

use std::f32::consts::LN_2;

use super::lanes::Lanes;

/// No single edge may rule a group out.
const LEAST_FACTOR: f32 = 1e-3;
/// Keeps the arithmetic away from subnormal numbers, which are slow.
const LEAST_RATIO: f32 = 1e-12;
/// A factor is between 10⁻³ and 10⁴, so this many fit in an `f32`.
const FACTORS_AT_ONCE: usize = 8;
const LEAST_VOLUME: f32 = 1e-4;
/// The part of a message's change that is applied.
const STEP: f32 = 0.8;
/// Above this degree a node is a hub. As many imagined edges keep its own ε near the layer's.
const HUB_DEGREE: usize = 8;

/// A layer's parameters, in the form that an update reads.
#[derive(Debug, Clone, Copy)]
pub struct Coupling<const W: usize> {
    /// An edge's factor is `base + slope * message`.
    base: Lanes<W>,
    slope: Lanes<W>,
    /// One over each group's share of the ends of edges.
    rarity: Lanes<W>,
    shares: Lanes<W>,
    epsilon: f32,
    rho: f32,
}

/// What one layer adds up over a sweep.
#[derive(Debug, Clone, Copy)]
pub struct LayerSums<const W: usize> {
    /// The change in the sum of the messages.
    pub volume: Lanes<W>,
    /// The gain's slope and curvature in ε, with each edge counted twice.
    pub epsilon: [f32; 2],
    /// The same in ρ.
    pub rho: [f32; 2],
    /// What the layer tells about the groups, beyond all else. Only measuring sweeps add to it.
    pub information: f32,
}

impl<const W: usize> LayerSums<W> {
    pub const ZERO: Self = Self {
        volume: Lanes::ZERO,
        epsilon: [0.0; 2],
        rho: [0.0; 2],
        information: 0.0,
    };

    pub fn add(&mut self, other: &Self) {
        self.volume += other.volume;
        self.information += other.information;
        for order in 0..2 {
            self.epsilon[order] += other.epsilon[order];
            self.rho[order] += other.rho[order];
        }
    }
}

impl<const W: usize> Coupling<W> {
    /// `volume` is the sum of the layer's messages.
    pub fn new(epsilon: f64, rho: f64, volume: Lanes<W>, groups: usize) -> Self {
        let live = Lanes::padded((0..groups).map(|_| 1.0));
        let shares = (volume.at_least(0.0) + live * 1e-3).normalised();
        let rarity = live / shares.at_least(LEAST_VOLUME);
        Self {
            base: live * (1.0 - epsilon as f32),
            slope: rarity * epsilon as f32,
            rarity,
            shares,
            epsilon: epsilon as f32,
            rho: rho as f32,
        }
    }

    #[inline(always)]
    fn factor(&self, message: Lanes<W>) -> Lanes<W> {
        (self.base + self.slope * message).at_least(LEAST_FACTOR)
    }

    /// The likelihood of the node's edges for each group in this layer, scaled to a mean of 1 under
    /// `shares`. The scale comes as a number and a power of 2.
    #[inline(always)]
    pub fn ratio(&self, incoming: &[Lanes<W>], shares: Lanes<W>) -> (Lanes<W>, Scale) {
        let product = |start: Lanes<W>, messages: &[Lanes<W>]| {
            (messages.iter()).fold(start, |product, &message| product * self.factor(message))
        };
        let (mut likelihood, mut power) = (Lanes::ONE, 0);
        if incoming.len() <= FACTORS_AT_ONCE {
            likelihood = product(likelihood, incoming);
        } else {
            // Each lane keeps its own exponent, or a hub's first edges would decide for good.
            let mut exponents = [0i32; W];
            for messages in incoming.chunks(FACTORS_AT_ONCE) {
                likelihood = product(likelihood, messages);
                for (value, exponent) in likelihood.0.iter_mut().zip(&mut exponents) {
                    *exponent += (value.to_bits() >> 23) as i32 - 127;
                    *value = f32::from_bits(value.to_bits() & 0x007f_ffff | 0x3f80_0000);
                }
            }
            power = exponents.into_iter().fold(i32::MIN, i32::max);
            for (value, exponent) in likelihood.0.iter_mut().zip(exponents) {
                *value *= f32::from_bits((((exponent - power).max(-60) + 127) as u32) << 23);
            }
        }
        let mean = shares.dot(likelihood);
        let ratio = (likelihood * (1.0 / mean)).at_least(LEAST_RATIO);
        (ratio, Scale { mean, power })
    }

    /// What the layer's `ratio` says about the node's group in the whole network.
    #[inline(always)]
    pub fn vote(&self, ratio: Lanes<W>) -> Lanes<W> {
        ratio * self.rho + (1.0 - self.rho)
    }

    /// The belief about the node's group in this layer. `cavity` is its belief without the layer.
    #[inline(always)]
    pub fn belief(
        &self,
        ratio: Lanes<W>,
        cavity: Lanes<W>,
        shares: Lanes<W>,
        sums: &mut LayerSums<W>,
    ) -> Lanes<W> {
        let agreement = cavity.dot(ratio) - 1.0;
        let scale = 1.0 / (1.0 + self.rho * agreement);
        add_slope(&mut sums.rho, agreement * scale);
        (cavity * self.rho + shares * (1.0 - self.rho)) * ratio * scale
    }

    /// Updates the messages to the neighbours. Returns the edges' part of the gain if `measures`.
    #[inline(always)]
    pub fn send(
        &self,
        belief: Lanes<W>,
        incoming: &[Lanes<W>],
        outgoing: &mut [Lanes<W>],
        sums: &mut LayerSums<W>,
        measures: bool,
    ) -> f64 {
        let (mut volume, mut epsilon, mut gain) = (Lanes::ZERO, [0.0; 2], 0.0);
        for (&reply, message) in incoming.iter().zip(outgoing) {
            let cavity = belief / self.factor(reply);
            let total = cavity.sum();
            add_slope(&mut epsilon, cavity.dot(reply * self.rarity) - total);
            let step = cavity * (STEP / total) - *message * STEP;
            *message += step;
            volume += step;
            if measures {
                gain += 0.5 * f64::from(total.ln());
            }
        }
        sums.volume += volume;
        sums.epsilon = [sums.epsilon[0] + epsilon[0], sums.epsilon[1] + epsilon[1]];
        gain
    }

    /// Weakens what a hub has sent, if the `slope` of its edges puts its own ε below the layer's.
    /// This is one EM step. Returns the change in the sum of the messages.
    #[inline(always)]
    pub fn weigh(&self, slope: f32, outgoing: &mut [Lanes<W>]) -> Lanes<W> {
        let mut volume = Lanes::ZERO;
        if outgoing.len() > HUB_DEGREE && self.epsilon > 0.0 && slope < 0.0 {
            let loss = (self.epsilon - 1.0) * slope / (outgoing.len() + HUB_DEGREE) as f32;
            for message in outgoing {
                let step = (self.shares - *message) * (STEP * loss.min(1.0));
                *message += step;
                volume += step;
            }
        }
        volume
    }
}

/// `mean` · 2^`power`.
#[derive(Debug, Clone, Copy)]
pub struct Scale {
    mean: f32,
    power: i32,
}

impl Scale {
    pub fn ln(self) -> f64 {
        f64::from(self.mean.ln()) + f64::from(self.power) * f64::from(LN_2)
    }
}

#[inline(always)]
fn add_slope(sums: &mut [f32; 2], slope: f32) {
    *sums = [sums[0] + slope, sums[1] + slope * slope];
}
