// An agent calls the shim before every command, so it is bundled apart: Node then reads none of the rest.
import { run } from './direct/shim.ts';
import { reportFailure } from './output/failure.ts';

run(process.argv.slice(3)).then(
  (exitCode) => {
    process.exitCode = exitCode;
  },
  (error: unknown) => {
    reportFailure(error, { json: false });
    process.exitCode = 2;
  },
);
