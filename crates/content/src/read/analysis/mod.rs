//! Passes over the finished rules, which work out once what the runtime would otherwise have to search for.

mod commits;
mod influences;
mod plan_choice;
mod planning;
mod resource_network;
mod triggers;
mod uses;

pub(super) use commits::analyse_commits;
pub(super) use influences::pack_influences;
pub(super) use plan_choice::analyse_plan_choice;
pub(super) use planning::analyse_planning;
pub(super) use resource_network::analyse_resources;
pub(super) use triggers::analyse_triggers;
pub(super) use uses::record_uses;
