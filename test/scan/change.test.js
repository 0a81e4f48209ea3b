import { describe, expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { project } from '../support/project.js';
import { SCANNED, scan, TOKEN } from './support.js';

const UNSAFE = 'export function find(id) {\n  return db.query(`SELECT * FROM t WHERE id = ${id}`);\n}\n';

describe('what a change answers for', () => {
  test('only what it adds, with no policy at all', () => {
    const repo = machine().repo({ 'a.js': 'debugger;\nrun();\n' });
    expect(scan(repo.write({ 'a.js': 'debugger;\nrun();\nmore();\n' })).code).toBe(0);
    const result = scan(repo.write({ 'a.js': 'start();\ndebugger;\nrun();\ndebugger;\n' }));
    expect([result.code, result.found]).toEqual([1, ['debugger a.js:4']]);
    expect(repo.git('status', '--short')).toBe('M a.js');
  });

  test('not old code that it moves, renames or reformats; but a copy', () => {
    const repo = machine().repo({
      'a.js': UNSAFE,
      'b.js': `const token = '${TOKEN}';\n`,
      'c.js': 'debugger;\n',
    });
    const reformatted = UNSAFE.replace('query(', 'query(\n    ').replaceAll('\n', '\r\n');
    repo.write({
      'a.js': reformatted,
      'b.js': null,
      'lib/b.js': repo.read('b.js'),
      'c.js': '',
      'd.js': 'debugger;\n',
    });
    expect(scan(repo).found).toEqual([]);
    expect(scan(repo.write({ 'e.js': UNSAFE })).found).toEqual(['sql-injection e.js:2']);
  });

  test('a guard that it takes away from a line that it does not touch', () => {
    const guard = "  if (!/^\\d+$/.test(id)) throw new Error('bad id');\n";
    const repo = machine().repo({ 'a.js': UNSAFE.replace('\n', `\n${guard}`) });
    expect(scan(repo.write({ 'a.js': UNSAFE })).blocks).toEqual(['sql-injection a.js:2']);
  });

  test('the staged blob, whatever is on disk and whatever the attributes say', () => {
    const repo = project(machine(), SCANNED, { '.gitattributes': '*.js -diff\n' });
    repo.stage({ 'ä b.js': '/*\0*/ debugger; // enough text that one NUL does not make it binary\n' });
    repo.write({ 'ä b.js': 'run();\n' });
    expect(repo.tryCommit().output).toContain('ä b.js:1');
    expect(scan(repo).code).toBe(0);
    expect(repo.stage().tryCommit().code).toBe(0);
  });

  test('whole files and folders when they are named, also outside a repository', () => {
    const folder = machine().at('plain');
    folder.write({ 'src/a.js': UNSAFE, 'src/node_modules/b.js': UNSAFE, 'c.py': '\ufeffbreakpoint()\r\n' });
    expect(scan(folder, 'src', 'c.py').found).toEqual(['debugger c.py:1', 'sql-injection src/a.js:2']);
    const missing = folder.gstack('scan', 'nope.js');
    expect([missing.code, missing.stderr]).toEqual([2, expect.stringContaining('nope.js')]);
  });

  test('unsafe code in a test is a remark, but a focused test blocks', () => {
    const repo = machine().repo({ a: '' });
    const result = scan(repo.write({ 'a.test.js': `${UNSAFE}it.only('finds', () => {});\n` }));
    expect(result.found).toHaveLength(2);
    expect(result.blocks).toEqual(['focused-test a.test.js:4']);
  });
});

describe('suppressions', () => {
  test('need a reason and the right rule, and new ones are listed in the verdict', () => {
    const repo = project(machine(), SCANNED, {
      'old.js': 'debugger; // gstack-ignore debugger: an old one\n',
    });
    const refused = repo.stage({ 'a.js': '// gstack-ignore debugger:\ndebugger;\n' }).tryCommit();
    expect([refused.code, refused.output]).toEqual([1, expect.stringContaining('gives no reason')]);
    expect(repo.stage({ 'a.js': 'debugger; // gstack-ignore secret: wrong rule\n' }).tryCommit().code).toBe(
      1,
    );

    repo.stage({ 'a.js': '/* gstack-ignore debugger: pauses on purpose */\ndebugger;\n' });
    const passed = repo.stage({ 'old.js': `${repo.read('old.js')}more();\n` }).tryCommit();
    expect(passed.code).toBe(0);
    expect(passed.output).toContain('suppressed: a.js:2 [debugger] (pauses on purpose)');
    expect(repo.gate('push').check('scan').suppressed).toHaveLength(1);
    expect(repo.gstack('ci').output).toContain('pauses on purpose');
  });

  test('the policy can set aside a file that holds no comment', () => {
    const allow = [{ rule: 'large-file', paths: 'assets', reason: 'the game ships these' }];
    const repo = project(machine(), { ...SCANNED, stages: { review: { scan: { uses: 'scan', allow } } } });
    const result = scan(repo.write({ 'assets/a.bin': Buffer.alloc(6e6), 'b.bin': Buffer.alloc(6e6) }));
    expect(result.blocks).toEqual(['large-file b.bin']);
    expect(result.suppressed).toMatchObject([{ reason: 'the game ships these' }]);
  });
});

describe('what cannot be scanned', () => {
  test('is named in the verdict, and is still searched for secrets', () => {
    const repo = project(machine(), SCANNED);
    const minified = 'function a(b){return b+1};'.repeat(200_000);
    repo.stage({
      'app.js': minified,
      'logo.png': Buffer.alloc(500, 0),
      'broken.ts': 'function f() { if (a) {\n',
    });
    const { code, output } = repo.tryCommit();
    expect(code).toBe(0);
    expect(output).toContain('not scanned in full: app.js, broken.ts, logo.png');
    expect(scan(repo.write({ 'app.js': `${minified}t="${TOKEN}"` })).blocks).toEqual(['secret app.js:1']);
  });

  test('odd code neither hangs nor crashes it', () => {
    const folder = machine().at('plain');
    folder.write({
      'deep.js': `exec(${'(\n'.repeat(20_000)}a${')'.repeat(20_000)})`,
      'long.js': `exec(${"'a' +\n".repeat(20_000)}b)`,
      'loop.js': 'function f() { exec(a); } var a = b + 1 + c, b = a + "x";\n',
      'huge.txt': Buffer.alloc(33 * 2 ** 20, 'a'),
      'many.js': `function f(a) {\n${'if (a) exec("ls " + a);\n'.repeat(3000)}}`,
      'empty.go': '',
    });
    const { found } = scan(folder, '.');
    expect(found).toEqual(expect.arrayContaining(['shell-injection long.js:1', 'not-scanned huge.txt']));
  });
});
