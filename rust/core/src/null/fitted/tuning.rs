//! The statistical constants of the fitted null. Budgets of work stand beside the loops that spend them.
//!
//! They were chosen on the 16 networks of `docs/methods/real-networks.md`, by hand and together, so none is
//! known to be best. Each heading names the tables of `benchmarks/real_networks.py` that show a change.

use crate::tree::Placement;

// What is expected of a plant: `power`, `growth` and `by_degree`.

/// Most of the chance goes to uniform plants, since those on hubs often look natural anyway.
pub const PLACEMENTS: [(Placement, f64); 2] = [(Placement::Uniform, 0.7), (Placement::Degree, 0.3)];
/// The median of an unknown size. Much smaller plants seldom show in a real network.
pub const MEDIAN_SIZE: f64 = 50.0;

// The classes of nodes and pairs: `power`, `derived_alarms` and `model_alarms`.

/// Degrees are exact up to here, where one planted edge matters, and then in bins that grow.
pub const EXACT_DEGREES: usize = 6;
pub const DEGREE_GROWTH: f64 = 1.5;
/// A common neighbour that adds less closeness than this is a hub, and detours say more.
pub const TELLING: f32 = 0.05;
/// With a common neighbour, and with a detour only: the closeness at which the grades begin, and
/// the step of its logarithm from one to the next. Detours span a wider range.
pub const TRIANGLE_GRADES: (f32, f32) = (2.0, 1.0);
pub const DETOUR_GRADES: (f32, f32) = (0.5, 1.5);
/// The grades of detours from which one counts as less close, and as hardly any.
pub const ROUGH_DETOURS: [u8; 2] = [3, 7];
/// The grades of triangles below which a node's tie is strong, and weak. The others pass through
/// hubs, and a planted edge often closes those.
pub const TIE_GRADES: [u8; 2] = [2, 4];
/// The share of planted nodes taken to have had no edge, and so to be missing from an edge list.
pub const UNLISTED: f64 = 0.005;
/// A tie can change, so this share of planted nodes lands in a class by its size alone.
pub const STRAY_LANDINGS: f64 = 0.02;
/// Each class gets this much of a node besides, as the plant may have moved its only one.
pub const CLASS_PRIOR: f64 = 0.5;

// The regression for the weights of edges: the same tables.

/// The placements and tree degrees whose landings the random pairs cover: those of paths and binary trees.
pub const REFERENCE_PLANTS: [(Placement, usize); 4] = [
    (Placement::Uniform, 1),
    (Placement::Uniform, 2),
    (Placement::Uniform, 3),
    (Placement::Degree, 2),
];
/// The other planted edges lead on from an edge's ends, so this share of the random pairs that have
/// no route between them would have a long one.
pub const LINKED_SHARE: f64 = 0.7;
/// Where two classes interact, the degree bins beyond this one are merged in twos to fill the cells.
pub const FINE_DEGREES: usize = 4;
/// Pulls every effect towards 0, with the weight of a few pairs.
pub const RIDGE: f32 = 5.0;
/// Newton's step overshoots where a cell has edges only, or random pairs only.
pub const LONGEST_STEP: f32 = 0.75;

// Odd edges that meet at a node: `untouched`, `derived_alarms` and `growth`.

/// The weights, in multiples of the mean at the node's class, at which the grades of oddness from 1 begin.
pub const LEVEL_CUTS: [f32; 5] = [0.5, 1.5, 5.0, 25.0, 125.0];
/// A half-edge counts as odd from this grade on.
pub const ODD_GRADE: usize = 3;
/// What becomes of each grade at a node with many planted edges.
pub const MERGED_GRADES: [usize; 6] = [0, 0, 2, 4, 4, 4];
/// The odd half-edges left over at a node are exact up to here, and then in bins that grow.
pub const EXACT_LEFTOVERS: usize = 2;
pub const LEFTOVER_GROWTH: f64 = 2.0;
/// Most nodes have none left over: before any is counted, each bin has this share of the one before.
pub const LEFTOVER_DECAY: f64 = 0.25;
/// That guess keeps this share in the counted law, so that no bin is ruled out.
pub const LEFTOVER_SMOOTHING: f64 = 0.05;
/// Planted edges put the edge to a dead end on a cycle. This often, it then looks odd too.
pub const TURNED_SHARE: f64 = 0.4;
/// A component of up to so many nodes is a dead end as a whole: the search for a detour runs dry in it.
pub const ISLAND_NODES: usize = 75;
/// The weight of the belief that a count is what independence gives.
pub const PRIOR_SUBSETS: f64 = 2.0;
/// The share of a copy's own subsets that stays in the counts, or the best clean copy would stand out.
pub const KEPT_SHARE: f64 = 0.25;
/// A copy with so many inner nodes gets half the refit, as odd ones that small are common in real networks.
pub const FEW_NODES: f64 = 2.5;
/// A node's log weight gains at most this from the refit, so that no one node decides.
pub const MOST_GAIN: f64 = 5.0;
/// A plant leaves few odd edges over, so that limit shrinks by this factor with each bin of them from the second.
pub const GAIN_FADING: f64 = 0.3;
/// Two edges on a cycle must meet at a node that has no others, so that is no great coincidence:
/// its log weight gains at most this from the refit, and less where most nodes are on islands.
pub const CUT_OFF_GAIN: f64 = 1.0;
/// With this share of the nodes on islands, a network is close to falling apart. A natural path can
/// then take most of the edges on cycles, so beyond so many inner nodes only subsets of this mean grade are refitted.
pub const SCATTERED: f64 = 0.15;
pub const LONG_COPY: usize = 45;
pub const REFITTED_GRADE: f64 = 2.5;

