//! The graph of a conversation, the table, and what Minds shows.

use super::*;

#[test]
fn a_conversation_shows_the_path_taken_and_what_was_never_heard() {
    let rules = "
rules:
  - id: gate
    on: talk
    steps:
      - label: hub
      - Well?
      - choices: [{text: Ask., steps: [{call: tale}], goto: hub}, {text: Bribe., steps: [Never.]}, Leave.]
    then: {on: part}
  - {id: tale, say: It rained.}
  - {id: bye, on: part, say: Bye.}";
    let desk = Desk::new(&[("inn.yaml", rules)]);
    let studio = open(&desk, "inn.yaml");
    studio.play(&["raise talk who=ann", "wait 9s", "choose Ask.", "wait 9s", "choose Leave.", "wait 9s"]);
    let graph = studio.own("conversation", json!({"rule": "gate"}));
    let text_of = |number: &Value| graph["nodes"][number.as_u64().unwrap() as usize]["text"].as_str().unwrap();
    let edges = |is_taken: bool| {
        let edges = list(&graph["edges"]).iter().filter(|edge| edge["is_taken"] == is_taken);
        edges.map(|edge| format!("{} > {}", text_of(&edge["from"]), text_of(&edge["to"]))).collect::<Vec<_>>()
    };
    assert_eq!(edges(false), ["choices > Bribe.", "Bribe. > Never.", "Never. > part"]);
    assert!(
        ["call tale > Well?", "tale > It rained.", "bye > Bye."]
            .iter()
            .all(|edge| edges(true).contains(&(*edge).into()))
    );
    let unheard: Vec<_> =
        list(&graph["nodes"]).iter().filter(|node| node["unheard"] == 1).map(|node| &node["text"]).collect();
    assert_eq!(unheard, ["Bribe.", "Never."]);
}

#[test]
fn the_table_counts_lines_and_filters_by_holes_and_dead_rules() {
    let (_desk, studio) = inn();
    let table =
        |show: &str, who: Value| studio.own("coverage", json!({"show": show, "event": "", "who": who, "page": 0}));
    let dead = table("dead", Value::Null);
    assert_eq!((column(&dead["rows"], "/event"), &dead["columns"]), (vec!["greet"], &json!(["ann", "bo", "cy"])));
    assert_eq!(dead["rows"][0]["cells"][0], json!({"lines": 5, "live": 3, "dead": 1}));
    assert_eq!(table("all", json!("bo"))["rows"][2]["cells"][0]["lines"], 2, "choices are the player's");
    assert_eq!(column(&table("holes", Value::Null)["rows"], "/event"), ["hear"]);
    assert_eq!(table("holes", json!("bo"))["counts"], json!([5, 4, 0, 1]));
}

#[test]
fn dead_rules_lead_the_findings_and_the_map_turns_to_the_page_of_a_rule() {
    let rules: String =
        (0..50).map(|at| format!("  - {{id: r{at}, on: hit, when: n == {at}, then: {{on: lost{at}}}}}\n")).collect();
    let desk = Desk::new(&[("inn.yaml", &format!("rules:\n{rules}  - {{id: dead, on: fall, when: n > 2 and n < 1}}"))]);
    let studio = open(&desk, "inn.yaml");
    assert_eq!(studio.own("findings", json!({"page": 0}))["findings"][0]["rule"], "dead");
    let map = studio.own("map", json!({"event": "hit", "page": 0, "rule": "r45"}));
    assert!(map["page"] == 2 && column(&map["after"], "/rule/id").contains(&"r45"));
}

#[test]
fn a_belief_about_a_belief_is_judged_by_that_belief_and_numbers_are_judged_too() {
    let rules = "
use: beliefs
characters: {ann: {}, bo: {}, cy: {facts: {gold: 3, town: Leeds}}}
facts: {world.marble: {type: text, hidden: true}, gold: {type: number, hidden: true}, town: {type: text, hidden: true}}";
    let desk = Desk::new(&[("inn.yaml", rules)]);
    let studio = open(&desk, "inn.yaml");
    studio.play(&[
        "set world.marble=box bo->believed.world.marble=basket ann->believed.believed.world.marble(bo)=basket",
        "set ann->believed.gold(cy)=9 ann->believed.town(cy)=LEEDS",
    ]);
    let judged = |who: &str| -> Value {
        list(&studio.own("mind", json!({ "who": who }))["beliefs"])
            .iter()
            .map(|own| picked(own, "fact is_wrong"))
            .collect()
    };
    assert_eq!(judged("ann"), json!([["world.marble", false], ["gold", true], ["town", false]]));
    assert_eq!(judged("bo"), json!([["world.marble", true]]));
}

#[test]
fn a_rumour_shows_who_told_whom() {
    let desk = Desk::new(&[]);
    let studio = open(&desk, "");
    studio.own("open", json!({"example": "rumours"}));
    studio.own("restart", json!({"scene": 0}));
    studio.own("rewind", json!({}));
    let cast = studio.view()["cast"].clone();
    let beliefs = column(&cast, "/name").into_iter().flat_map(|who| {
        list(&studio.own("mind", json!({ "who": who }))["beliefs"])
            .to_vec()
            .into_iter()
            .map(move |belief| (who, belief))
    });
    let heard: Vec<_> = beliefs.filter(|(_, belief)| belief["origin"]["from"].is_string()).collect();
    let (who, belief) = &heard[0];
    let mind = studio.own("mind", json!({"who": who, "rumour": belief["key"]}));
    let own = list(&mind["spread"]).iter().find(|holder| holder["who"] == *who).unwrap();
    assert!(own["origin"] == belief["origin"] && list(&mind["spread"]).len() > 1, "{mind}");
    assert!(mind["health"]["played"].as_u64() > Some(0) && !list(&mind["health"]["signs"]).is_empty());
}

#[test]
fn anyone_in_a_crowd_has_a_past_and_a_stretch_of_it_can_be_seen_closely() {
    let desk = Desk::new(&[(
        "inn.yaml",
        "emotions: {start: {pleasant: false, half_life: 2s}}\nfeelings: [{on: bang, as: target, feel: {start: 8}}]",
    )]);
    let studio = open(&desk, "inn.yaml");
    for number in 0..40 {
        studio.play(&[&format!("spawn p{number}")]);
    }
    studio.play(&["wait 1h", "event bang to=p39", "wait 1d"]);
    let highs = |zoom: Value| {
        list(&studio.own("mind", json!({"who": "p39", "zoom": zoom}))["series"]["lines"][0]["highs"]).to_vec()
    };
    assert!(highs(Value::Null).contains(&json!(8.0)));
    assert!(highs(json!([3595, 3610])).contains(&json!(4.0)));
}

#[test]
fn a_fact_that_is_read_of_another_is_offered_as_theirs() {
    let rules = "characters: {ann: {}, bo: {facts: {gold: 4}}}\nrules: [{on: beg, when: from->gold > 1, say: 'Spare some, {to}?', do: kneel}]";
    let desk = Desk::new(&[("inn.yaml", rules)]);
    let studio = open(&desk, "inn.yaml");
    let facts = studio.own("controls", json!({"who": "ann", "from": "bo", "on": "beg", "filter": ""}))["facts"].clone();
    let read: Vec<_> =
        list(&facts).iter().filter(|own| own["is_read"] == true).map(|own| picked(own, "of key owner value")).collect();
    assert_eq!(read, [json!(["from", "gold", "bo", 4])]);
    assert_eq!(studio.own("project", json!({}))["events"][0]["reads"], json!([true, true]));
    assert_eq!(studio.own("search", json!({"text": "kneel"}))["total"], 1);
}
