import { type Command, Option } from 'commander';

export interface Setting {
  flag: string;
  about: string;
  /** Default: `COLLABSKILL_` and the flag's name. */
  variable?: string;
  usual?: string | number;
  /** What the flag means with no value. */
  preset?: string;
  choices?: string[];
  parse?(text: string, earlier: never): unknown;
}

export function optionOf({ flag, about, variable, usual, preset, choices, parse }: Setting): Option {
  const option = new Option(flag, about);
  option.env(variable ?? `COLLABSKILL_${option.name().toUpperCase().replaceAll('-', '_')}`);
  if (usual !== undefined) option.default(usual);
  if (preset) option.preset(preset);
  if (choices) option.choices(choices);
  return parse ? option.argParser(parse as (text: string, earlier: unknown) => unknown) : option;
}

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
