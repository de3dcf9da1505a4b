//! Through whose eyes facts are read. It is the overlay that minds lay over a context.

use std::sync::LazyLock;

use quipwright_core::eval::EvalContext;
use quipwright_lang::facts::Name;
use quipwright_program::mind::Stock;
use smallvec::SmallVec;

/// Whose beliefs stand in for hidden facts. The default sees the truth.
#[derive(Clone, Default)]
pub(crate) struct Viewpoint {
    believers: SmallVec<[Name; 2]>,
    /// The sum over resources that is being worked out, if one is.
    sum: Option<Stock>,
}

impl Viewpoint {
    /// What this character believes.
    pub(crate) fn own(believer: &Name) -> Self {
        Self::default().imagining(believer)
    }

    pub(crate) fn of<'a>(context: &EvalContext<'a>) -> &'a Self {
        static TRUTH: LazyLock<Viewpoint> = LazyLock::new(Viewpoint::default);
        context.overlay.and_then(|overlay| overlay.downcast_ref()).unwrap_or(&TRUTH)
    }

    /// With two, it is what the first takes the second to believe.
    pub(crate) fn believers(&self) -> &[Name] {
        &self.believers
    }

    /// What the last believer takes `other` to believe.
    pub(crate) fn imagining(&self, other: &Name) -> Self {
        let mut deeper = self.clone();
        deeper.believers.push(other.clone());
        deeper
    }

    /// The viewpoint for working out one of `owner`'s sums. Quality may read might, and no other sum may read a sum.
    pub(crate) fn inside_sum(&self, sum: Stock, owner: Option<&Name>) -> Option<Self> {
        if self.sum.is_some_and(|outer| (outer, sum) != (Stock::Quality, Stock::Might)) {
            return None;
        }
        let believers =
            if self.believers.is_empty() { owner.cloned().into_iter().collect() } else { self.believers.clone() };
        Some(Self { believers, sum: Some(sum) })
    }

    /// Runs `read` from this viewpoint, and passes any failure on to `context`.
    pub(crate) fn read<T: Default>(&self, context: &EvalContext<'_>, read: impl FnOnce(&EvalContext<'_>) -> T) -> T {
        context.under(self).forwarding(context, read)
    }
}
