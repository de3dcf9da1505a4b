//! Builds the turns of a game: a move, its answer, and the rounds after those.
//!
//! A turn is a decision in the tree of the one whose turn it is, and a chance in anyone else's. One who is imagined looks as
//! many rounds ahead as the one who imagines it.

use quipwright_lang::facts::Name;
use quipwright_lang::pool::PooledVec;

use quipwright_program::mind::GoalId;

use super::node::{Ahead, Game, Node, PathState, TreeOption};
use super::{PredictedFeelings, TreeEvaluator};
use crate::viewpoint::Viewpoint;
use crate::will::branch_record::Phrase;
use crate::will::intention::Task;
use crate::will::{profiles, tasks};

/// One character's choice among some options.
#[derive(Clone, Copy)]
struct Turn<'t> {
    actor: &'t Name,
    options: &'t [Task],
    /// It chooses without seeing the other's move.
    is_blind: bool,
    /// The state that it chooses in.
    seen: &'t PathState,
}

/// Builds, in an imagined character's tree, the node for the turn that is being predicted.
type Imagined<'i> = &'i dyn Fn(&TreeEvaluator<'_, '_>, PathState) -> Node;

impl TreeEvaluator<'_, '_> {
    /// `left` is how many rounds follow this one.
    pub(super) fn play_round(&self, game: &Game, left: usize, path: PathState) -> Node {
        let (mover, ahead, moves) = (&game.mover, Ahead::Rounds(game, left), self.open_moves(game, &path));
        let Some(first) = moves.first() else { return Node::Leaf { path, is_reached: true, course: None } };
        if mover == self.me {
            return self.choose_among(&moves, &path, &|step| self.play(mover, step, ahead, path.clone()));
        }
        match self.answers_to(mover, first, &path) {
            Some((other, answers)) if other == *self.me && self.action(first).is_unseen() => {
                self.answer_unseen(game, &answers, ahead, path)
            }
            _ => self.await_move(game, ahead, &path, &|step, path| self.play(mover, step, ahead, path)),
        }
    }

    fn open_moves(&self, game: &Game, path: &PathState) -> PooledVec<Task> {
        game.moves.iter().filter(|step| self.can_take(&game.mover, step, path)).cloned().collect()
    }

    fn answers_to(&self, mover: &Name, step: &Task, path: &PathState) -> Option<(Name, PooledVec<Task>)> {
        let answers =
            step.read_as(Some(mover), self.now, &path.writes, |then| profiles::answers(then, self.action(step)));
        answers.filter(|(_, options)| !options.is_empty() && self.record.nodes_left.get() > 0)
    }

    /// A move, any answer to it, and all that is ahead.
    pub(super) fn play(&self, mover: &Name, step: &Task, ahead: Ahead<'_>, before: PathState) -> Node {
        let (action, mine) = (self.action(step), (mover, step));
        if action.is_simultaneous() {
            return match self.answers_to(mover, step, &before) {
                Some((other, answers)) => {
                    let turn = Turn { actor: &other, options: &answers, is_blind: true, seen: &before };
                    self.answer(turn, mine, ahead, &before, &|answer, path| {
                        self.exchange(mine, (&other, answer), ahead, path)
                    })
                }
                None => Node::Leaf { path: before, is_reached: false, course: None },
            };
        }
        let unseen = if action.is_secret && action.answer.is_some() { Some(before.clone()) } else { None };
        self.turn_out(mine, None, before, &|path| {
            let Some((other, answers)) = self.answers_to(mover, step, &path) else { return self.grow(ahead, path) };
            let turn = Turn {
                actor: &other,
                options: &answers,
                is_blind: unseen.is_some(),
                seen: unseen.as_ref().unwrap_or(&path),
            };
            let go_on =
                |answer: &Task, path| self.turn_out((&other, answer), None, path, &|path| self.grow(ahead, path));
            self.answer(turn, mine, ahead, &path, &go_on)
        })
    }

    /// A move and an answer that was chosen without seeing it.
    fn exchange(&self, first: (&Name, &Task), second: (&Name, &Task), ahead: Ahead<'_>, mut path: PathState) -> Node {
        let mut moved = None;
        if self.action(first.1).is_simultaneous() {
            for (actor, step) in [first, second] {
                self.suppose(actor, step, self.action(step).rule, &mut path);
            }
            moved = Some(path.writes.clone());
        }
        let moved = moved.as_deref();
        self.turn_out(first, moved, path, &|path| self.turn_out(second, moved, path, &|path| self.grow(ahead, path)))
    }

    /// The turn of the one who answers a move.
    fn answer(
        &self,
        turn: Turn<'_>,
        (mover, step): (&Name, &Task),
        ahead: Ahead<'_>,
        path: &PathState,
        go_on: &dyn Fn(&Task, PathState) -> Node,
    ) -> Node {
        if turn.actor == self.me {
            return self.choose_among(turn.options, path, &|answer| go_on(answer, path.clone()));
        }
        let imagined = |theirs: &TreeEvaluator<'_, '_>, start: PathState| {
            let (game, left) = self.game_ahead(mover, step, ahead);
            if turn.is_blind {
                return theirs.answer_unseen(&game, turn.options, Ahead::Rounds(&game, left), start);
            }
            theirs.choose_among(turn.options, &start, &|answer| match left {
                // An answer can call for an answer of its own.
                0 => theirs.play(turn.actor, answer, Ahead::Nothing, start.clone()),
                _ => theirs.turn_out((turn.actor, answer), None, start.clone(), &|path| {
                    theirs.grow(Ahead::Rounds(&game, left), path)
                }),
            })
        };
        let odds = self.predict(turn, path, &imagined);
        if let (Ahead::Courses { .. }, Some(likeliest)) =
            (ahead, odds.iter().zip(turn.options).max_by(|left, right| left.0.total_cmp(right.0)))
        {
            self.record.predictions.borrow_mut().push((turn.actor.clone(), tasks::label(self.now, likeliest.1).name));
        }
        let is_first = matches!(ahead, Ahead::Courses { at: 1, .. });
        self.chance_of(turn, &odds, is_first, path.clone(), go_on)
    }

