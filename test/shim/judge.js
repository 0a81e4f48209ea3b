// The shim's judgment of a line within this process, for tests that go through hundreds of lines.
import { hostNamed } from '@gstack/hooks';
import { onTestFinished, vi } from 'vitest';
import { judgeLine } from '../../packages/hooks/src/shim/judge-line.ts';
import { Projects } from '../../packages/hooks/src/shim/projects.ts';

/** Returns a function from a line to the text of the objections to it. */
export function judgeIn(folder) {
  for (const name of ['XDG_CONFIG_HOME', 'XDG_CACHE_HOME']) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(folder.env)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const projects = new Projects(folder.dir);
  return async (line) => {
    const objections = await judgeLine(hostNamed('claude'), projects, line, folder.dir);
    return objections.map(({ reason }) => reason).join('\n');
  };
}
