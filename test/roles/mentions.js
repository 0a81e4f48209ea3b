// Finds the gstack command lines in Markdown, and holds them to the CLI's own definitions.

const FENCED = /^ *```.*?^ *```$/gms;
const LINE = /(?:^[ $]*|&& |\| |npx |bin\/|(?:Fix|Next): )gstack ([a-z-]+(?: .*)?)$/gm;
/** Started by hooks, and not listed by `--help`. */
const HIDDEN = ['hook', 'shim'];
/** Check ids of the policy that `init` writes. */
const CHECKS = ['design', 'architecture', 'security'];

/** Each as its words after `gstack`, with quoted text blanked. */
export function commandLinesIn(markdown) {
  const blocks = (markdown.match(FENCED) ?? []).map((block) => block.replaceAll('\\\n', ''));
  const spans = [...markdown.replace(FENCED, '').matchAll(/`([^`]+)`/g)].map(([, span]) =>
    span.replace(/\s+/g, ' '),
  );
  return [...spans, ...blocks].flatMap((code) =>
    [
      ...code
        .replace(/'[^'\n]*'|"[^"\n]*"/g, 'TEXT')
        .replace(/ (&&|\||;) /g, '\n')
        .matchAll(LINE),
    ].map(([, line]) =>
      line
        .replace(/ (#|<<|>).*/, '')
        .replace(/[[\],]/g, '')
        .trim()
        .split(/\s+/),
    ),
  );
}

export function faultsIn(words, { program, roles }) {
  const [name, operand = ''] = words;
  const isWord = /^[a-z][a-z-]*$/.test(operand);
  const fault = (what) => [`no ${what} in "gstack ${words.join(' ')}"`];
  if (HIDDEN.includes(name)) return [];
  let command = name.startsWith('-') ? program : program.commands.find((each) => each.name() === name);
  if (!command) return fault('such command');
  if (isWord && command.commands.length > 0) {
    command = command.commands.find((each) => [each.name(), ...each.aliases()].includes(operand));
    if (!command) return fault('such subcommand');
  }
  const known = [...CHECKS, ...roles.flatMap((role) => [role.name, ...role.aliases])];
  if (isWord && ['brief', 'submit'].includes(name) && !known.includes(operand)) return fault('such role');

  const options = [...command.options, ...(command.parent?.options ?? [])];
  const flags = ['--help', ...options.flatMap(({ long, short }) => [long, short])];
  return words
    .flatMap((word) => /^--?[a-zA-Z][\w-]*/.exec(word) ?? [])
    .flatMap((flag) => (flags.includes(flag) ? [] : fault(flag)));
}
