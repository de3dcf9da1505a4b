//! Passes over the finished rules, which work out once what the runtime would otherwise have to search for.

mod influences;
mod plan_choice;
mod planning;
mod resource_network;
mod uses;

pub(super) use influences::survey_influences;
pub(super) use plan_choice::survey_ways;
pub(super) use planning::survey_agency;
pub(super) use resource_network::survey_network;
pub(super) use uses::record_uses;
