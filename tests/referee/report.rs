//! `referee report`: the exports, and the page in a real browser.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Lab, PROJECT, assert_has};

const NASTY: &str = r#"=</script><img src=x onerror="alert(1)">]\,/*DATA*/"#;

/// Only the fields that every journal has, and a name that is trouble in every format.
fn bare_journal(lab: &Lab) {
    let game = json!({"format": 1, "id": 7, "first": NASTY, "second": "old", "result": "0-1", "reason": "time",
        "opening": 1, "moves": ["h8", "i9"], "times": [25], "detail": "a] \"b\"\nc"});
    lab.write("bare/games.jsonl", format!("{game}\n"));
}

#[test]
fn exports_keep_names_as_text() {
    let lab = Lab::new();
    bare_journal(&lab);
    lab.run("report bare --psq psq --sgf g.sgf --pgn g.pgn --csv g.csv")
        .exits(0);
    let psq = format!(
        "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,25\n{}\nold\n-1\n1,standard\n",
        NASTY.replace(',', ";")
    );
    assert_eq!(lab.read("psq/7_0_1_2.psq"), psq.replace('\n', "\r\n"));
    assert_eq!(
        lab.read("g.sgf"),
        r#"(;FF[4]CA[UTF-8]GM[4]SZ[15]RU[1]GN[7]PB[=</script><img src=x onerror="alert(1)">\]\\,/*DATA*/]PW[old]RE[W+T]GC[time: a\] "b" c]
;B[hh]C[opening move];W[ii]C[25ms])
"#
    );
    assert_has(
        &lab.read("g.pgn"),
        "[White \"=</script><img src=x onerror='alert(1)'>]/,/*DATA*/\"]\n[Black \"old\"]\n[Result \"0-1\"]",
    );
    assert_eq!(
        lab.read("g.csv").lines().nth(1).unwrap(),
        r#"7,"'=</script><img src=x onerror=""alert(1)"">]\,/*DATA*/","old",0-1,0,time,1,2,0,25,"h8 i9","a] ""b"" c""#
    );
    assert!(!lab.read("bare/report.html").contains("<img"));
}

#[test]
fn a_report_never_overwrites_the_run_and_names_what_is_wrong() {
    let lab = Lab::new();
    bare_journal(&lab);
    lab.refuses(
        "report bare --csv bare/../bare/games.jsonl",
        "the run's own record",
    );
    lab.refuses("report absent", "games.jsonl");
    lab.write(
        "bare/games.jsonl",
        lab.read("bare/games.jsonl").replace("i9", "z99"),
    );
    lab.refuses("report bare", "game 7: z99 is off the board");
    lab.write("bare/games.jsonl", "");
    assert_has(&lab.run("report bare").exits(0).stdout, "No games");
}

/// `tests/data/referee` holds a run of format 1, cut short. It must resume and report for ever.
#[test]
fn a_stored_run_of_format_1_resumes_and_reports() {
    let lab = Lab::new();
    for file in [
        "tournament.toml",
        "book.txt",
        "run/run.json",
        "run/games.jsonl",
    ] {
        lab.write(
            file,
            std::fs::read(format!("{PROJECT}/tests/data/referee/{file}")).unwrap(),
        );
    }
    let stored = lab.essence("run");
    assert_eq!(
        lab.run("report run --json --sgf g.sgf").exits(0).json()["games"],
        2
    );
    assert_has(&lab.read("g.sgf"), "GM[5]RU[nine 7]GN[0]PW[new]PB[old]");
    lab.refuses("report run --psq psq", "psq holds only five in a row");
    lab.run("run tournament.toml --out run").exits(0);
    assert_eq!(
        (lab.games("run").len(), &lab.essence("run")[..2]),
        (4, &stored[..])
    );
}

