import type { Call, Launch } from './call.ts';
import { parseOptions } from './options.ts';

/** A program that runs the rest of its arguments as a command. */
interface Wrapper {
  /** Its options that take a value, as `parseOptions` reads them. */
  options?: string;
  /** How many operands come before the command. */
  skip?: number;
  /** Options that give the folder to run in. */
  folder?: string[];
  /** Options whose value is a shell line. */
  script?: string[];
  /** It joins the command's words and hands them to a shell. */
  joins?: boolean;
  /** With one of these it runs nothing. */
  idle?: string[];
  remote?: boolean;
}

const MOST_BEFORE_WORD = 40;

const NPX: Wrapper = { options: '-p= --package= -c= --call= -w= --workspace=', script: ['-c', '--call'] };
const CONTAINER: Wrapper = {
  options: `-e= --env= --env-file= -u= --user= -w= --workdir= -v= --volume= -p= --publish= --name= --network= --net=
    --entrypoint= --platform= --mount= -l= --label= --link= --index= -c= --container= -n= --namespace= --context=`,
  skip: 1,
  remote: true,
};
const PYTHON_TOOL: Wrapper = {
  options: '--with= --from= --python= -p= --group= --extra= --env-file= -n= --name=',
};

// A key of several words names a subcommand.
const WRAPPERS: Record<string, Wrapper> = {
  builtin: {},
  busybox: {},
  caffeinate: { options: '-t= -w=' },
  chronic: {},
  command: { idle: ['-v', '-V'] },
  'cross-env': {},
  'cross-env-shell': { joins: true },
  doas: { options: '-u= -C=' },
  dotenv: { options: '-e= -v= -c= -f=' },
  env: {
    options: '-u= --unset= -C= --chdir= -S= --split-string=',
    folder: ['-C', '--chdir'],
    script: ['-S'],
  },
  exec: { options: '-a=' },
  faketime: { skip: 1 },
  flock: { options: '-w= --timeout= -E= -c= --command=', skip: 1, script: ['-c', '--command'] },
  gtimeout: { options: '-s= --signal= -k= --kill-after=', skip: 1 },
  ionice: { options: '-c= -n=' },
  nice: { options: '-n= --adjustment=' },
  nohup: {},
  setsid: {},
  shx: {},
  stdbuf: { options: '-i= -o= -e=' },
  strace: { options: '-o= -e= -s=' },
  sudo: { options: '-u= --user= -g= --group= -p= -h= -C= -D= --chdir=', folder: ['-D', '--chdir'] },
  taskset: { skip: 1 },
  time: { options: '-f= -o= --format= --output=' },
  timeout: { options: '-s= --signal= -k= --kill-after=', skip: 1 },
  unbuffer: {},
  watch: { options: '-n= --interval=', joins: true },
  winpty: {},
  'xvfb-run': { options: '-s= -n= --server-args=' },

  npx: NPX,
  bunx: NPX,
  pnpx: NPX,
  corepack: {},
  'bun x': NPX,
  'npm exec': NPX,
  'npm x': NPX,
  'pnpm dlx': NPX,
  'pnpm exec': {},
  'yarn dlx': NPX,
  'yarn exec': {},
  'bundle exec': {},
  php: { idle: ['-r', '-l'], options: '-d=' },
  sail: {},
  'conda run': PYTHON_TOOL,
  'direnv exec': { skip: 1 },
  'doppler run': { options: '-p= -c= --project= --config=' },
  'dotenvx run': { options: '-f= -e=' },
  'mise exec': {},
  'op run': { options: '--env-file=' },
  'pdm run': {},
  'pipenv run': {},
  'pipx run': {},
  'poetry run': {},
  'uv run': PYTHON_TOOL,
  uvx: PYTHON_TOOL,

  ssh: { options: '-i= -p= -o= -l= -F= -J= -L= -R= -D= -b= -c= -E= -S=', skip: 1, joins: true, remote: true },
  'docker exec': CONTAINER,
  'docker run': CONTAINER,
  'docker container exec': CONTAINER,
  'docker compose exec': CONTAINER,
  'docker compose run': CONTAINER,
  'docker-compose exec': CONTAINER,
  'docker-compose run': CONTAINER,
  'podman exec': CONTAINER,
  'podman run': CONTAINER,
  'kubectl exec': CONTAINER,
  'oc exec': CONTAINER,
  'heroku run': { options: '-a= --app= -r= --remote=', joins: true, remote: true },
  'railway run': {},
};

/** What this call would start, if it is a wrapper. */
export function unwrap({ name, args }: Call): Launch[] | undefined {
  for (const [key, wrapper] of Object.entries(WRAPPERS)) {
    if (!key.startsWith(name)) continue;
    const [program, ...subcommand] = key.split(' ');
    const rest = program === name ? afterWords(args, subcommand) : undefined;
    if (rest) return launchOf(wrapper, rest);
  }
  return undefined;
}

/**
 * The arguments after these subcommand words, or undefined if the command is another. Options may come between
 * them, and a word right after an option may be its value: `kubectl -n staging delete`.
 */
export function afterWords(args: string[], words: readonly (string | RegExp)[]): string[] | undefined {
  const [word, ...later] = words;
  if (word === undefined) return args;
  for (const [at, arg] of args.slice(0, MOST_BEFORE_WORD).entries()) {
    const matches = typeof word === 'string' ? word === arg : word.test(arg) && !arg.startsWith('-');
    const rest = matches ? afterWords(args.slice(at + 1), later) : undefined;
    if (rest) return rest;
    if (!arg.startsWith('-') && !/^-[^=]+$/.test(args[at - 1] ?? '')) break;
  }
  return undefined;
}

function launchOf(wrapper: Wrapper, args: string[]): Launch[] | undefined {
  let options = parseOptions(args, wrapper.options, { leading: true });
  if (wrapper.skip) options = parseOptions(options.operands.slice(1), wrapper.options, { leading: true });
  if (options.has(...(wrapper.idle ?? []))) return undefined;

  const argv = options.operands.filter((word, at) => at > 0 || word !== '-');
  const env: Record<string, string> = {};
  while (/^\w+=/.test(argv[0] ?? '')) {
    const [name = '', ...value] = (argv.shift() ?? '').split('=');
    env[name] = value.join('=');
  }
  const place = { env, cwd: options.value(...(wrapper.folder ?? [])), remote: wrapper.remote };
  const script = options.value(...(wrapper.script ?? []));
  if (script !== undefined) return [{ ...place, script: [script, ...argv].join(' ') }];
  if (argv.length === 0) return undefined;
  return [wrapper.joins ? { ...place, script: argv.join(' ') } : { ...place, argv }];
}
