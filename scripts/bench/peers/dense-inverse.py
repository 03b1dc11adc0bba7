"""The reference method: the whole precision matrix of agents and workers, inverted. Prints each agent's mu and sigma."""

import csv
import json
import sys

import numpy as np

with open(sys.argv[1], newline="") as file:
    rows = list(csv.DictReader(file))

index = {}
agents = np.array([index.setdefault(("agent", row["agent"]), len(index)) for row in rows])
workers = np.array([index.setdefault(("worker", row["worker"]), len(index)) for row in rows])
scores = np.array([float(row["score"]) for row in rows])

precision = np.eye(len(index))
information = np.zeros(len(index))
for one in (agents, workers):
    np.add.at(information, one, scores)
    for other in (agents, workers):
        np.add.at(precision, (one, other), 1)

covariance = np.linalg.inv(precision)
mu, sigma = covariance @ information, np.sqrt(covariance.diagonal())
json.dump({name: [mu[at], sigma[at]] for (side, name), at in index.items() if side == "agent"}, sys.stdout)
