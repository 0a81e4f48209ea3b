import { reportFailure } from './output/failure.ts';

type Direct = () => Promise<{ run(args: string[]): Promise<number> }>;

// Programs call these many times a minute, so they skip loading the option parser.
const DIRECT: Record<string, Direct> = {
  action: () => import('./direct/action.ts'),
  hook: () => import('./direct/hook.ts'),
};

async function main(args: string[]): Promise<void> {
  const [name = '', ...rest] = args;
  if (Object.hasOwn(DIRECT, name) && DIRECT[name]) {
    process.exitCode = await (await DIRECT[name]()).run(rest);
    return;
  }
  const { runProgram } = await import('./program.ts');
  await runProgram(args);
}

main(process.argv.slice(2)).catch((error: unknown) => {
  reportFailure(error, { json: process.argv.includes('--json') });
  process.exitCode = 2;
});
