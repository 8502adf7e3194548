//! The generators by name.

use crate::Entry;
use crate::builtin::*;

/// The fourteen generators that `--all` stands for.
pub fn contenders() -> Vec<Entry> {
    vec![
        splitmix64::entry(),
        pcg32::entry(),
        pcg64::entry(),
        xorshift32::entry(),
        xorshift128plus::entry(),
        xorshift128plus::v8_entry(),
        xorshift1024::star_entry(),
        xorshift1024::plus_entry(),
        xoroshiro128plus::entry(),
        lehmer64::entry(),
        aesctr::entry(),
        wyrand::entry(),
        wyhash64::entry(),
        mersennetwister::entry(),
    ]
}

/// Every generator, the contenders first. Of a family it has the well-known members; [`find`] knows the others.
pub fn catalogue() -> Vec<Entry> {
    let mut entries = contenders();
    entries.extend([
        // In use today.
        xoshiro256::plusplus_entry(),
        xoshiro256::starstar_entry(),
        xoroshiro128plusplus::entry(),
        pcg64dxsm::entry(),
        mt19937_64::entry(),
        chacha::entry::<chacha20::R8>(),
        chacha::entry::<chacha20::R12>(),
        chacha::entry::<chacha20::R20>(),
        mrg32k3a::entry(),
        philox::entry(),
        sfc64::entry(),
        shake128::entry(),
        urandom::entry(),
        // The rest of testingRNG's.
        splitmix63::entry(),
        wyrand::w1rand_entry(),
        aesdragontamer::entry(),
        xorshift_k4::entry(),
        xorshift_k5::entry(),
        mitchellmoore::entry(),
        glibc_rand::entry(),
        widynski::entry(),
        jenkinssmall::entry(),
        trivium::entry32(),
        trivium::entry64(),
        cg64::entry(),
        cg128::entry(),
        cg128_64::entry(),
        // Known to be weak.
        java::entry(),
        lcg64::entry(),
        xorshift64star::entry(),
        xorwow::entry(),
        sfc_v1_16::entry(),
        sfc8::entry(),
        flea32x1::entry(),
        jsf32_1rot::entry(),
        ara32::entry(),
        mulberry32::entry(),
        nist::lcg::bit_entry(),
    ]);
    for family in FAMILIES {
        entries.extend(family.listed.iter().filter_map(|parameters| (family.member)(parameters)));
    }
    entries.extend(nist::entries());
    entries
}

const FAMILIES: [Family; 4] = [trunclcg::FAMILY, lehmer128::FAMILY, mwc::FAMILY, subsetsum::FAMILY];

/// Other names in common use, as [`simplified`] writes them.
const ALIASES: [(&str, &str); 6] = [
    ("mt19937", "mersennetwister"),
    ("wyhash", "wyhash64"),
    ("xorshiftstar", "xorshift64star"),
    ("jsf64", "jenkinssmall"),
    ("xor128", "xorshift_k4"),
    ("javautilrandom", "java"),
];

/// Why a name gives no generator.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FindError {
    /// No generator has this name.
    #[error("there is no generator {name:?}; the nearest name is {nearest}")]
    Unknown {
        /// The name that was asked for.
        name: String,
        /// The most similar name in the catalogue.
        nearest: String,
    },
    /// The name begins like a family's, but the family has no such member.
    #[error("there is no generator {name:?}; the family has {members}")]
    Parameters {
        /// The name that was asked for.
        name: String,
        /// The names that the family takes.
        members: &'static str,
    },
}

/// The generator called `name`. Case and `-_.` do not matter, and `+` and `*` stand for `plus` and `star`.
pub fn find(name: &str) -> Result<Entry, FindError> {
    let wanted = simplified(name);
    let wanted = ALIASES.iter().find(|(alias, _)| *alias == wanted).map_or(wanted, |(_, name)| simplified(name));
    let entries = catalogue();
    if let Some(entry) = entries.iter().find(|entry| simplified(&entry.name) == wanted) {
        return Ok(entry.clone());
    }
    for family in FAMILIES {
        if let Some(parameters) = wanted.strip_prefix(family.prefix) {
            let error = || FindError::Parameters { name: name.into(), members: family.members };
            return (family.member)(parameters).ok_or_else(error);
        }
    }
    let likeness = |entry: &Entry| {
        let known = simplified(&entry.name);
        strsim::normalized_damerau_levenshtein(&known, &wanted) + strsim::jaro_winkler(&known, &wanted)
    };
    // Reversed, so that a tie goes to the better-known generator.
    let nearest = entries.into_iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    Err(FindError::Unknown { name: name.into(), nearest: nearest.expect("the catalogue is not empty").name })
}

fn simplified(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', '.'], "").replace('+', "plus").replace('*', "star")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_finds_its_own_entry() {
        let mut names: Vec<_> = catalogue().into_iter().map(|entry| entry.name).collect();
        for name in &names {
            assert_eq!(&find(name).unwrap().name, name);
        }
        names.sort();
        assert!(names.windows(2).all(|pair| pair[0] != pair[1]));
        for (alias, name) in ALIASES {
            assert_eq!(find(alias).unwrap().name, name);
        }
        for family in FAMILIES {
            assert!(family.listed.iter().all(|parameters| (family.member)(parameters).is_some()));
        }
    }

    #[test]
    fn other_spellings_are_understood() {
        for (spelling, name) in [
            ("Xoshiro256**", "xoshiro256starstar"),
            ("xoroshiro128+", "xoroshiro128plus"),
            ("PCG64-DXSM", "pcg64dxsm"),
            ("cg128_64", "CG128_64"),
            ("lehmer128/64", "lehmer128"),
            ("subsetsum128/5", "subsetsum128/5"),
        ] {
            assert_eq!(find(spelling).unwrap().name, name);
        }
    }

    #[test]
    fn a_slip_gets_the_nearest_name() {
        for (slip, nearest) in [("xoroshiro128", "xoroshiro128plus"), ("spltmix", "splitmix64"), ("aes", "aesctr")] {
            assert_eq!(find(slip).unwrap_err(), FindError::Unknown { name: slip.into(), nearest: nearest.into() });
        }
    }

    #[test]
    fn parameters_out_of_range_are_refused() {
        for name in ["trunclcg17", "mwc", "lehmer128/0", "lehmer128/65", "subsetsum100/8", "subsetsum256/0"] {
            assert!(matches!(find(name), Err(FindError::Parameters { .. })), "{name}");
        }
    }
}
