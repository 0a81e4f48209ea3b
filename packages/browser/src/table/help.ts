import { BROWSE_COMMANDS, type CommandName, type CommandSpec, type Flag, GLOBAL_FLAGS } from './commands.ts';

export const BROWSE_SUMMARY = 'Drive a browser that stays open between commands.';

const GROUPS = [...new Set(Object.values(BROWSE_COMMANDS).map((spec) => spec.group))];

const inGroup = (group: string) => Object.entries(BROWSE_COMMANDS).filter(([, spec]) => spec.group === group);
const usageOf = (name: string, spec: CommandSpec) => `${name} ${spec.usage}`.trim();

export function flagSpelling(long: string, { short, value }: Flag): string {
  return `${short ? `-${short}, ` : ''}--${long}${value ? ` <${value}>` : ''}`;
}

function columns(rows: [string, string][]): string {
  const width = 30;
  const line = ([left, right]: [string, string]) =>
    left.length < width ? `  ${left.padEnd(width)}${right}` : `  ${left}\n  ${' '.repeat(width)}${right}`;
  return rows.map(line).join('\n');
}

function options(flags: Record<string, Flag>): string {
  return `Options:\n${columns(Object.entries(flags).map(([long, flag]) => [flagSpelling(long, flag), flag.text]))}`;
}

export function browseHelp(name?: CommandName): string {
  if (name) {
    const spec = BROWSE_COMMANDS[name];
    return [
      `Usage: gstack browse ${usageOf(name, spec)}`,
      spec.summary,
      options({ ...spec.flags, ...GLOBAL_FLAGS }),
      `Example:\n  gstack browse ${spec.example}`,
    ].join('\n\n');
  }
  return [
    'Usage: gstack browse <command> [options]',
    `${BROWSE_SUMMARY} A target is a ref from a snapshot (@e3),\nor a Playwright selector (#save, text=Save). Exit 0: done; 1: the step failed; 2: it could not be tried.`,
    ...GROUPS.map(
      (group) =>
        `${group}:\n${columns(inGroup(group).map(([each, spec]) => [usageOf(each, spec), spec.summary]))}`,
    ),
    options(GLOBAL_FLAGS),
    'Examples:\n  gstack browse goto localhost:3000\n  gstack browse snapshot -i\n  gstack browse click @e3',
  ].join('\n\n');
}

/** Every command as Markdown tables, for the docs page and the skill. */
export function browseCommandsMarkdown(): string {
  const row = (code: string, text: string) => `| \`${code.replaceAll('|', '\\|')}\` | ${text} |`;
  const table = (title: string, rows: string[]) =>
    [`| ${title} | What it does |`, '| --- | --- |', ...rows].join('\n');
  const flagRows = (before: string, flags: Record<string, Flag> = {}) =>
    Object.entries(flags).map(([long, flag]) => row(before + flagSpelling(long, flag), flag.text));
  const commandRows = ([name, spec]: [string, CommandSpec]) => [
    row(usageOf(name, spec), spec.summary),
    ...flagRows(`${name} `, spec.flags),
  ];
  const groups = GROUPS.map((group) => table(group, inGroup(group).flatMap(commandRows)));
  return [...groups, table('With any command', flagRows('', GLOBAL_FLAGS))].join('\n\n');
}
