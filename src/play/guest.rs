//! Another program as the opponent. The referee's player speaks to it.

use std::path::Path;

use super::adviser::{FULL_STRENGTH, Limits, Question};
use super::thinker::{Desk, Job, News, Thinker};
use crate::records::{Board, Move, Setup};
use crate::referee::{EngineSettings, Error, Fault, Player, Result, Setting};

/// A person would rather wait than have a slow engine thrown out.
const TOLERANCE_SECONDS: &str = "60";

/// `keys` are the referee's engine keys, each as `key=value`.
pub(super) fn settings(
    command: &str,
    keys: &[String],
    limits: &Limits,
    setup: Setup,
) -> Result<EngineSettings> {
    let seconds =
        |milliseconds: u64| format!("0/{}.{:03}", milliseconds / 1000, milliseconds % 1000);
    let ours = [
        ("cmd", Some(command.to_owned())),
        ("tolerance", Some(TOLERANCE_SECONDS.to_owned())),
        ("tc", limits.milliseconds().map(seconds)),
        ("nodes", limits.nodes.map(|nodes| nodes.to_string())),
        ("depth", limits.depth.map(|depth| depth.to_string())),
        ("threads", limits.threads.map(|threads| threads.to_string())),
    ];
    let mut settings: Vec<_> = ours
        .into_iter()
        .filter_map(|(key, value)| Some(Setting::from_flag("engine", key, &value?)))
        .collect();
    for pair in keys {
        let refusal = || Error::Input(format!("--engine-option: expected KEY=VALUE, not {pair:?}"));
        let (key, value) = pair.split_once('=').ok_or_else(refusal)?;
        settings.push(Setting::from_flag("engine-option", key, value));
    }
    let mut engine = EngineSettings::new(&settings, setup, Path::new("."))?;
    if engine.name.is_empty() {
        engine.name = engine.default_name();
    }
    Ok(engine)
}

pub(super) fn thinker(settings: EngineSettings) -> Result<Thinker> {
    Thinker::spawn(move |mut desk| {
        let mut job = desk.next_job();
        while let Some(first) = job {
            job = serve(&mut desk, settings.clone(), first);
        }
    })
}

fn level(job: &Job) -> u8 {
    match job.question {
        Question::Move { level, .. } => level,
        _ => FULL_STRENGTH,
    }
}

/// Serves jobs with one process. Returns the first job that needs a new one.
fn serve(desk: &mut Desk, mut settings: EngineSettings, mut job: Job) -> Option<Job> {
    let terms = (job.setup, level(&job));
    // Other engines read this key on scales of their own, so full strength is to leave it out.
    if level(&job) < FULL_STRENGTH {
        settings
            .info
            .insert("strength".to_owned(), level(&job).to_string());
    }
    let mut player = Player::new(&settings, job.setup, &desk.signals.stop);
    let mut known = None;
    while terms == (job.setup, level(&job)) {
        match choose(&mut player, &mut known, &job.board) {
            Ok(played) => desk.tell(News::Done(Ok(played))),
            Err(fault) => {
                // The protocol has no sure way to stop a search, so a cancelled one ends the process.
                player.expel(crate::records::Reason::Crash);
                desk.tell(News::Done(Err(match fault {
                    Fault::Forfeit(_, detail) | Fault::System(detail) => detail,
                    Fault::Abandoned => "it was interrupted".to_owned(),
                })));
                return desk.next_job();
            }
        }
        job = desk.next_job()?;
    }
    Some(job)
}

/// `known` is the game as the engine has it. Unless one move was added to that, it starts afresh.
fn choose(
    player: &mut Player,
    known: &mut Option<Vec<Move>>,
    board: &Board,
) -> std::result::Result<Move, Fault> {
    let mut moves = board.moves();
    let follows = moves
        .split_last()
        .is_some_and(|(_, earlier)| known.as_deref() == Some(earlier));
    if !follows {
        player.new_game()?;
    }
    let played = player.choose(board)?.reply;
    moves.push(played);
    *known = Some(moves);
    Ok(played)
}
