"""The workspaces, in the order of their tabs."""

from dataclasses import dataclass

from calibration.message import Message


@dataclass(frozen=True)
class Workspace:
    title: str  # translated where it is shown
    class_path: str  # "module:class", imported when its tab is first opened, and called with the WindowContext


WORKSPACES = (
    Workspace(Message("Test"), "ui.workspaces.operator.workspace:OperatorWorkspace"),
    Workspace(Message("Engineer"), "ui.workspaces.engineer.workspace:EngineerWorkspace"),
    Workspace(Message("Quality"), "ui.workspaces.quality.workspace:QualityWorkspace"),
    Workspace(Message("Recipe"), "ui.workspaces.recipes.workspace:RecipeWorkspace"),
    Workspace(Message("Set-up"), "ui.workspaces.setup.workspace:SetupWorkspace"),
)
