import unittest
from datetime import date, datetime, timezone

from proration import prorate

FEBRUARY = date(2026, 2, 1), date(2026, 3, 1)
APRIL = date(2026, 4, 1), date(2026, 5, 1)


def utc(month: int, day: int, hour: int = 12) -> datetime:
    return datetime(2026, month, day, hour, tzinfo=timezone.utc)


class ProrateTest(unittest.TestCase):
    def test_uses_the_real_length_of_the_period(self):
        self.assertEqual(prorate(2000, 4800, *FEBRUARY, utc(2, 15), 0), 1400)

    def test_uses_the_customers_own_date(self):
        self.assertEqual(prorate(1500, 4500, *APRIL, utc(4, 11, 3), -420), 2100)

    def test_rounds_halves_away_from_zero(self):
        self.assertEqual(prorate(0, 5, *APRIL, utc(4, 16), 0), 3)
        self.assertEqual(prorate(5, 0, *APRIL, utc(4, 16), 0), -3)

    def test_credits_a_downgrade(self):
        self.assertEqual(prorate(5000, 2000, *APRIL, utc(4, 16), 0), -1500)

    def test_refuses_a_change_outside_the_period(self):
        for changed_at in utc(3, 31), utc(5, 1):
            with self.assertRaises(ValueError):
                prorate(1000, 2000, *APRIL, changed_at, 0)
