//! The nine generators of NIST SP 800-22, appendix D, as their formulas define them.
//!
//! Each makes a string of bits, which comes as bytes with the first bit highest: the order in which the NIST battery
//! reads them. Seed 0 gives NIST's own starting value, and other seeds are added to it.

pub mod bbs;
pub mod ccg;
pub mod lcg;
pub mod micali_schnorr;
pub mod modexp;
pub mod qcg1;
pub mod qcg2;
pub mod sha1;
pub mod xor;

use std::sync::Arc;

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;

use crate::Entry;

pub fn entries() -> [Entry; 9] {
    [
        lcg::entry(),
        qcg1::entry(),
        qcg2::entry(),
        ccg::entry(),
        xor::entry(),
        modexp::entry(),
        bbs::entry(),
        micali_schnorr::entry(),
        sha1::entry(),
    ]
}

const PRIME: &str = "987b6a6bf2c56a97291c445409920032499f9ee7ad128301b5d0254aa1a9633f\
                     dbd378d40149f1e23a13849f3d45992f5c4c6b7104099bc301f6005f9d8115e1";
const G: &str = "3844506a9456c564b8b8538e0cc15aff46c95e69600f084f0657c2401b3c2447\
                 34b62ea9bb95be4923b9b7e84eeaf1a224894ef0328d44bc3eb3e983644da3f5";
const H: &str = "7844506a9456c564b8b8538e0cc15aff46c95e69600f084f0657c2401b3c2447\
                 34b62ea9bb95be4923b9b7e84eeaf1a224894ef0328d44bc3eb3e983644da3f5";
const BLUM_P: &str = "e65097baec92e70478caf4ed0ed94e1c94b154466bfb9ec9be37b2b0ff8526c2\
                      22b76e0e915017535ae8b9207250257d0a0c87c0dacef78e17d1ef9dc44fd91f";
const BLUM_Q: &str = "e029aefcf8ea2c29d99cb53dd5fa9bc1d0176f5df8d9110fd16ee21f32e37ba8\
                      6ff42f00531ad5b8a43073182cc2e15f5c86e8da059e346777c9a985f7d8a867";

fn hex(digits: &str) -> UBig {
    UBig::from_str_radix(digits, 16).expect("the constants are hexadecimal")
}

fn blum_modulus() -> Arc<ConstDivisor> {
    Arc::new(ConstDivisor::new(hex(BLUM_P) * hex(BLUM_Q)))
}

/// Appends `number` as `length` bytes, highest first.
fn append_number(bytes: &mut Vec<u8>, number: &UBig, length: usize) {
    let digits = number.to_be_bytes();
    bytes.resize(bytes.len() + length - digits.len(), 0);
    bytes.extend_from_slice(&digits);
}

fn append_512(bytes: &mut Vec<u8>, number: &UBig) {
    append_number(bytes, number, 64);
}
