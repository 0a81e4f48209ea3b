import { basename, join } from 'node:path';
import { type Call, hasGlob, pathFrom } from '../shell/call.ts';
import { parseFind } from '../shell/find.ts';
import { gitCall } from '../shell/git-call.ts';
import { parseOptions } from '../shell/options.ts';
import { peek } from '../shell/places.ts';
import { patchedFiles } from './patch.ts';
import { expandGlob, isFolder } from './paths.ts';
import { always, spellings, type Trigger } from './trigger.ts';

export interface Write {
  /** Absolute, unless it starts with an unknown value. May be a glob. */
  path: string;
  /** `erase` removes a folder with all that it holds. `enable` only adds permissions. */
  how: 'edit' | 'remove' | 'erase' | 'move' | 'enable';
}

interface Writer {
  /** It writes nothing without one of these options. */
  with?: string[];
  writes(call: Pick<Call, 'args' | 'cwd' | 'input'>): Write[];
}

/** How rsync and scp name another machine. One letter is a drive. */
export const OTHER_HOST = /^[\w@.-]{2,}:/;

const all = (how: Write['how'], paths: string[]): Write[] => paths.map((path) => ({ path, how }));

const operands = (how: Write['how'], spec = ''): Writer => ({
  writes: ({ args }) => all(how, parseOptions(args, spec).operands),
});

const optionValue = (...options: string[]): Writer => ({
  with: options,
  writes: ({ args }) => all('edit', parseOptions(args, `${options.join('= ')}=`).values(...options)),
});

/** The first operand is the program, unless an option gives it. */
const inPlace = (spec: string, ...programOptions: string[]): Writer => ({
  with: ['-i', '--in-place', '--inplace'],
  writes({ args }) {
    const options = parseOptions(args, spec);
    if (!options.has('-i', '--in-place', '--inplace')) return [];
    // BSD sed takes a backup suffix as a word of its own, usually an empty one.
    const words = options.operands.filter((word) => !/^(\.(bak|orig))?$/.test(word));
    return all('edit', words.slice(options.has(...programOptions) ? 0 : 1));
  },
});

const copier = (spec = '', sources?: Write['how']): Writer => ({
  writes({ args, cwd }) {
    const options = parseOptions(args, `-t= --target-directory= ${spec}`);
    const from = [...options.operands];
    const to = options.value('-t', '--target-directory') ?? from.pop();
    if (to === undefined || from.length === 0 || OTHER_HOST.test(to)) return [];
    const into = to.endsWith('/') || from.length > 1 || isFolder(pathFrom(cwd, to));
    // A pattern stands for what it matches where it is, and not where it goes.
    const names = from.flatMap((source) =>
      hasGlob(source) ? namesMatching(pathFrom(cwd, source)) : basename(source),
    );
    const targets = into ? names.map((name) => join(to, name)) : [to];
    return [...all('edit', targets), ...(sources ? all(sources, from) : [])];
  },
});

/** With no match, `[id].tsx` is a name. What a `*` will match once the line has run cannot be told. */
function namesMatching(pattern: string): string[] {
  const names = expandGlob(pattern).map((path) => basename(path));
  return names.length > 0 || basename(pattern) === '*' ? names : [basename(pattern)];
}

const patcher: Writer = {
  writes({ args, cwd, input }) {
    const options = parseOptions(args, '-i= --input= -p= -d=');
    if (options.has('--check', '--dry-run', '--stat')) return [];
    const named = [...options.operands, ...options.values('-i', '--input')];
    const texts = [input, ...named.map((word) => (word.includes('\n') ? word : peek(pathFrom(cwd, word))))];
    return all('edit', patchedFiles(texts.join('\n')));
  },
};

const remover: Writer = {
  writes({ args }) {
    const options = parseOptions(args, '--recursive --force --cached --dry-run');
    if (options.has('--cached', '--dry-run', '-n')) return [];
    return all(options.has('-r', '-R', '--recursive') ? 'erase' : 'remove', options.operands);
  },
};

/** Taking a file from another commit is an edit. Taking it from the index or HEAD only undoes one. */
const restorer: Writer = {
  with: ['--', '-s'],
  writes({ args }) {
    const options = parseOptions(args, '-s= --source=');
    const source = options.value('-s', '--source') ?? (options.dashesAt ? options.operands[0] : 'HEAD');
    return source === 'HEAD' ? [] : all('edit', options.operands.slice(options.dashesAt));
  },
};

const WRITERS: Record<string, Writer> = {
  rm: remover,
  unlink: operands('remove'),
  shred: operands('erase', '-n= -s='),
  rimraf: operands('erase'),
  'del-cli': operands('erase'),
  trash: operands('move'),
  find: {
    with: ['-delete'],
    writes: ({ args }) => (parseFind(args).deletes ? all('erase', parseFind(args).matches) : []),
  },
  mv: copier('', 'move'),
  cp: copier(),
  ln: copier(),
  install: copier('-m= -o= -g='),
  rsync: copier('-e= --exclude= --include='),
  tee: operands('edit'),
  sponge: operands('edit'),
  touch: operands('edit', '-d= -t= -r='),
  truncate: operands('edit', '-s= --size= -r='),
  dd: {
    writes: ({ args }) =>
      all(
        'edit',
        args.flatMap((arg) => /^of=(.+)/.exec(arg)?.[1] ?? []),
      ),
  },
  chmod: {
    writes({ args }) {
      const [mode = '', ...files] = args.filter((arg) => !/^-[Rvf]+$/.test(arg));
      return all(/^([ugoa]*\+[rwxX]+|0?[57]\d\d)$/.test(mode) ? 'enable' : 'edit', files);
    },
  },
  sed: inPlace('-i? -e= -f= --expression= --in-place', '-e', '-f', '--expression'),
  gsed: inPlace('-i? -e= -f= --expression= --in-place', '-e', '-f', '--expression'),
  perl: inPlace('-i? -e= -E= -M= -I=', '-e', '-E'),
  ruby: inPlace('-i? -e= -r= -I=', '-e'),
  awk: inPlace('-i= -f= -v= -F=', '-f'),
  gawk: inPlace('-i= -f= -v= -F=', '-f'),
  yq: inPlace('--inplace'),
  ed: operands('edit'),
  ex: operands('edit', '-c='),
  curl: optionValue('-o', '--output'),
  wget: optionValue('-O', '--output-document'),
  sort: optionValue('-o', '--output'),
  patch: patcher,
  apply_patch: patcher,
  'git apply': patcher,
  'git rm': remover,
  'git mv': copier('', 'move'),
  'git checkout': restorer,
  'git restore': restorer,
};

/** The files that a call would change, for the common programs that name them. */
export function writesOf(call: Call): Write[] {
  return call.remote ? [] : namedWrites(call);
}

/** The same, wherever the call runs. */
export function namedWrites(call: Call): Write[] {
  const git = gitCall(call);
  const key = git ? `git ${git.command}` : call.name;
  const writer = Object.hasOwn(WRITERS, key) ? WRITERS[key] : undefined;
  const { args, cwd } = git ?? call;
  const named = (writer?.writes({ args, cwd, input: call.input }) ?? [])
    .filter(({ path }) => path !== '' && path !== '-' && !path.startsWith('/dev/'))
    .map(({ path, how }) => ({ how, path: pathFrom(cwd, path) }));
  return [...all('edit', call.outputs), ...named];
}

export function writeTriggers(): Trigger[] {
  return Object.entries(WRITERS).flatMap(([word, writer]) =>
    writer.with ? { word, needs: writer.with.flatMap(spellings) } : always([word]),
  );
}
