//! Builds the manual as a book with search, and checks its links.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use regex_lite::Regex;
use xshell::{Shell, cmd};

use crate::support::{files_in, need_from_conda_forge, root, tools};

const FOLDERS: [&str; 2] = ["", "recipes"];

pub fn build(shell: &Shell) -> Result<()> {
    let tools = tools().join("mdbook");
    need_from_conda_forge(shell, &tools, &["mdbook=0.5"])?;
    cmd!(shell, "{tools}/bin/mdbook build").run()?;

    let mut faults = Vec::new();
    for folder in FOLDERS {
        for source in files_in(shell, Path::new("docs").join(folder), "md")? {
            let Some(page) = page_of(&source, folder) else { continue };
            if page.exists() {
                faults.extend(broken_links(shell, &page)?);
            } else {
                faults.push(format!("{} is not in docs/SUMMARY.md", source.display()));
            }
        }
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    println!("Open book/index.html in a browser.");
    Ok(())
}

/// Where the book has a Markdown file. The table of contents is no page of its own.
fn page_of(source: &Path, folder: &str) -> Option<PathBuf> {
    let name = match source.file_stem()?.to_str()? {
        "SUMMARY" => return None,
        "README" => "index",
        name => name,
    };
    Some(root().join("book").join(folder).join(name).with_extension("html"))
}

/// The links and pictures of a page that lead to no file, or to no heading in it.
fn broken_links(shell: &Shell, page: &Path) -> Result<Vec<String>> {
    let html = shell.read_file(page)?;
    let mut broken = Vec::new();
    for link in Regex::new(r##"(?:href|src)="([^":#]*)(?:#([^"]+))?""##)?.captures_iter(&html) {
        let target = if link[1].is_empty() { page.to_owned() } else { page.with_file_name(&link[1]) };
        let is_sound = match link.get(2) {
            Some(heading) => {
                shell.read_file(&target).is_ok_and(|html| html.contains(&format!("id=\"{}\"", heading.as_str())))
            }
            None => target.exists(),
        };
        if !is_sound {
            broken.push(format!("{} has a broken link: {}", page.display(), &link[0]));
        }
    }
    Ok(broken)
}
