//! The model's plain values as a file writes them. The model itself knows nothing of serde.

use super::Number;
use crate::input::{Color, OpaqueColor, inline_schema, limits};
use serde::{Deserialize, Deserializer, de::DeserializeOwned};

/// A value of the model that has a form in a file.
pub(crate) trait Writable {
    /// What parses it, checks its range and describes it to the schema.
    type Form: DeserializeOwned;

    fn from_form(form: Self::Form) -> Self;

    /// Whether a value that a program gave is one that its form could have held.
    fn is_in_range(&self) -> bool {
        true
    }
}

/// A value of the model, parsed from its form.
#[derive(Clone, Copy)]
pub(crate) struct Written<T>(pub T);

impl<'de, T: Writable> Deserialize<'de> for Written<T> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::Form::deserialize(deserializer).map(|form| Self(T::from_form(form)))
    }
}

inline_schema!([T: Writable<Form: schemars::JsonSchema>] Written<T>, |types| = types.subschema_for::<T::Form>());

/// Implements [`Writable`]: `writable!(Value, |form: Form| value)`.
macro_rules! writable {
    ($value:ty, |$name:ident: $form:ty| $conversion:expr) => {
        impl $crate::scene::format::Writable for $value {
            type Form = $form;

            #[inline]
            fn from_form($name: $form) -> Self {
                $conversion
            }
        }
    };
}
pub(super) use writable;

impl Writable for f64 {
    type Form = Number;

    #[inline]
    fn from_form(form: Number) -> Self {
        form.0
    }

    fn is_in_range(&self) -> bool {
        self.abs() <= limits::COORDINATE as f64
    }
}

writable!(bool, |form: bool| form);
writable!([f64; 2], |form: [Number; 2]| form.map(|part| part.0));
writable!([u8; 3], |form: OpaqueColor| form.0);
writable!([u8; 4], |form: Color| form.0);
writable!(String, |form: String| form);
