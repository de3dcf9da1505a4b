//! Lays scripts out as a web page, for printing. Each actor starts on a new sheet, and no take is split between two.

use std::fmt::Write;

use super::script::{Script, ScriptedTake};
use crate::xml::escaped;

fn paragraph(class: &str, text: Option<impl AsRef<str>>) -> String {
    text.map_or(String::new(), |text| format!("<p class=\"{class}\" dir=\"auto\">{}</p>", escaped(text.as_ref())))
}

fn row(number: usize, take: &ScriptedTake<'_>) -> String {
    let joined = |parts: &[String], link| (!parts.is_empty()).then(|| parts.join(link));
    let cell = [
        paragraph("cue", take.cue.as_ref()),
        paragraph("tags", joined(&take.tags, ", ")),
        paragraph("words", Some(take.words())),
        paragraph("note", joined(&take.notes(), "; ")),
        paragraph("caution", take.caution.as_ref()),
    ];
    let key = escaped(&take.take.key);
    format!(
        "<tr><td class=\"number\">{number}</td><td>{}</td><td class=\"key\">{key}</td><td></td></tr>",
        cell.concat()
    )
}

fn write_script(html: &mut String, script: &Script<'_>) {
    let (name, mut number) = (escaped(&script.name), 0);
    let count = paragraph("count", Some(script.size()));
    _ = writeln!(html, "<article>\n<h1>{name}</h1>{}{count}", paragraph("note", script.note));
    *html += "<table>\n<col class=\"number\"><col><col class=\"key\"><col class=\"remarks\">\n";
    // A browser prints this row at the top of each sheet.
    _ = writeln!(html, "<thead><tr><th>No.</th><th>{name}</th><th>File</th><th>Best take</th></tr></thead>");
    for scene in &script.scenes {
        let about = [paragraph("occasion", scene.occasion.as_ref()), paragraph("note", scene.note)].concat();
        let mut heading =
            format!("<tr class=\"scene\"><td colspan=\"4\"><h2>{}</h2>{about}</td></tr>", escaped(&scene.title));
        for take in &scene.takes {
            number += 1;
            _ = writeln!(html, "<tbody>{}{}</tbody>", std::mem::take(&mut heading), row(number, take));
        }
    }
    *html += "</table>\n</article>\n";
}

pub(crate) fn to_page(scripts: &[Script<'_>], language: &str) -> String {
    let title = if let [script] = scripts { escaped(&script.name) } else { "Recording script".to_owned() };
    let mut html = format!(
        "<!DOCTYPE html>\n<html lang=\"{language}\">\n<meta charset=\"utf-8\">\n<title>{title}</title>\n<style>\n{}</style>\n",
        include_str!("page.css")
    );
    for script in scripts {
        write_script(&mut html, script);
    }
    html + "</html>\n"
}