// Copies that are bunched in one region: `derived_alarms`, whose joined pairs have unlike regions.

/// A true plant's nodes look bunched by up to about this log Bayes factor.
pub const BUNCHING_BY_CHANCE: f64 = 2.0;
/// A region's rates can be off by about this power of its share of the nodes.
pub const BUNCHING_POWER: f64 = 2.0;
/// Components whose sizes are within this factor form one region.
pub const COMPONENT_GROWTH: usize = 4;
/// The widths of a region in log degree, and in the share of edges in triangles.
pub const DENSITY_WIDTH: f32 = 0.3;
pub const TRIANGLE_WIDTH: f32 = 0.2;
/// Both are averaged over neighbours so often that they describe a region, and not a node.
pub const SMOOTHING_ROUNDS: usize = 12;
/// The urns that are tried, from one that keeps to a single region to one that is nearly fair.
pub const URN_CONCENTRATIONS: [f64; 4] = [1.0, 4.0, 16.0, 64.0];
/// The share of edges that stay on one side of a network with two.
pub const ONE_SIDED: f64 = 0.05;
/// A network in which more of the edges lie in triangles has no two sides.
pub const TWO_SIDED_TRIANGLES: f64 = 0.25;
/// Even a node without an edge can be drawn.
pub const LEAST_APPEAL: f64 = 0.1;
/// The share of a true find's nodes that the search may have picked up wrongly, anywhere.
pub const STRAYS: f64 = 0.1;

// Stars: `stars` and `model_alarms`.

/// With fewer leaves, a star is a path.
pub const FEWEST_LEAVES: usize = 3;
/// The candidates are the nodes with the most edges, which also give the tail of the degrees...
pub const LARGEST: usize = 30;
/// ...and a few with the most odd edges, as a star need not be the largest hub.
pub const ODDEST: usize = 4;
/// Each is compared with this many hubs of about its degree.
pub const PEERS: usize = 15;
/// High degrees are sparse, so those that differ by one part in this many are counted together.
pub const NEAR_DEGREES: usize = 5;
/// The nodes to expect at a degree that none has, which keeps its logarithm finite.
pub const UNSEEN_DEGREE: f64 = 1e-9;
/// Whole numbers tie, which must not pass for a tail that ends at once: the largest degrees are
/// taken to exceed the least of them by at least this many edges on average.
pub const TIE_SPREAD: f64 = 0.6;
/// A neighbour's degree falls in this many bins, so that a hub's neighbours can fill them.
pub const DEGREE_BINS: usize = 6;
/// What each sort starts from, among a hub's strangers and in a taste, so that none is ruled out.
pub const PRIOR_STRANGERS: f64 = 0.2;
pub const PRIOR_TASTE: f64 = 0.1;
/// The strangers are a sample, so a hub's neighbours never count for more than one in this many of them.
pub const STRANGERS_PER_NEIGHBOR: usize = 2;
/// From hubs that differ widely to hubs that are all alike, as Dirichlet concentrations.
pub const CONCENTRATIONS: [f64; 6] = [3.0, 10.0, 30.0, 100.0, 300.0, 3000.0];
/// The prior chance that a hub is like just one other, and how closely it then follows that one.
pub const LIKE_ONE: f64 = 0.2;
pub const LIKE_ONE_CONCENTRATION: f64 = 100.0;
/// The prior chance of each way in which a hub may be unlike all the others.
pub const UNLIKE: f64 = 0.002;
/// A server makes another hub less surprising only if that is at most this many times as large.
pub const SERVER_RATIO: usize = 3;
/// Up to so many of the largest nodes may all be planted, if the next is smaller by this factor.
pub const MOST_STARS: usize = 8;
pub const STAR_GAP: f64 = 1.4;
