"""What the console's node listens to."""

from typing import Any

from musher.base.messages import topics
from musher.base.messages.topics import Topic

# Of the first only the latest matters, so they may be sampled. Every message of the second is needed.
SAMPLED: tuple[Topic[Any], ...] = (topics.PERCEPTS, topics.SCAN, topics.ODOM, topics.CMD_VEL)
KEPT: tuple[Topic[Any], ...] = (
    topics.SITE,
    topics.MIND,
    topics.MOTION,
    topics.ROUTES,
    topics.GUARD_STATUS,
    topics.LEARNED,
)
WATCHED = (
    *SAMPLED,
    *KEPT,
    topics.STARTS,
    topics.UTTERANCES,
    topics.REPLIES,
    topics.PICTURES,
    topics.DECISIONS,
    topics.PROPOSALS,
    topics.STEPS,
)
# A partner's guard would take a listener on cmd_vel for its base.
OF_PARTNERS = tuple(topic for topic in WATCHED if topic is not topics.CMD_VEL)
