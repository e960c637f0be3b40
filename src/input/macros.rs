//! The boilerplate of types whose JSON form is written by hand.

/// Implements `JsonSchema` from one JSON literal, or after `=` from an expression.
macro_rules! inline_schema {
    ([$($generics:tt)*] $type:ty, |$generator:pat_param| = $schema:expr) => {
        #[cfg(test)]
        impl<$($generics)*> schemars::JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                $schema
            }
        }
    };
    ([$($generics:tt)*] $type:ty, |$generator:pat_param| $($schema:tt)+) => {
        $crate::input::inline_schema!([$($generics)*] $type, |$generator| = schemars::json_schema!($($schema)+));
    };
}
pub(crate) use inline_schema;

/// Implements `Deserialize` by handing any value to a visitor.
macro_rules! visited_by {
    ([$($generics:tt)*] $type:ty, $visitor:expr) => {
        impl<'de, $($generics)*> serde::Deserialize<'de> for $type {
            #[inline]
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any($visitor)
            }
        }
    };
}
pub(crate) use visited_by;

/// Visitor methods that parse any plain value as `$inner`, and pass it to `$wrap`.
macro_rules! visit_plain_values {
    ($inner:ty, $wrap:expr) => {
        $crate::input::visit_plain_values!($inner, $wrap, visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

        fn visit_unit<E: serde::de::Error>(self) -> Result<Self::Value, E> {
            <$inner>::deserialize(serde::de::IntoDeserializer::into_deserializer(())).map($wrap)
        }
    };
    ($inner:ty, $wrap:expr, $($method:ident: $plain:ty),+) => {$(
        fn $method<E: serde::de::Error>(self, value: $plain) -> Result<Self::Value, E> {
            <$inner>::deserialize(serde::de::IntoDeserializer::into_deserializer(value)).map($wrap)
        }
    )+};
}
pub(crate) use visit_plain_values;
