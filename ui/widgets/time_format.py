"""Display of stored UTC times in the local time zone."""

from datetime import date, datetime


def format_local_time(time: datetime, *, seconds: bool = True) -> str:
    """Return the local time of day, with the date unless it is today's."""
    local = time.astimezone()
    if local.date() != date.today():
        return f"{local:%m-%d %H:%M}" if local.year == date.today().year else f"{local:%Y-%m-%d}"
    return f"{local:%H:%M:%S}" if seconds else f"{local:%H:%M}"
