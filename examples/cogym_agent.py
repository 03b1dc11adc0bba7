"""The least that a Co-Gym agent class can be. It asks, searches, writes one day of a trip, and waits."""

import json
import os
import re


class OneDayAgent:
    def start(self, name, team_members, task_description, action_space, example_question, example_trajectory):
        self.name = name
        self.actions = []

    def get_action(self, observation, chat_history):
        origin, city = re.search(r"from (.+) to (.+) starting", chat_history[0]["message"]).groups()
        found = observation["search_output"].get("output")
        if all(entry["role"] != self.name for entry in chat_history):
            action = "SEND_TEAMMATE_MESSAGE(message=What is your budget?)"
        elif not found:
            action = f"ACCOMMODATION_SEARCH(city={city})"
        elif not observation["travel_plan_editor"]:
            lodging = found.splitlines()[1].split(" | ")[0]
            action = f"EDITOR_UPDATE(text=Day 1:\nCurrent City: from {origin} to {city}\nAccommodation: {lodging}, {city})"
        else:
            action = "WAIT_TEAMMATE_CONTINUE()"
        print("Chose", action.partition("(")[0])
        self.actions.append(action)
        return action

    def end(self, result_dir):
        folder = os.path.join(result_dir, self.name)
        os.makedirs(folder, exist_ok=True)
        with open(os.path.join(folder, "actions.json"), "w") as file:
            json.dump(self.actions, file)
