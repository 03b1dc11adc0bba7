import { isDeepStrictEqual } from 'node:util';
import type { Command } from 'commander';

/** Commander lets a flag's second value replace its first in silence. This makes that a usage error, in every command. */
export function refuseRepeatedFlags(command: Command): void {
  for (const option of command.options) {
    if (option.isBoolean() || option.negate) continue;
    let earlier: unknown;
    // It runs after Commander's own listener, which has stored the value.
    command.on(`option:${option.name()}`, (given: string | null) => {
      const value = command.getOptionValue(option.attributeName());
      const text = given ?? option.presetArg;
      const alone = option.parseArg && typeof text === 'string' ? option.parseArg(text, option.defaultValue) : text;
      // A flag that collects its values now holds more than this one.
      if (earlier !== undefined && !isDeepStrictEqual(value, earlier) && isDeepStrictEqual(value, alone ?? true))
        command.error(`error: ${option.long} was given twice, and takes one value`);
      earlier = value;
    });
  }
  for (const subcommand of command.commands) refuseRepeatedFlags(subcommand);
}
