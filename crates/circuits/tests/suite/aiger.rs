//! Reading AIGER, and writing witnesses and waveforms.

use crate::support::request;
use mep_circuits::aiger::Model;
use mep_circuits::vcd::{Sample, Wave, dump};
use mep_verdicts::{Event, System, Verdict};

/// A latch that is set once the input has been high, and one with any first value.
const STICKY: &str = "aag 4 1 2 0 1 2 1 2 1\n2\n4 9\n6 6 6\n4\n7\n6\n1\n1\n4\n5\n2\n8 5 3\n\
                      i0 go\nl0 went\nb0 gone\nc0 high\nc\nnotes à la fin\n";
const STICKY_BINARY: &[u8] = b"aig 4 1 2 0 1 2 1 2 1\n9\n6 6\n4\n7\n6\n1\n1\n4\n5\n2\n\x03\x02\
                               i0 go\nl0 went\nb0 gone\nc0 high\nc\n\xFF";

/// By property: the verdict and its document.
fn results(bytes: &[u8], form: &str) -> Vec<(Option<bool>, String)> {
    let model = Model::read("a.aag", bytes).unwrap();
    let mut results = vec![(None, String::new()); model.properties().len()];
    let mut request = request(&["bmc", "ic3"], 1 << 30);
    request.form = Some(form.into());
    let end = model.check_with(&request, |event| match event {
        Event::Verdict(index, verdict) => results[index].0 = Some(matches!(verdict, Verdict::True)),
        Event::Document(index, text) => results[index].1 = text,
        _ => (),
    });
    end.unwrap();
    results
}

#[test]
fn all_sections_are_read_in_both_forms() {
    let windows = format!("\u{FEFF}{}", STICKY.replace('\n', "\r\n"));
    for bytes in [STICKY.as_bytes(), windows.as_bytes(), STICKY_BINARY] {
        let expected = [
            (false, "1\nb0\n01\n1\n0\n.\n"),
            (true, "0\nb1\n.\n"),
            (false, "1\nj0\n01\n1\n1\n.\n"),
            (true, "0\nj1\n.\n"),
        ];
        let expected = expected.map(|(truth, text)| (Some(truth), text.to_string()));
        assert_eq!(results(bytes, "aiw"), expected);
    }
}

#[test]
fn outputs_are_properties_only_where_no_state_is_bad() {
    let truths = |text: &str| Vec::from_iter(results(text.as_bytes(), "aiw").iter().map(|r| r.0));
    assert_eq!(truths("aag 0 0 0 2 0\n1\n0"), [Some(false), Some(true)]);
    assert_eq!(truths("aag 0 0 0 1 0 1\n1\n0\n"), [Some(true)]);
    assert_eq!(truths("aag 0 0 0 0 0\n"), []);
}

#[test]
fn a_property_is_selected_by_name_label_or_number() {
    let mut model = Model::read("a.aag", STICKY.as_bytes()).unwrap();
    assert!(model.select(&["j2".into()]).is_err());
    model
        .select(&["j1", "gone", "2"].map(String::from))
        .unwrap();
    let texts = Vec::from_iter(model.properties().into_iter().map(|property| property.text));
    assert_eq!(texts, ["!j1", "!b0", "!b1"]);
}

#[test]
fn a_long_chain_of_gates_may_come_in_any_order() {
    let gates = 50_000;
    let mut text = format!("aag {} 2 0 1 {gates}\n2\n4\n{}\n", gates + 2, 2 * gates + 4);
    for gate in (3..gates + 3).rev() {
        text += &format!("{} {} {}\n", 2 * gate, 2 * gate - 2, 2 + gate % 2 * 2);
    }
    assert_eq!(results(text.as_bytes(), "aiw")[0].0, Some(false));
}

#[test]
fn a_faulty_file_gets_the_place_and_the_cause() {
    for (text, line, cause) in [
        ("", 1, "expected the header"),
        ("aag 1 1 0 0\n", 1, "expected the counts"),
        ("aag 1 2 0 0 0\n2\n4\n", 1, "take 2 variables"),
        ("aig 3 2 0 0 0\n", 1, "take 2 variables"),
        ("aig 900000000 900000000 0 0 0\n", 1, "inputs"),
        ("aag 99999999999 0 0 0 0\n", 1, "too large"),
        ("aag 0 0 0 4000000000 0\n", 2, "but the file ends"),
        ("aag 1 1 0 0 0\n3\n", 2, "even literal"),
        ("aag 2 2 0 0 0\n2\n2\n", 3, "defined twice"),
        ("aag 1 1 0 1 0\n2\n4\n", 3, "variables up to 1"),
        ("aag 2 1 0 1 0\n2\n4\n", 3, "no input, latch or gate"),
        ("aag 2 1 1 0 0\n2\n4 2 2\n", 3, "reset value"),
        ("aag 2 0 0 0 2\n2 4 1\n4 3 1\n", 2, "depends on itself"),
        ("aag 1 1 0 0 0\n2 é\n", 2, "end of the line"),
        ("aag 1 1 0 0 0\n2\ni1 x\n", 3, "has 1 entries"),
        ("aag 1 1 0 0 0\n2\n2\n", 3, "expected a symbol"),
    ] {
        let error = Model::read("a.aag", text.as_bytes()).err().unwrap();
        assert!(error.cause.contains(cause), "{error}");
        assert_eq!(error.position.unwrap().line, line, "{text}");
    }
    for (bytes, cause) in [
        (
            &b"aig 1 0 0 0 1\n\x03\x00"[..],
            "byte 14: a gate's operand is out",
        ),
        (b"aig 1 0 0 0 1\n\x00\x00", "depends on itself"),
        (b"aig 1 0 0 0 1\n\x81", "byte 15: expected a gate"),
    ] {
        let error = Model::read("a.aig", bytes).err().unwrap();
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn a_damaged_file_is_refused_or_decided() {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut read = 0;
    for original in [STICKY.as_bytes(), STICKY_BINARY].repeat(500) {
        let mut bytes = original.to_vec();
        let place = rng.usize(..bytes.len());
        match rng.usize(..4) {
            0 => bytes.truncate(place),
            1 => bytes[place] = rng.u8(..),
            _ => bytes[place] = rng.u8(b'0'..=b'9'),
        }
        if Model::read("a.aag", &bytes).is_ok() {
            assert!(
                results(&bytes, "vcd")
                    .iter()
                    .all(|result| result.0.is_some())
            );
            read += 1;
        }
    }
    assert!((100..900).contains(&read), "{read}");
}

#[test]
fn a_dump_has_scopes_changes_and_harmless_names() {
    let wave = |path: &[&str], samples| Wave {
        path: path.iter().map(|&part| part.into()).collect(),
        samples,
    };
    let bits = Sample::Bits(vec![Some(true), None]);
    let texts = ["idle", "a b"].map(|text| Sample::Text(text.into()));
    let waves = [
        wave(&["main", "p", "$end x"], vec![bits; 2]),
        wave(&["main", "state"], texts.into()),
    ];
    let expected = "$version mep $end\n$timescale 1 ns $end\n\
        $scope module main $end\n$var string 1 A state $end\n\
        $scope module p $end\n$var wire 2 B _$end_x $end\n$upscope $end\n$upscope $end\n\
        $scope module mep $end\n$var wire 1 C loop $end\n$upscope $end\n$enddefinitions $end\n\
        #0\nsidle A\nb1x B\n0C\n#1\nsa_b A\n1C\n#2\n";
    assert_eq!(dump(&waves, 2, Some(1)), expected);
}
