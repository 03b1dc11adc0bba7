import type { Command, Option } from 'commander';
import { optionOf, type Setting } from './setting.ts';

/** Gives a command these settings, each as a flag and as a variable. The flag wins. */
export function withSettings(command: Command, groups: Record<string, Setting[]>): Command {
  for (const [heading, settings] of Object.entries(groups))
    for (const setting of settings) command.addOption(optionOf(setting).helpGroup(heading));
  return command.hook('preAction', () => {
    for (const option of command.options) {
      const isSwitch = option.isBoolean() || option.negate;
      if (isSwitch && command.getOptionValueSource(option.attributeName()) === 'env') readSwitch(command, option);
    }
  });
}

/** Commander takes any value as "on", even `false`. */
function readSwitch(command: Command, option: Option): void {
  const text = process.env[option.envVar as string]?.trim().toLowerCase();
  if (text !== 'true' && text !== 'false') command.error(`error: ${option.envVar} must be true or false.`);
  command.setOptionValue(option.attributeName(), text === 'true');
}
