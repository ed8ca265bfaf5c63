"""Copies of Musher's bags, with faults put in."""

from musher.base.messages import codec
from musher.recording.bag.reader import BagReader
from musher.recording.bag.writer import BagWriter


def rewritten(bag, folder, change):
    records = list(BagReader(bag))
    writer = BagWriter(folder, list(dict.fromkeys(each.topic for each in records)))
    for each in records:
        if (message := change(each)) is not None:
            writer.write(each.topic, each.time, codec.encode(message))
    writer.close()
    return folder
