//! The check that both audits make of ids.

pub(super) fn are_in<'a, T, Id: Copy + TryInto<usize> + 'a>(
    table: &[T],
    ids: impl IntoIterator<Item = &'a Id>,
) -> bool {
    ids.into_iter().all(|&id| id.try_into().is_ok_and(|index| index < table.len()))
}