    /// The character's own answer to a move that it cannot see, and so has to predict.
    fn answer_unseen(&self, game: &Game, answers: &[Task], ahead: Ahead<'_>, path: PathState) -> Node {
        self.choose_among(answers, &path, &|answer| {
            self.await_move(game, ahead, &path, &|step, path| {
                self.exchange((&game.mover, step), (self.me, answer), ahead, path)
            })
        })
    }

    /// The turn of a game's mover, in the tree of another.
    fn await_move(
        &self,
        game: &Game,
        ahead: Ahead<'_>,
        path: &PathState,
        go_on: &dyn Fn(&Task, PathState) -> Node,
    ) -> Node {
        let moves = self.open_moves(game, path);
        let Some(first) = moves.first() else {
            return Node::Leaf { path: path.clone(), is_reached: true, course: None };
        };
        let turn = Turn { actor: &game.mover, options: &moves, is_blind: self.action(first).is_unseen(), seen: path };
        let imagined = |theirs: &TreeEvaluator<'_, '_>, start: PathState| {
            theirs.choose_among(&moves, &start, &|step| theirs.play(&game.mover, step, ahead, start.clone()))
        };
        self.chance_of(turn, &self.predict(turn, path, &imagined), false, path.clone(), go_on)
    }

    /// The game that `step` is a move of, as the one who answers it sees it, and how many rounds follow this one. That one
    /// does not know the mover's plan: any action that has the same answers could come next.
    fn game_ahead(&self, mover: &Name, step: &Task, ahead: Ahead<'_>) -> (Game, usize) {
        let is_alike = |other: &Task| {
            self.action(other).answers() == self.action(step).answers()
                && other.args == step.args
                && other.rule(self.now.program).parameters().len() == step.args.len()
        };
        let (planned, rounds) = match ahead {
            Ahead::Courses { among, at, beyond } => {
                let later =
                    |course: &usize| self.courses[*course].steps[at..].iter().filter(|own| is_alike(own)).count();
                (among.iter().map(later).max().unwrap_or(0), beyond)
            }
            Ahead::Rounds(game, left) => (0, Some((game, left))),
            Ahead::Nothing => (0, None),
        };
        let actions = GoalId::all().take(self.minds.agency.actions.len());
        let (moves, left) = match rounds {
            Some((game, left)) => (game.moves.clone(), left),
            None => (actions.map(|goal| Task { goal, args: step.args.clone() }).filter(is_alike).collect(), 0),
        };
        (Game { mover: mover.clone(), moves }, planned + left)
    }

    fn choose_among(&self, options: &[Task], path: &PathState, go_on: &dyn Fn(&Task) -> Node) -> Node {
        let option = |step: &Task| TreeOption {
            label: tasks::label(self.now, step),
            ratings: self.ratings_of(step, path),
            course: None,
            node: go_on(step),
        };
        Node::Decision(options.iter().map(option).collect())
    }

    /// A move that has no chance is followed only where it `is_shown`, so that a writer sees what it would have come to.
    fn chance_of(
        &self,
        turn: Turn<'_>,
        odds: &[f64],
        is_shown: bool,
        mut path: PathState,
        go_on: &dyn Fn(&Task, PathState) -> Node,
    ) -> Node {
        let all = turn.options.iter().cloned().zip(odds.iter().copied());
        let mut moves: PooledVec<_> = all.filter(|(_, chance)| is_shown || *chance > 0.0).collect();
        path.share_among(&mut moves, &self.record.has_merged_futures);
        let way = |(step, chance): (Task, f64)| {
            let label = Phrase::Joined(Some(turn.actor.clone()), ": ", Some(tasks::label(self.now, &step).name));
            (label, chance, go_on(&step, path.clone()))
        };
        Node::Chance { ways: moves.into_iter().map(way).collect(), is_hoped: turn.is_blind && self.depth >= 2 }
    }

    /// From depth 2, the other decides as this one would, on what this one believes that they believe.
    fn predict(
        &self,
        Turn { actor, options, seen, .. }: Turn<'_>,
        path: &PathState,
        imagined: Imagined<'_>,
    ) -> PooledVec<f64> {
        if options.len() == 1 {
            return [1.0].into();
        } else if self.depth < 2 {
            return self
                .now
                .after(&path.writes)
                .forwarding(self.now, |then| profiles::odds_by_profile(then, actor, options));
        }
        let (viewpoint, feelings) = (Viewpoint::of(self.now).imagining(actor), PredictedFeelings::default());
        let scores = self.now.rebind(Some(actor), &seen.public, &[]).under(&viewpoint).forwarding(self.now, |now| {
            let theirs = TreeEvaluator {
                me: actor,
                now,
                goal: None,
                courses: &[],
                depth: self.depth - 1,
                feelings: &feelings,
                ..*self
            };
            theirs.weigh_tree(options.iter(), |start| imagined(&theirs, start)).scores
        });
        let best = scores.iter().map(|(_, score)| *score).fold(f64::MIN, f64::max);
        let is_taken = |at| scores.iter().all(|(option, score)| *option != at || best - score < 1e-9);
        let taken = (0..options.len()).filter(|at| is_taken(*at)).count();
        (0..options.len()).map(|at| f64::from(is_taken(at)) / taken as f64).collect()
    }
}
