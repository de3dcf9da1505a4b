//! Typed positions, so that a rule's number cannot be taken for a goal's.

/// Declares a position in one of a rulebook's lists. Each `Vec` of the types after `for` can be indexed with it.
///
/// An id holds for one loaded rulebook only, so it never goes in a save.
#[macro_export]
macro_rules! id_type {
    ($(#[$doc:meta])* $name:ident $(for $($item:ty),+)?) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(transparent)]
        pub struct $name(u32);

        impl $name {
            #[inline(always)]
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline(always)]
            pub const fn index(self) -> usize {
                self.0 as usize
            }

            /// Every id in order, to be zipped with a list or cut short.
            pub fn all() -> impl Iterator<Item = Self> + Clone {
                (0..).map(Self)
            }
        }

        impl From<$name> for usize {
            fn from(id: $name) -> Self {
                id.index()
            }
        }

        $($(
            impl std::ops::Index<$name> for Vec<$item> {
                type Output = $item;

                #[inline(always)]
                fn index(&self, id: $name) -> &$item {
                    &self[id.index()]
                }
            }

            impl std::ops::IndexMut<$name> for Vec<$item> {
                fn index_mut(&mut self, id: $name) -> &mut $item {
                    &mut self[id.index()]
                }
            }
        )+)?
    };
}

crate::id_type! {
    /// An entry of the section `conditions`.
    ConditionId
}
