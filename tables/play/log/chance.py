"""Where every die and draw comes from: the operating system's generator."""

from random import Random, SystemRandom

source: Random = SystemRandom()
