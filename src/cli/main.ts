#!/usr/bin/env node
import { CommanderError, InvalidArgumentError } from 'commander';
import { tell } from './output.ts';
import { createProgram } from './program.ts';

const [FAILURE, WRONG_USAGE] = [1, 2];

// A blank line in a .env file means that the variable is not set.
for (const [name, value] of Object.entries(process.env))
  if (/^(DATABASE_URL$|PORT$|COLLABSKILL_)/.test(name) && value?.trim() === '') delete process.env[name];

// `collabskill rank … | head` closes the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : FAILURE));

try {
  await createProgram().parseAsync();
} catch (error) {
  // Commander has printed its own errors. An argument that a command finds wrong later is yet to be told.
  if (error instanceof CommanderError && !(error instanceof InvalidArgumentError)) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  } else {
    tell(`error: ${(error as Error).message}`);
    process.exitCode = error instanceof InvalidArgumentError ? WRONG_USAGE : FAILURE;
  }
}
