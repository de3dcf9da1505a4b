//! Rules as an asset.

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, Handle, LoadContext};
use bevy_ecs::resource::Resource;
use bevy_reflect::TypePath;
use quipwright::{Loader, Rulebook};

const LIST_EXTENSION: &str = "quiplist";

/// A rule file, a `.quiplist` of several, or a compiled pack. For rules from elsewhere, convert a [`Rulebook`].
///
/// Rules with errors still load as an asset, since Bevy only watches the files of one that did.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct Rules(Result<Rulebook, String>);

impl Rules {
    /// The rulebook, or the errors to show a writer.
    pub fn rulebook(&self) -> Result<&Rulebook, &str> {
        self.0.as_ref().map_err(String::as_str)
    }
}

impl From<Rulebook> for Rules {
    fn from(rulebook: Rulebook) -> Self {
        Self(Ok(rulebook))
    }
}

/// The rules that are in play. When they change, or this does, the world goes on with the new ones.
#[derive(Resource, Clone, Debug)]
pub struct ActiveRules(pub Handle<Rules>);

#[derive(TypePath)]
pub(crate) struct RulesLoader;

impl AssetLoader for RulesLoader {
    type Asset = Rules;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> std::io::Result<Rules> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let extension = context.path().path().extension();
        let loader = if extension.is_some_and(|extension| extension.eq_ignore_ascii_case(LIST_EXTENSION)) {
            read_list(&bytes, context).await
        } else {
            Ok(Loader::new().files([(context.path().to_string(), bytes)]))
        };
        Ok(Rules(loader.and_then(|loader| loader.load().map_err(|error| error.to_string()))))
    }

    /// Not `yaml`, which other loaders claim. A handle's type is enough to find this one.
    fn extensions(&self) -> &[&str] {
        &["quip", LIST_EXTENSION]
    }
}

/// A loader cannot list a folder, and nor can the web or a phone, so a file names the others.
async fn read_list(bytes: &[u8], context: &mut LoadContext<'_>) -> Result<Loader, String> {
    let list = context.path().clone();
    let text = str::from_utf8(bytes).map_err(|_| format!("{list}: this is not UTF-8; save it again as that"))?;
    let (mut loader, mut layer, mut errors, mut count) = (Loader::new(), Vec::new(), Vec::new(), 0);
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').split_terminator('\n').map(str::trim)) {
        if line == "---" && !layer.is_empty() {
            loader = loader.files(std::mem::take(&mut layer));
        } else if !line.is_empty() && line != "---" && !line.starts_with('#') {
            count += 1;
            // The rest are still read after an error, so that Bevy watches them.
            match read_listed(&line.replace('\\', "/"), context).await {
                Ok(file) => layer.push(file),
                Err(cause) => errors.push(format!("{list}:{number}: `{line}` cannot be read: {cause}")),
            }
        }
    }
    if count == 0 {
        errors.push(format!("{list}: this names no rule files"));
    }
    if !errors.is_empty() {
        return Err(errors.join("\n"));
    }
    Ok(if layer.is_empty() { loader } else { loader.files(layer) })
}

async fn read_listed(name: &str, context: &mut LoadContext<'_>) -> Result<(String, Vec<u8>), String> {
    let path = context.path().resolve_embed_str(name).map_err(|error| error.to_string())?;
    Ok((path.to_string(), context.read_asset_bytes(&path).await.map_err(|error| error.to_string())?))
}
