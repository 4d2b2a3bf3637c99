//! Searches, counts and posteriors against brute force on small random graphs.

mod brute;
mod fitted;
mod ordered;
mod posteriors;
mod sampling;
mod searches;
