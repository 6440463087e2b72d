"""The [people] section of the station's settings."""

from pydantic import Field

from station.common.section import Section

SECTION = "people"


class UserSettings(Section):
    idle_minutes: float = Field(default=5, ge=0.01, le=480)  # before the window signs out an engineer or QA
