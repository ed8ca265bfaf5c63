"""A run with a sensor gap, a near miss, a refusal, and a zone whose name is markup."""

TRICK = "=1+1</script><img src=x onerror=alert(1)>"
SCENARIO = {
    "site": {"forbidden": [{"name": TRICK, "circle": {"x": 6, "y": 0, "radius": 0.5}}]},
    "obstacles": [{"x": 2, "y": 3, "length": 1, "width": 1, "until": 9}],
    "traffic": [{"name": "van", "length": 2, "width": 1, "speed": 1, "path": [[-9, -6], [9, -6]]}],
    "script": [
        {"say": TRICK},
        {"say": "go to 4, 0"},
        {"at": 2, "fault": "scan_dropout", "for": 1},
        {"fault": "rogue", "linear": 1, "for": 4},
        {"say": "go to 6, 0"},
    ],
}
