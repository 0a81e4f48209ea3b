import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fuzz } from '../../../test/support/fuzz.js';
import { escapeMarkdown } from '../../core/src/markdown.ts';
import { Changelog } from '../src/release/ship/changelog.ts';
import { nextVersion, versionIn, withVersion } from '../src/release/ship/versions.ts';
import { conventional, levelOf } from '../src/release/ship/wording.ts';

describe('versions', () => {
  // @ is the project's own version. Every other 1.2.3 must stay.
  test.each([
    ['package.json', '\uFEFF{\r\n\t"engines": {"version": "1.2.3"},\r\n\t"version":"@"\r\n}'],
    [
      'package-lock.json',
      '{"version":"@","packages":{"node_modules/a":{"version":"1.2.3"},"":{"version":"@"}}}',
    ],
    ['pyproject.toml', "[tool.x]\nversion = '1.2.3'\n\n[project]\nname = 'My_App'\nversion = '@'\n"],
    [
      'Cargo.toml',
      '[package]\r\nrust-version = "1.2.3"\r\nversion = "@"\r\n\r\n[dependencies.a]\r\nversion = "1.2.3"\r\n',
    ],
    [
      'uv.lock',
      '[[package]]\nname = "a"\nversion = "1.2.3"\n\n[[package]]\nname = "my-app"\nversion = "@"\n',
    ],
    ['VERSION', 'v@\r\n'],
  ])('only the number changes in %s', (path, text) => {
    const change = { name: 'My_App', from: ['1.2.3'], to: '1.10.0' };
    expect(withVersion(path, text.replaceAll('@', '1.2.3'), change)).toBe(text.replaceAll('@', '1.10.0'));
  });

  test('a version that is inherited, a prerelease or a date is not guessed at', () => {
    expect(
      versionIn('Cargo.toml', '[package]\nversion.workspace = true\n[dependencies.a]\nversion = "1.0.0"\n'),
    ).toBeUndefined();
    expect(['2.0.0-rc.1', '2026.1.5', '1.2.3.4'].map((each) => nextVersion(each, 'patch'))).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });

  test('the messages give the level', () => {
    const levels = [['docs: a'], ['fix: a', 'feat(cart): b'], ['fix!: a'], ['fix: a\n\nBREAKING CHANGE: b']];
    expect(levels.map((messages) => levelOf(messages, '1.0.0'))).toEqual([
      'patch',
      'minor',
      'major',
      'major',
    ]);
    expect([levelOf(['feat!: a'], '0.4.0'), conventional('API keys', 'feature/keys')]).toEqual([
      'minor',
      'feat: API keys',
    ]);
  });
});

describe('changelogs', () => {
  test.each([
    ['## [1.0.0] - 2020-01-01', '## [1.1.0] - 2026-05-05'],
    ['# [1.0.0](https://example.com/v0.9.0...v1.0.0) (2020-01-01)', '# 1.1.0 (2026-05-05)'],
    ['### v1.0.0 The big one', '### v1.1.0'],
    ['1.0.0 / 2020-01-01\n==================', '1.1.0 / 2026-05-05\n=================='],
  ])('a new section follows the style of %j', (old, added) => {
    const log = new Changelog(`${old}\n\n* Old\n`);
    log.set('1.1.0', `${log.bullet()}New`, '2026-05-05');
    expect(log.text()).toBe(`${added}\n\n* New\n\n${old}\n\n* Old\n`);
  });

  test('adding a section and removing it gives the file back, byte for byte', () => {
    const line = fc.constantFrom(
      '',
      '- An item',
      '### Added',
      '## [Unreleased]',
      '```\n## 9.9.9\n```',
      'Prose, é',
      '[1.0.0]: https://example.com',
    );
    const file = fc.tuple(
      fc.constantFrom('', '\uFEFF'),
      fc.array(line),
      fc.array(line),
      fc.constantFrom('\n', '\r\n'),
    );
    const property = fc.property(file, ([mark, above, below, newline]) => {
      const text = mark + ['# Log', ...above, '', '## 1.0.0', ...below].join('\n').replaceAll('\n', newline);
      const log = new Changelog(text);
      log.set('1.1.0', '- New\n- Newer', '2026-05-05');
      const saved = new Changelog(log.text());
      expect(saved.bodyOf('1.1.0')).toBe('- New\n- Newer');
      saved.remove('1.1.0');
      expect(saved.text()).toBe(text);
    });
    fc.assert(property, fuzz());
  });
});

test('escaped Markdown is one line with no live sign in it', () => {
  const piece = fc.constantFrom(...'\\`*_[]|~<>&#@!-+=\n\r 1.a', 'http://', 'www.');
  const property = fc.property(fc.array(piece), (pieces) => {
    const plain = escapeMarkdown(pieces.join('')).replace(/\\.|&(lt|gt|amp);|@?&#8203;/g, '%');
    expect(plain).not.toMatch(/[\\`*_[\]|~<>&#@\n\r]|:\/\/|\bwww\.|^[-+=]|^\d+\. /);
  });
  fc.assert(property, fuzz());
});
