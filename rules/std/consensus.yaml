# Another way of revising beliefs. Of what a character has not seen for itself, it believes what most people say.
# Each teller has one vote, which counts as far as it is trusted. So a crowd of strangers can outvote a friend.
pack: consensus
use: beliefs

facts:
  # Unset it for a character who goes by the one most trusted teller, as the pack `beliefs` has it.
  consensus.is_heeded: {type: flag, default: true}
  # The latest that each teller has said, and what that counts for. Old votes fade, and the tallies with them.
  consensus.said: {args: {belief: belief, teller: }}
  consensus.vote: {range: 0..1, args: {belief: belief, teller: }, default: 0, half_life: 7d}
  consensus.tally: {range: 0..1000000, args: {belief: belief, value: }, default: 0, half_life: 7d}

feelings:
  - id: consensus.counts_the_votes
    on: belief.evidence
    group: belief.revision
    priority: 1
    when:
      - consensus.is_heeded and evidence.how == heard and has evidence.value and has from and evidence.weight > 0
      - not belief.is_first_hand($evidence.belief)
    script: |
      let said = "consensus.said($evidence.belief, $from)";
      let vote = "consensus.vote($evidence.belief, $from)";
      let held = "belief.value($evidence.belief)";
      let for_claim = "consensus.tally($evidence.belief, $evidence.value)";
      let for_held = `consensus.tally($evidence.belief, ${held})`;
      // A teller who speaks again takes back its earlier vote.
      if has(said) {
        let earlier = `consensus.tally($evidence.belief, ${said})`;
        set(earlier, get(earlier) - get(vote));
      }
      set(said, get("evidence.value"), 70 * 86400);
      set(vote, get("evidence.weight"));
      set(for_claim, get(for_claim) + get(vote));

      let is_news = get(held) != get("evidence.value");
      let rival = if is_news { get(for_held) ?? 0.0 } else { 0.0 };
      let lead = get(for_claim);
      if is_news && lead > rival {
        set(held, get("evidence.value"));
        set("belief.source($evidence.belief)", get("from"));
      }
      // It is as sure as the leading side's share of the votes, with half a vote for not knowing.
      set("belief.support($evidence.belief)", max(lead, rival) / (lead + rival + 0.5));
