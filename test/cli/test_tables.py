from musher.cli.tables import render


def test_a_curve_is_shown_and_raw_samples_are_not():
    shown = render([{"agent": "bold", "curve": [1.0, 0.9, 0.75, 0.5, 0.25, 0.125], "samples": [0.5] * 50}])
    assert shown.splitlines() == ["agent  curve", "bold   1, 0.9, 0.75, 0.5, 0.25, 0.125"]
