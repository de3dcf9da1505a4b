# Another way of revising beliefs. Of what a character has not seen for itself, it believes what most people say.
# Each teller has one vote, which counts as far as it is trusted. So a crowd of strangers can outvote a friend.
pack: consensus
use: beliefs

facts:
  # Unset it for a character who goes by the one most trusted teller, as the pack `beliefs` has it.
  consensus.is_heeded: {type: flag, default: true}
  # The latest that each teller has said, and what that counted for.
  consensus.said: {args: {belief: belief, teller: }}
  consensus.weight: {type: number, args: {belief: belief, teller: }, default: 0}

feelings:
  - id: consensus.counts_the_votes
    on: belief.evidence
    group: belief.revision
    priority: 1
    when:
      - consensus.is_heeded and evidence.how == heard and has evidence.value and has from and evidence.weight > 0
      - not belief.is_first_hand($evidence.belief)
    remember:
      - consensus.said($evidence.belief, $from) = $evidence.value for 7d
      - consensus.weight($evidence.belief, $from) = $evidence.weight for 7d
    script: |
      let claim = get("evidence.value");
      let held = get("belief.value($evidence.belief)");
      let for_claim = 0.0;
      let for_held = 0.0;
      let in_all = 0.0;
      let tellers = cast();
      if !tellers.contains(get("from")) { tellers.push(get("from")); }
      for teller in tellers {
        let weight = get(`consensus.weight($evidence.belief, "${teller}")`);
        let said = get(`consensus.said($evidence.belief, "${teller}")`);
        in_all += weight;
        if said == claim { for_claim += weight; }
        if said == held { for_held += weight; }
      }
      if for_claim > for_held {
        set("belief.value($evidence.belief)", claim);
        set("belief.source($evidence.belief)", get("from"));
      }
      // It is as sure as the leading side's share of the votes, with one more vote for not knowing.
      set("belief.support($evidence.belief)", max(for_claim, for_held) / (in_all + 0.5));
