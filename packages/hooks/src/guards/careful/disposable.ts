import { homedir, tmpdir } from 'node:os';
import { basename, dirname, relative, sep } from 'node:path';
import { isInside } from '@gstack/core';
import { withSlashes } from '../../shell/call.ts';
import { realPath } from '../paths.ts';

const oneOf = (patterns: string) => new RegExp(`^(${patterns.trim().split(/\s+/).join('|')})$`, 'i');

/** Folders that only ever hold what a tool makes again. */
const GENERATED = oneOf(String.raw`
  node_modules bower_components jspm_packages \.pnpm-store \.?venv[\w.-]* \.tox \.nox \.eggs .*\.egg-info site-packages
  dist dist[-_].* .*[-_]dist _build _site storybook-static cmake-build-.* CMakeFiles DerivedData Pods \.build
  \.(next|nuxt|output|svelte-kit|astro|angular|docusaurus|expo|turbo|vite|vitest|nx|swc|vercel|netlify|serverless|sst)
  \.(gradle|cxx|dart_tool|terraform|aws-sam|stack-work|hypothesis|ipynb_checkpoints|nyc_output|tmp|temp) cdk\.out
  coverage coverage[-_.].* \.coverage.* htmlcov test-results test-output playwright-report blob-report allure-results
  __pycache__ \.[\w.-]*cache Caches`);

/** Names that are output in most projects and source in some. They count unless git tracks something there. */
const USUALLY_GENERATED = oneOf(String.raw`
  builds? build[-_].* .*[-_]build out out[-_].* .*[-_]out .*[-_]results output outputs target obj bin vendor deps _deps release debug
  te?mp te?mp[-_.\d].* .*[-_]te?mp \.te?mp.* scratch logs? cache .*[-_]cache generated __generated__ gen artifacts?
  reports? site env esm cjs umd screenshots videos \.wrangler \.bundle`);

const GENERATED_FILE = oneOf(String.raw`
  .*\.(log|log\.[\d*]+|te?mp|bak|backup|old|orig|rej|sw[op]|pid|sock|lock|cache|prof|cpuprofile|lcov|gcda|gcno|out|map)
  .*\.(py[cod]|py\[\w+\]|o|a|so|obj|class|dll|exe|dylib|tsbuildinfo|tgz|tar|gz|xz|bz2|zip|whl|egg|gem|deb|rpm|vsix)
  .*~ \._\* \.DS_Store Thumbs\.db .*-debug\.log.* package-lock\.json pnpm-lock\.yaml bun\.lockb junit.*\.xml \.pnp\..*`);

/** Outside the project, an archive or a library may be the only copy. */
const LITTER = /\.(log|te?mp|pid|sock|lock|py[co]|DS_Store)$/;

const CACHE_PATH =
  /(^|\/)(\.(npm|yarn\/(cache|unplugged|install-state\.gz)|m2\/repository|cargo\/(registry|git)|bun\/install|nuget\/packages)|go\/pkg|var\/(cache|lib\/apt\/lists))(\/|$)/;

/** Ignored by git, often, and yet the only copy. */
const PRECIOUS = oneOf(String.raw`
  \.env \.env\.(?!example|sample|template|test).* \.env\* (?!(.*[-_.])?(tests?|testing|te?mp)[-_.\d]).*\.(db|sqlite3?|rdb|mdb) .*\.(pem|key|p12|keystore|tfstate.*)
  id_(rsa|ed25519|ecdsa).* \.git \.ssh \.aws secrets? credentials.* data .*[-_]data pgdata db database uploads media storage backups?`);

const TEMPORARY_VARIABLE =
  /^\$\{\w*(te?mp(?!l)|scratch|cache|build|dist(?!r)|out(put)?_?(dir|path)|venv|coverage|bin_?dir)\w*\}/i;

export function isPrecious(path: string): boolean {
  return PRECIOUS.test(basename(path));
}

/** How sure its name alone makes us that a path is output, a cache, an installed dependency or a temporary file. */
export function disposable(path: string, root: string | undefined): 'surely' | 'unless tracked' | undefined {
  if (path.startsWith('${')) {
    // With the variable unset, `$DIR/*` is the whole disk.
    if (/^\$\{\w+\}\/\*$|\/\.\.(\/|$)/.test(path)) return undefined;
    return TEMPORARY_VARIABLE.test(path) ? 'surely' : byName(path.split('/').slice(1), true);
  }
  if (root && isInside(root, path)) return byName(relative(root, path).split(sep), true);
  if (root && isInside(withSlashes(path).replace(/(\/\*+)+$/, ''), root) && !LITTER.test(path))
    return undefined;
  // The folders that lead to the project say nothing about its neighbours.
  const names = relative(root ?? sep, path).split(sep);
  return isTemporary(path, root) || CACHE_PATH.test(withSlashes(path)) ? 'surely' : byName(names, false);
}

function byName(names: string[], inProject: boolean): ReturnType<typeof disposable> {
  const last = names.at(-1) ?? '';
  if (names.includes('.git')) return last.endsWith('.lock') ? 'surely' : undefined;
  // `dist*` is judged as `dist`.
  const plain = names.map((name) => name.replace(/(?<=\w)\*$/, ''));
  if (
    plain.some((name) => GENERATED.test(name)) ||
    (inProject ? GENERATED_FILE : LITTER).test(plain.at(-1) ?? '')
  )
    return 'surely';
  if (CACHE_PATH.test(names.join('/'))) return 'surely';
  if (inProject) return plain.some((name) => USUALLY_GENERATED.test(name)) ? 'unless tracked' : undefined;
  const inTemporary = names.slice(0, -1).some((name) => /^te?mp$/.test(name));
  return inTemporary || (/^(build|target|out|cache)$/.test(last) && names.length > 2)
    ? 'unless tracked'
    : undefined;
}

export function isTemporary(path: string, root: string | undefined): boolean {
  if (root && isInside(root, path)) return false;
  return [tmpdir(), '/tmp', '/var/tmp', '/dev/shm']
    .map((folder) => realPath(folder))
    .some((folder) => {
      // A home folder or a folder of projects may itself be under a temporary one.
      const kept = [realPath(homedir()), root && dirname(root)].filter(
        (each): each is string => !!each && each !== folder && isInside(folder, each),
      );
      return path !== folder && isInside(folder, path) && !kept.some((each) => isInside(each, path));
    });
}