/// Opens a folder's report in headless Chromium, runs `script` in it, and returns the script's value.
fn in_browser(lab: &Lab, folder: &str, script: &str) -> Value {
    lab.run(&format!("report {folder}")).exits(0);
    let probe = format!(
        "<script>const text = (selector) => $(selector).innerText, all = (selector) => document.querySelectorAll(selector).length;
        let found; try {{ found = (() => {{ {script} }})(); }} catch (error) {{ found = String(error); }}
        document.documentElement.textContent = 'FOUND' + JSON.stringify(found).replace(/[<>&]/g, '?') + 'FOUND';</script>"
    );
    lab.write(
        "probe.html",
        lab.read(&format!("{folder}/report.html")) + &probe,
    );
    let mut browser = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    browser.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--dump-dom",
    ]);
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&lab.path("").metadata().unwrap()) == 0 {
        browser.arg("--no-sandbox"); // It refuses to start as root otherwise.
    }
    let profile = format!("--user-data-dir={}", lab.path("profile").display());
    let page = browser
        .arg(profile)
        .arg(lab.path("probe.html"))
        .output()
        .unwrap();
    let page = String::from_utf8_lossy(&page.stdout);
    serde_json::from_str(page.split("FOUND").nth(1).expect("the page ran")).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn browser_shows_the_tables_and_steps_through_luffar() {
    let lab = Lab::new();
    lab.play("@a:row=0:score=30 @b:row=1:score=-M4 @c:fault=crash");
    let found = in_browser(
        &lab,
        "out",
        "const seen = [text('h1'), all('#ratings svg'), all('#crosstable .choice'), all('#list .choice')];
        seen.push(all('.stone'), all('.five'), all('#score-chart .series'), all('#time-chart .series'));
        $('#to-start').click(); $('#on').click();
        document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowRight', bubbles: true }));
        seen.push(all('.stone'), all('.five'), text('#now').replace(/\\d+ ms/, 'T'));
        $('#ratings .bad').click();
        return [...seen, text('#page-label'), text('#transcript').includes('assertion failed'), all('#transcript b')];",
    );
    let now = "Move 2 of 9: a2, T, own score -M4";
    assert_eq!(
        found,
        json!([
            "Round robin of 3 engines",
            3,
            6,
            6,
            9,
            5,
            2,
            2,
            2,
            0,
            now,
            "1–4 of 4",
            true,
            0
        ])
    );
}

#[test]
#[ignore = "needs Chromium"]
fn browser_steps_through_morris_and_draws_the_llr() {
    let lab = Lab::new();
    let white = "a1|a4|b2|g7|g7d7|d7a7xd2";
    lab.play(&format!("--game morris --pieces 4 --games 2 --max-moves 11 --sprt elo1=5 @a:say={white} @b:say=d2|d3|f4|e5|f4f6"));
    let script = "const counts = () => [all('.stone.White:not(.hand)'), all('.stone.Black:not(.hand)'), all('.hand')];
        const end = counts(); viewer.show(3);
        return [end, counts(), all('#sprt .series'), all('#sprt .bound'), text('#sprt p').includes('after 1 pair')];";
    assert_eq!(
        in_browser(&lab, "out", script),
        json!([[4, 3, 0], [2, 1, 5], 1, 2, true])
    );
}

#[test]
#[ignore = "needs Chromium"]
fn browser_stays_light_at_10000_games_and_shows_names_as_text() {
    let lab = Lab::new();
    bare_journal(&lab);
    let game = lab.read("bare/games.jsonl");
    let games = (0..10_000).map(|id| game.replace("\"id\":7", &format!("\"id\":{id}")));
    lab.write("bare/games.jsonl", games.collect::<String>());
    let script = "viewer.follow('#9999.1'); return [text('#page-label'), all('.stone'), all('*') < 1000, all('img'), text('h1')];";
    let title = format!("{} vs old", NASTY.replace(['<', '>'], "?"));
    assert_eq!(
        in_browser(&lab, "bare", script),
        json!(["9,991–10,000 of 10,000", 1, true, 0, title])
    );
}
