"""A repository's own settings, from `.github/onnx-triage.yml`."""

from bot.repo_config.load import CONFIG_PATH, ConfigError, parse_config
from bot.repo_config.model import RepoConfig

__all__ = ["CONFIG_PATH", "ConfigError", "RepoConfig", "parse_config"]
