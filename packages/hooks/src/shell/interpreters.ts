import type { Call, Launch } from './call.ts';

export const INTERPRETERS = ['node', 'bun', 'deno', 'tsx', 'python', 'python3', 'ruby', 'perl', 'php'];

const REMOVERS = ['rmtree', 'rmSync', 'rmdirSync', 'rm_rf'];
const UNLINKERS = ['unlinkSync', 'os.remove', 'os.unlink'];
const WRITERS = ['writeFileSync', 'appendFileSync'];
/** Inline code changes no file that can be named unless it has one of these. */
export const FILE_FUNCTIONS = [...REMOVERS, ...UNLINKERS, ...WRITERS, 'open('];

const STARTERS = ['execSync', 'execFileSync', 'spawnSync', 'system', 'popen', 'subprocess.\\w+'];
const STRING = String.raw`'[^'\n]*'|"[^"\n]*"`;
const CALL = new RegExp(
  String.raw`(?<!["'\w])(${[...STARTERS, ...REMOVERS, ...UNLINKERS, ...WRITERS, 'open'].join('|')})\(((?:[\s,[\]]*(?:${STRING}))+)`,
  'g',
);

/** The plainest things that `node -e` or `python -c` does, as commands: calls whose arguments are string literals. */
export function inlineCode({ name, args, input }: Call): Launch[] | undefined {
  if (!INTERPRETERS.includes(name)) return undefined;
  const flagAt = args.findIndex((arg) => /^(-[cepr]|--eval|eval)$/.test(arg));
  const code = flagAt < 0 ? input : args[flagAt + 1];
  const launches = [...(code ?? '').matchAll(CALL)].flatMap(([, callee = '', list = '']): Launch[] => {
    const strings = (list.match(new RegExp(STRING, 'g')) ?? []).map((text) => text.slice(1, -1));
    const [first = '', second = ''] = strings;
    if (REMOVERS.includes(callee)) return [{ argv: ['rm', '-r', first] }];
    if (UNLINKERS.includes(callee)) return [{ argv: ['rm', first] }];
    if (WRITERS.includes(callee)) return [{ argv: ['tee', first] }];
    if (callee === 'open') return /^[wa]/.test(second) ? [{ argv: ['tee', first] }] : [];
    return [strings.length > 1 ? { argv: strings } : { script: first }];
  });
  return launches.length > 0 ? launches : undefined;
}
