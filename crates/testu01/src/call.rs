//! From a family to the TestU01 function that it stands for.

use std::fmt;

use rngcrush_crush::Family;
use serde::{Deserialize, Serialize};

/// A call of one of TestU01's tests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// The C function, such as `sknuth_Gap`.
    pub function: String,
    /// Its arguments from N on.
    pub arguments: Vec<f64>,
}

impl Call {
    /// The call that does what `family` does. A family leaves out the arguments that no battery varies.
    pub fn of(family: &dyn Family) -> Self {
        let mut arguments: Vec<f64> = family.parameters().into_iter().map(|(_, value)| value).collect();
        match family.name() {
            // The order in which coordinates make up a cell's number.
            "BirthdaySpacings" => arguments.push(1.0),
            // The sup norm comes before m; whether mNP2S is reported is no argument.
            "ClosePairs" => arguments = [&arguments[..4], &[0.0, arguments[4]]].concat(),
            // No tests on corners of the table.
            "HammingIndep" => arguments.push(0.0),
            // The shortest walk is also the longest.
            "RandomWalk1" => arguments.push(arguments[4]),
            _ => {}
        }
        Self { function: function(family.name()), arguments }
    }
}

fn function(family: &str) -> String {
    let module = match family {
        "Gcd" => return "smarsa_GCD".into(),
        "RunOfBits" => return "sstring_Run".into(),
        "LempelZiv" | "LinearComp" => "scomp",
        "Collision" | "CollisionPermut" | "CouponCollector" | "Gap" | "MaxOft" | "Permutation" | "Run"
        | "SimpPoker" => "sknuth",
        "BirthdaySpacings" | "CollisionOver" | "MatrixRank" | "Savir2" | "SerialOver" => "smarsa",
        "MultinomialBitsOver" => "smultin",
        "ClosePairs" | "ClosePairsBitMatch" => "snpair",
        "Fourier1" | "Fourier3" => "sspectral",
        "AppearanceSpacings" | "SampleCorr" | "SampleMean" | "SampleProd" | "SumCollector" | "WeightDistrib" => {
            "svaria"
        }
        "RandomWalk1" => "swalk",
        _ => "sstring",
    };
    format!("{module}_{family}")
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments: Vec<String> = self.arguments.iter().map(f64::to_string).collect();
        write!(f, "{}({})", self.function, arguments.join(", "))
    }
}
