//! What is particular to Falcon (specification v1.2): its pairs (f, g), and its tree sampler.

mod descent;
pub(crate) mod pair;
pub(crate) mod sampler;
pub(crate) mod tree;

#[cfg(all(test, feature = "std"))]
mod tests;

pub(crate) use pair::draw_pair;
pub(crate) use sampler::ABREAST;
pub(crate) use tree::Tree;
