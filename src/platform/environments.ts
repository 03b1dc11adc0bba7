import { dirname, resolve } from 'node:path';
import { BUILT_IN } from '../../tasks/index.ts';
import type { Environment } from '../gym/runtime/environment.ts';
import type { StartKernel } from '../gym/runtime/kernel.ts';
import type { LoadOptions, Manifest } from '../gym/runtime/manifest.ts';
import { environmentFaults } from '../gym/runtime/shape.ts';
import { packageFile } from './package-files.ts';
import { importDefault } from './user-module.ts';

export interface EnvironmentSettings extends Pick<LoadOptions, 'cases' | 'data' | 'rules' | 'arxiv'> {
  cellTimeout?: number;
  unsafeNoSandbox?: boolean;
}

export const builtIn = (name: string): Manifest | undefined => BUILT_IN.find((manifest) => manifest.name === name);

export const samplesOf = (name: string): string => packageFile(`tasks/${name}/samples`);

/** `source` is a built-in name, or the path of a module that exports an environment or a function that makes one. */
export async function loadEnvironment(source: string, settings: EnvironmentSettings): Promise<Environment> {
  const { cases, data, rules, arxiv } = settings;
  const manifest = builtIn(source);
  const exported = manifest?.load ?? (await importDefault(source));
  if (exported === undefined)
    throw new Error(`${source} has no default export. Write "export default" before the environment.`);
  const samples = manifest ? samplesOf(source) : resolve(dirname(source), 'samples');
  const options: LoadOptions = { cases, data, rules, arxiv, samples, fetch, sandbox: () => openNotebook(settings) };
  const environment = typeof exported === 'function' ? await exported(options) : exported;
  const faults = environmentFaults(environment);
  if (faults.length === 0) return environment;
  const subject = manifest ? `${source} cannot be loaded` : `The default export of ${source} is not an environment`;
  throw new Error(`${subject}. ${faults.join('; ')}`);
}

async function openNotebook({ unsafeNoSandbox, cellTimeout }: EnvironmentSettings): Promise<StartKernel> {
  const { bubblewrapSandbox, noSandbox } = await import('./python/sandboxes.ts');
  const { KERNEL_LIMITS } = await import('./python/limits.ts');
  const limits = { ...KERNEL_LIMITS, cellSeconds: cellTimeout ?? KERNEL_LIMITS.cellSeconds };
  return (unsafeNoSandbox ? noSandbox : bubblewrapSandbox)(limits);
}
