import { reportFailure } from '../output/failure.ts';

/** Runs a command that is bundled apart from the rest, on the words after its name. */
export function start(run: (args: string[]) => Promise<number>): void {
  const args = process.argv.slice(3);
  run(args).then(
    (exitCode) => {
      process.exitCode = exitCode;
    },
    (error: unknown) => {
      reportFailure(error, { json: args.includes('--json') });
      process.exitCode = 2;
    },
  );
}
