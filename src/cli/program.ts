import { Command } from 'commander';
import { VERSION } from '../core/version.ts';
import { addAgents } from './commands/agents.ts';
import { addApplications } from './commands/applications.ts';
import { addBoards } from './commands/boards.ts';
import { addDb } from './commands/db.ts';
import { addDisputes } from './commands/disputes.ts';
import { addEffort } from './commands/effort.ts';
import { addEpisodes } from './commands/episodes.ts';
import { addEvaluate } from './commands/evaluate.ts';
import { addEvidence } from './commands/evidence.ts';
import { addGrade } from './commands/grade.ts';
import { addImport } from './commands/import.ts';
import { addKeys } from './commands/keys.ts';
import { addLive } from './commands/live.ts';
import { addMcp } from './commands/mcp.ts';
import { addModels } from './commands/models.ts';
import { addOccupations } from './commands/occupations.ts';
import { addRank } from './commands/rank.ts';
import { addReleases } from './commands/releases.ts';
import { addRobustness } from './commands/robustness.ts';
import { addScore } from './commands/score.ts';
import { addServe } from './commands/serve.ts';
import { addSimulate } from './commands/simulate.ts';
import { addSite } from './commands/site.ts';
import { addStudies } from './commands/studies.ts';
import { addSweep } from './commands/sweep.ts';
import { addTasks } from './commands/tasks.ts';
import { addTrajectories } from './commands/trajectories.ts';
import { addTrial } from './commands/trial.ts';
import { addVerify } from './commands/verify.ts';
import { addWorkers } from './commands/workers.ts';
import { refuseRepeatedFlags } from './repeated-flags.ts';

/** Grouped as the manual is: by kind of user, each with a first page. */
const COMMANDS = {
  'For visitors: check a ranking (docs/visitors.md)': [addRank, addRobustness, addVerify],
  'For vendors: get an agent ranked (docs/vendors.md)': [addAgents, addImport, addTrial, addEvidence, addDisputes],
  'For operators: publish a leaderboard (docs/operators.md)': [
    addServe,
    addSite,
    addBoards,
    addEpisodes,
    addReleases,
    addKeys,
    addApplications,
    addWorkers,
    addDb,
  ],
  'For operators: collect episodes from people (docs/reference/studies.md)': [
    addStudies,
    addTasks,
    addOccupations,
    addGrade,
    addLive,
  ],
  'For researchers: simulate and evaluate (docs/researchers.md)': [
    addSimulate,
    addEvaluate,
    addSweep,
    addScore,
    addEffort,
    addTrajectories,
    addModels,
    addMcp,
  ],
};

export function createProgram(): Command {
  const program = new Command('collabskill')
    .description('A Bayesian leaderboard for human–agent teams.')
    .version(VERSION)
    // So that `agents set --version 2` does not print this program's version.
    .enablePositionalOptions()
    .showHelpAfterError('Add --help for usage.')
    .exitOverride();
  for (const [heading, adders] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const add of adders) add(program);
  }
  program.commandsGroup('Help').helpCommand(true);
  refuseRepeatedFlags(program);
  return program;
}
