//! The game's own functions, which read Bevy's world.

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use quipwright::Value;
use tracing::warn;

type Function = Arc<dyn Fn(&World, &[Value]) -> Result<Option<Value>, String> + Send + Sync>;

// The engine's functions cannot borrow, so Bevy's world is lent to them for the length of a call.
scoped_tls::scoped_thread_local!(pub(crate) static ECS: World);

#[derive(Resource, Default)]
pub(crate) struct Functions(Vec<(String, Function)>);

impl Functions {
    pub(crate) fn give_to(&self, world: &mut quipwright::World) {
        for (name, function) in &self.0 {
            let function = function.clone();
            let call = move |args: &[Value]| {
                if !ECS.is_set() {
                    return Err("it reads Bevy's world, so make this call through `Stage::with_functions`".to_owned());
                }
                ECS.with(|ecs| function(ecs, args))
            };
            if let Err(error) = world.set_function(name, call) {
                warn!("{error}");
            }
        }
    }
}

/// Gives the rules functions of the game's own.
pub trait AddRulesFunction {
    /// As [`quipwright::World::set_function`], for a function that can read any component or resource.
    fn add_rules_function<Answer: Into<Option<Value>>>(
        &mut self,
        name: &str,
        function: impl Fn(&World, &[Value]) -> Result<Answer, String> + Send + Sync + 'static,
    ) -> &mut Self;
}

impl AddRulesFunction for App {
    fn add_rules_function<Answer: Into<Option<Value>>>(
        &mut self,
        name: &str,
        function: impl Fn(&World, &[Value]) -> Result<Answer, String> + Send + Sync + 'static,
    ) -> &mut Self {
        let function: Function = Arc::new(move |ecs, args| function(ecs, args).map(Into::into));
        self.world_mut().get_resource_or_init::<Functions>().0.push((name.to_owned(), function));
        self
    }
}
