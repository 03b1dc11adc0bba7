import { inject } from 'vitest';

/* What this machine has, as setup.ts and system-setup.ts found it. */

export const hasSandbox = () => inject('hasSandbox');
export const chromiumPath = inject('chromiumPath');
export const dataFolder = process.env.COLLABSKILL_TEST_DATA;
export const cogymFolder = process.env.COLLABSKILL_TEST_COGYM;
export const agentsFolder = process.env.COLLABSKILL_TEST_AGENTS;
export const pythonToolsFolder = process.env.COLLABSKILL_TEST_PYTHON_TOOLS;
