"""Runs a Co-Gym agent class, unchanged, as a program for --agent-cmd.

    python3 cogym_adapter.py my_agent:MyAgent ['{"keyword": "argument"}']

Before the colon is a module or a .py file. After it is the class, or a function that makes the agent.
"""

import importlib
import json
import os
import queue
import re
import signal
import sys
import tempfile
import threading
from datetime import datetime, timezone

LONGEST_ACTION = 200_000
FINISH = {"name": "FINISH", "description": "End the session.", "parameters": {}}
# Co-Gym's classes pick these two out of the list by their labels, which must therefore be Co-Gym's own.
COLLABORATION = [
    {
        "name": "SEND_TEAMMATE_MESSAGE",
        "label": "Send a message to your teammate(s).",
        "description": "Write in the team's chat: to ask, to inform, or to share out the work.",
        "parameters": {"message": "text"},
    },
    {
        "name": "WAIT_TEAMMATE_CONTINUE",
        "label": "Wait for your teammate(s) to continue.",
        "description": "Do nothing until a teammate writes or acts.",
        "parameters": {},
    },
]


class SessionOver(BaseException):
    """Interrupts get_action. It is no Exception, since agents catch those and carry on."""


def make_agent(target, arguments="{}"):
    source, _, name = target.rpartition(":")
    folder, module = os.path.split(source[:-3]) if source.endswith(".py") else ("", source)
    sys.path[:0] = [os.path.abspath(folder), os.getcwd()]
    return getattr(importlib.import_module(module), name)(**json.loads(arguments))


def advertise(offer):
    name, parameters = offer["name"], list(offer["parameters"])
    return {
        "pattern": rf"^{name}\({', '.join(f'{parameter}=(.*)' for parameter in parameters)}\)$",
        "params": parameters,
        "machine_readable_identifier": name,
        "human_readable_name": offer.get("label", name.replace("_", " ").capitalize()),
        "human_readable_description": offer["description"],
        "min_length": 0,
        "max_length": LONGEST_ACTION,
    }


def chat_entry(line):
    time = datetime.fromtimestamp(line["at"] / 1000, timezone.utc)
    return {"role": line["from"], "timestamp": f"{time:%Y-%m-%d %H:%M:%S}", "message": line["text"]}


def worked_example(text, offers):
    """Splits the task's example into its opening words and Co-Gym's steps of (thought, action, observation)."""
    names = "|".join(offer["name"] for offer in offers)
    question, *parts = re.split(rf"(?m)^(?=(?:{names})\()", text)
    steps, thought = [], ""
    for part in parts:
        action, bracket, after = part.rpartition(")")
        steps.append((thought, action + bracket, {}))
        thought = after.strip()
    return question.strip(), steps


def start(agent, briefing):
    offers = [*briefing["actions"], FINISH, *(COLLABORATION if len(briefing["team"]) > 1 else [])]
    question, trajectory = worked_example(briefing.get("example", ""), offers)
    agent.start(
        name=briefing["name"],
        team_members=[member["name"] for member in briefing["team"]],
        task_description=briefing["description"],
        action_space=[advertise(offer) for offer in offers],
        example_question=question,
        example_trajectory=trajectory,
    )


def end(agent, own_folder):
    """A Co-Gym agent is given the session's folder, and adds its own name. A live session has no folder."""
    with tempfile.TemporaryDirectory() as discarded:
        if own_folder:
            os.makedirs(own_folder, exist_ok=True)
        agent.end(result_dir=os.path.dirname(own_folder) if own_folder else discarded)


def listen(messages):
    """Runs in a thread, so that the end is heard even while the agent waits for its model."""
    for message in map(json.loads, open(0, "rb", closefd=False)):
        messages.put(message)
        if message["type"] == "end":
            break
    else:
        messages.put({"type": "end"})
    signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)


def main():
    if not 2 <= len(sys.argv) <= 3 or ":" not in sys.argv[1]:
        sys.exit(__doc__)
    # Whatever the agent prints goes to standard error, so that only actions reach the session.
    actions = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    agent = make_agent(*sys.argv[1:])
    messages, is_thinking = queue.Queue(), False

    def interrupt(*_):
        if is_thinking:
            raise SessionOver

    signal.signal(signal.SIGUSR1, interrupt)
    threading.Thread(target=listen, args=[messages], daemon=True).start()
    while (message := messages.get())["type"] != "end":
        if message["type"] == "start":
            start(agent, message["briefing"])
            continue
        view = message["view"]
        try:
            is_thinking = True
            # Only the end can come before a notification is answered.
            if messages.empty():
                chat = [chat_entry(line) for line in view["chat"]]
                action = agent.get_action(observation=view["observation"], chat_history=chat)
                print(json.dumps({"action": action}), file=actions, flush=True)
            is_thinking = False
        except SessionOver:
            is_thinking = False
    end(agent, message.get("resultDir"))


if __name__ == "__main__":
    main()
