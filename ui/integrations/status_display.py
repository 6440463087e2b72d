"""The icon, title and text that display an integration's status."""

from station.domain.verdict import Verdict
from station.integrations.settings import IntegrationSettings, MesSettings, ModbusSettings, TcpSettings
from station.integrations.status import IntegrationHealth, IntegrationStatus
from ui.core.language.messages import translate
from ui.widgets.status_icons import Sign, Status

HEALTH_ICONS: dict[IntegrationHealth, Sign] = {
    IntegrationHealth.OFF: Verdict.UNJUDGED,
    IntegrationHealth.WAITING: Status.WAIT,
    IntegrationHealth.WORKING: Verdict.PASS,
    IntegrationHealth.ERROR: Verdict.RETEST,
}


def get_integration_title(settings_type: type[IntegrationSettings]) -> str:
    titles: dict[type[IntegrationSettings], str] = {
        ModbusSettings: translate("PLC (Modbus TCP)"),
        TcpSettings: translate("Test executive (TCP)"),
        MesSettings: translate("MES (drop directory)"),
    }
    return titles[settings_type]


def format_status(status: IntegrationStatus) -> str:
    if not status.pending_count:
        return translate(status.text)
    pending_text = translate("Results waiting: {count}.").format(count=status.pending_count)
    return f"{translate(status.text)}\n{pending_text}"
