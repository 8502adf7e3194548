//! Finds out whether a random number generator is any good.
