"""What a customer owes, or is owed, for changing plan within a billing period."""

from datetime import date, datetime, timedelta


def prorate(
    old_cents: int,
    new_cents: int,
    period_start: date,
    period_end: date,
    changed_at: datetime,
    utc_offset_minutes: int,
) -> int:
    local_day = (changed_at + timedelta(minutes=utc_offset_minutes)).date()
    if not period_start <= local_day < period_end:
        raise ValueError(f"{local_day} is outside the billing period")
    period_days = (period_end - period_start).days
    cent_days = (new_cents - old_cents) * (period_end - local_day).days
    # Halves go away from zero, which round() does not do.
    cents = (2 * abs(cent_days) + period_days) // (2 * period_days)
    return cents if cent_days >= 0 else -cents
