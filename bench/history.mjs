// Long histories, made in one call to git.
import { expectCode } from './harness.mjs';

const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;

/** Adds commits to main: `{ files, message, author, time }`. */
export function importCommits(repo, commits, from = '') {
  const input = commits.map(({ files, message, author = 0, time }, at) => {
    const who = `Person ${author} <p${author}@example.com> ${time} +0${author % 10}00`;
    const edits = Object.entries(files).map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`);
    return `commit refs/heads/main\nauthor ${who}\ncommitter ${who}\n${data(message)}${at === 0 ? from : ''}${edits.join('')}`;
  });
  expectCode(repo.run(['git', 'fast-import', '--quiet'], { input: input.join('') }));
  repo.git('repack', '-adfq');
  return repo;
}
