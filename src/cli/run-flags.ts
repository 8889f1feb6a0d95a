import { type Command, Option } from 'commander';
import { flagOf, type GivenOptions, helpOf, OPTION_KEYS, type OptionKey, RUN_OPTIONS } from '../model/run-options.js';

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** All of them under their headings, or only `keys`. */
export function addRunFlags(command: Command, keys?: readonly OptionKey[]): Command {
  for (const key of keys ?? OPTION_KEYS) {
    const row = RUN_OPTIONS[key];
    const option = new Option(row.flag, helpOf(row));
    if (row.choices) option.choices(row.choices);
    if (row.kind === 'list') option.argParser(collect);
    if (row.heading && !keys) command.optionsGroup(row.heading);
    command.addOption(option);
    if (row.noHelp) command.option(flagOf(key).replace('--', '--no-'), row.noHelp);
  }
  return command;
}

/** Commander names a value after its flag, and an option's key may differ from that. */
export function givenFlags(command: Command): GivenOptions {
  const flagValue = (key: OptionKey): unknown => command.getOptionValue(new Option(flagOf(key)).attributeName());
  return Object.fromEntries(OPTION_KEYS.map((key) => [key, flagValue(key)]));
}
