import { Option } from 'commander';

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
