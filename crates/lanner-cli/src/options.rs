//! The values that options take.

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lanner::{Form, Scheme, keyfile};

/// Offers the library's schemes, so that help and completions list them.
pub fn scheme() -> impl TypedValueParser<Value = Scheme> {
    PossibleValuesParser::new(Scheme::ALL.map(Scheme::name)).try_map(|name| name.parse::<Scheme>())
}

/// Offers some of the library's forms.
pub fn form(forms: &[Form]) -> impl TypedValueParser<Value = Form> + use<> {
    PossibleValuesParser::new(forms.iter().map(|form| form.name()))
        .try_map(|name| name.parse::<Form>())
}

#[derive(clap::Args, Clone, Copy)]
pub struct RawScheme {
    /// The scheme of a raw key; any other key must be of this scheme
    #[arg(long, value_parser = scheme(), ignore_case = true)]
    pub scheme: Option<Scheme>,
}

/// Declares an option's values, each standing for the library's variant of the same name.
macro_rules! values {
    ($name:ident for $library:ty: $($variant:ident),+) => {
        #[derive(ValueEnum, Clone, Copy)]
        pub enum $name {
            $($variant),+
        }

        impl From<$name> for $library {
            fn from(value: $name) -> Self {
                match value {
                    $($name::$variant => Self::$variant),+
                }
            }
        }
    };
}

values!(EncodingName for keyfile::Encoding: Pem, Der, Raw);
values!(LayoutName for keyfile::Layout: Oqs, OqsPrivateOnly, BouncyCastle, Bare);

/// The word that chooses `value` on the command line.
pub fn name_of<Name: ValueEnum + Into<Value>, Value: PartialEq>(value: Value) -> Option<String> {
    let name = (Name::value_variants().iter()).find(|&name| name.clone().into() == value)?;
    Some(name.to_possible_value()?.get_name().into())
}
