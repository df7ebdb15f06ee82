from players.language_models.adapters.base import Adapter
from players.language_models.adapters.chat import Chat
from players.language_models.adapters.classifier import Classifier
from players.language_models.adapters.llama_guard import LlamaGuard
from players.language_models.adapters.moderations import Moderations
from players.language_models.adapters.qwen3guard import Qwen3Guard
from players.language_models.adapters.shieldgemma import ShieldGemma

CHAT = "chat"
ADAPTERS: dict[str, type[Adapter]] = {
    CHAT: Chat,
    "llama-guard": LlamaGuard,
    "shieldgemma": ShieldGemma,
    "qwen3guard": Qwen3Guard,
    "moderations": Moderations,
    "classifier": Classifier,
}
