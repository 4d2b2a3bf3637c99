"""Logs of a made-up office, without an attack, but with the habits that could pass for one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

HOUR = 3600
MONDAY = 1_704_067_200
"""1 January 2024."""


@dataclass(frozen=True)
class Office:
    """Hosts call a few servers and colleagues of their own, and now and then somebody new.

    `rows` is for one host in a busy hour. With `rhythm`, nights and weekends have a twentieth of
    that. `growth` is the hosts at the end over those at the start. A broadcast goes to a fifth of
    the hosts, drawn anew, every `broadcast_hours`: from one sender, or if `rotating` from any.
    """

    hosts: int = 1000
    days: int = 42
    rows: float = 0.5
    rhythm: bool = False
    growth: float = 1.0
    broadcast_hours: int = 0
    rotating: bool = False

    def hours(self, seed: int = 0) -> Iterator[NDArray[np.int64]]:
        """For each hour its rows of source, target and time, in the order of their times."""
        random = np.random.default_rng(seed)
        activity = random.lognormal(0, 1, self.hosts)
        servers = max(self.hosts // 50, 3)

        def near(hosts: NDArray[np.int64]) -> NDArray[np.int64]:
            return np.abs(hosts + random.integers(-20, 21, hosts.shape))

        def popular(size: int | tuple[int, int]) -> NDArray[np.int64]:
            return (servers ** random.random(size)).astype(np.int64) - 1

        everyone = np.repeat(np.arange(self.hosts)[:, None], 4, axis=1)
        habits = np.hstack([popular((self.hosts, 4)), near(everyone)])
        for hour in range(24 * self.days):
            present = round(self.hosts * self.growth ** (hour / 24 / self.days - 1))
            is_quiet = self.rhythm and not (8 <= hour % 24 < 18 and hour // 24 % 7 < 5)
            rates = activity[:present] / activity.mean() * self.rows * (0.05 if is_quiet else 1)
            sources = np.repeat(np.arange(present), random.poisson(rates))
            count, whim = len(sources), random.random(len(sources))
            others = [random.integers(0, present, count), near(sources), popular(count)]
            usual = habits[sources, random.integers(0, 8, count)]
            targets = np.select([whim < 0.005, whim < 0.03, whim < 0.05], others, usual) % present
            if self.broadcast_hours and hour % self.broadcast_hours == 9:
                readers = random.choice(present, present // 5, replace=False)
                sender = random.integers(present) if self.rotating else servers + 1
                sources = np.r_[sources, np.full(len(readers), sender)]
                targets = np.r_[targets, readers]
            times = MONDAY + hour * HOUR + np.sort(random.integers(0, HOUR, len(sources)))
            order = random.permutation(len(sources))
            yield np.column_stack([sources[order], targets[order], times])


OFFICES = {
    "steady": Office(),
    "rhythm": Office(rhythm=True),
    "tenfold growth": Office(hosts=3000, growth=10),
    "daily broadcast": Office(broadcast_hours=24),
    "weekly broadcast, any sender": Office(broadcast_hours=168, rotating=True),
    "rhythm, growth, weekly broadcast": Office(rhythm=True, growth=3, broadcast_hours=168),
}
