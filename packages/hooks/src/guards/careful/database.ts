import { type Call, isUnknown, pathFrom } from '../../shell/call.ts';
import { parseOptions } from '../../shell/options.ts';
import { peek } from '../../shell/places.ts';
import { realPath } from '../paths.ts';
import { always, type Trigger } from '../trigger.ts';
import type { Danger } from './danger.ts';
import { isTemporary } from './disposable.ts';

const CLIENTS =
  `psql pgcli mysql mariadb mycli sqlite3 sqlite litecli duckdb sqlcmd sqlplus usql cqlsh snowsql trino
  clickhouse clickhouse-client cockroach mongo mongosh redis-cli valkey-cli cypher-shell`.split(/\s+/);

const FILE_CLIENTS = ['sqlite3', 'sqlite', 'litecli', 'duckdb'];

/** Programs that are a database client under one of these words. */
const CLIENT_WORDS: Record<string, string[]> = {
  prisma: ['execute'],
  wrangler: ['execute'],
  turso: ['shell'],
  heroku: ['pg:psql'],
  bq: ['query'],
  wp: ['query'],
  supabase: ['query'],
  rails: ['dbconsole', 'db'],
  'manage.py': ['dbshell'],
};

const REDIS_OPTIONS = '-h= -p= -n= -a= -u= -s= --user= --pass= --cacert= --cert= --key=';
const NAME = String.raw`(?:if exists )?(?:only )?([^\s,(]+)`;
// Matched against one statement, with its strings and comments gone.
const STATEMENTS: [RegExp, string][] = [
  [new RegExp(`^drop (table|database|schema|keyspace) ${NAME}`, 'i'), 'the $1 $2 and all its rows'],
  [/^drop (?:owned|.* cascade$)/i, 'everything that depends on what is dropped'],
  [new RegExp(`^truncate (?:table )?${NAME}`, 'i'), 'every row of $1'],
  [/^delete from (\S+)(?!.* (?:where|limit) (?!(?:1 ?= ?1|true|1)$))/i, 'every row of $1'],
  [/^update (\S+) set (?!.* where )/i, 'the present values in every row of $1'],
  [
    /^alter table (?:if exists )?(\S+) (?:.*, ?)?drop (?!constraint|index|key|foreign|primary|check)/i,
    'a part of $1 and its values',
  ],
  [/^match \(\w+\) detach delete/i, 'every node of the graph'],
  [/\.(?:dropDatabase|drop)\(|\.(?:deleteMany|remove)\( ?(?:\{ ?\})? ?\)/, 'every document there'],
  [/^flush(?:all|db)\b/i, 'every stored key'],
];

/** Text that is fed to a database client is code. */
export function databaseDanger(call: Call, home: string): Danger | undefined {
  const { name, args } = call;
  const isClient =
    CLIENTS.includes(name) ||
    (Object.hasOwn(CLIENT_WORDS, name) && CLIENT_WORDS[name]?.some((word) => args.includes(word)));
  if (!isClient || isScratchDatabase(call, home)) return undefined;
  const statements = textsOf(call).flatMap(statementsIn);
  if (/^rollback$/i.test(statements.at(-1) ?? '') && !statements.some((each) => /^commit/i.test(each)))
    return undefined;
  for (const statement of statements) {
    for (const [pattern, loses] of STATEMENTS) {
      const found = pattern.exec(statement);
      if (found) return { rule: 'drop-data', loses: loses.replace(/\$(\d)/g, (_, at) => found[at] ?? '') };
    }
  }
  const deletesListed = call.parent?.name === 'xargs' && args.some((arg) => /^(del|unlink)$/i.test(arg));
  return deletesListed ? { rule: 'drop-data', loses: 'every key in that list' } : undefined;
}

function isScratchDatabase({ name, args, cwd, remote }: Call, home: string): boolean {
  if (args.includes(':memory:')) return true;
  const file = FILE_CLIENTS.includes(name) && !remote && args.find((arg) => /^[^-\s]\S*$/.test(arg));
  return !!file && !isUnknown(file) && isTemporary(realPath(pathFrom(cwd, file)), home);
}

function textsOf({ name, args, cwd, input = '', remote }: Call): string[] {
  if (name.endsWith('-cli')) return [parseOptions(args, REDIS_OPTIONS).operands.join(' '), input];
  const files = remote ? [] : parseOptions(args, '-f= --file= -i=').values('-f', '--file', '-i');
  const typed = args.map((arg) => arg.replace(/^(--[\w-]+=|-[ceqQ])/, ''));
  return [...typed, input, ...files.map((file) => peek(pathFrom(cwd, file)) ?? '')];
}

function statementsIn(text: string): string[] {
  return text
    .replace(/\bexecute\s+(?:format\()?'([^']*)'/gi, ';$1 ')
    .replace(/'[^']*'|--.*|\/\*[\s\S]*?(?:\*\/|$)|^ *[\\.][a-z].*(?<!\);?)$/gm, (part) =>
      part[0] === "'" ? "''" : ' ',
    )
    .split(/;|\b(?:begin|loop|then)\b|^go$|^(?=flush)/im)
    .map((statement) => statement.replace(/\s+/g, ' ').trim().slice(0, 10_000))
    .filter(Boolean);
}

export function databaseTriggers(): Trigger[] {
  return [...always(CLIENTS), ...Object.entries(CLIENT_WORDS).map(([word, needs]) => ({ word, needs }))];
}
