"""Makes Co-Gym's own agents, from the folder that .ci/install-cogym fills.

The agents, their prompts, their scratchpad and Co-Gym's action spaces are the real ones. The packages that they import and
never call here (Redis nodes, Docker, Jupyter) are blanks, and LiteLLM, which brings PyTorch, is replaced by one HTTP request.
"""

import importlib
import importlib.machinery
import json
import os
import sys
import types
import urllib.request
from unittest.mock import MagicMock

ROOT = os.environ["COGYM"]
UNUSED = ["aact", "autogen", "docker", "knowledge_storm", "requests", "tenacity", "toml", "websocket"]
CLASSES = {
    "auto_agent": "ReactAutoAgent",
    "basic_collaborative_agent": "OneStageCollaborativeAgent",
    "collaborative_agent_with_situational_planning": "CollaborativeAgent",
}


class Blanks:
    """An importer that gives a blank for any module of the unused packages."""

    def find_spec(self, name, *_):
        return importlib.machinery.ModuleSpec(name, self, is_package=True) if name.split(".")[0] in UNUSED else None

    def create_module(self, spec):
        return MagicMock(__path__=[])

    def exec_module(self, module):
        pass


class ChatModel:
    """What the agents use of LitellmModel."""

    def __init__(self):
        self.model, self.history, self.prompt_tokens, self.completion_tokens = "scripted", [], 0, 0

    def __call__(self, prompt, **options):
        body = json.dumps({"model": self.model, "messages": [{"role": "user", "content": prompt}], **options})
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        response = json.load(direct.open(f"{os.environ['OPENAI_BASE_URL']}/chat/completions", body.encode()))
        self.history.append({"prompt": prompt, "response": response})
        self.prompt_tokens += response["usage"]["prompt_tokens"]
        self.completion_tokens += response["usage"]["completion_tokens"]
        return [response["choices"][0]["message"]["content"]]


def make(kind, **options):
    sys.path.insert(0, ROOT)
    sys.meta_path.insert(0, Blanks())
    # The package's own __init__ imports every environment.
    sys.modules["collaborative_gym"] = types.ModuleType("collaborative_gym")
    sys.modules["collaborative_gym"].__path__ = [f"{ROOT}/collaborative_gym"]
    agent = getattr(importlib.import_module(f"demo_agent.{kind}.agent"), CLASSES[kind])
    return agent(ChatModel(), prompt_path=f"{ROOT}/demo_agent/{kind}/prompts.yaml", **options)
