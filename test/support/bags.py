"""Copies of Musher's bags, with faults put in."""

from musher.bags.reader import BagReader
from musher.bags.writer import BagWriter
from musher.messages import codec


def rewritten(bag, folder, change):
    records = list(BagReader(bag))
    writer = BagWriter(folder, list(dict.fromkeys(each.topic for each in records)))
    for each in records:
        if (message := change(each)) is not None:
            writer.write(each.topic, each.time, codec.encode(message))
    writer.close()
    return folder
