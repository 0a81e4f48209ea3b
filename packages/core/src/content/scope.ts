import picomatch from 'picomatch';

/** The files that a check depends on. No `paths` means all. */
export interface Scope {
  paths?: string[];
  ignore?: string[];
}

const GLOB_SIGN = /[*?{[(!]/;

function tidy(glob: string): string {
  // An accent can be typed in two ways that look alike, and a glob that misses its files asks for nothing.
  const bare = glob
    .normalize()
    .replace(/^(\.?\/)+/, '')
    .replace(/\/+$/, '');
  if (bare === '' || bare === '.') return '**';
  // As in .gitignore, `*.md` means at any depth, and `/*.md` at the top.
  return !glob.includes('/') && glob.includes('*') ? `**/${bare}` : bare;
}

/** Dot files match, and a folder's name matches all below it. */
export function matchesAny(globs: readonly string[]): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const plain = globs.map(tidy);
  // The blanking keeps a line break in a name from slipping past `**`.
  const matches = picomatch(
    plain.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true, nonegate: true },
  );
  return (path) => {
    const name = path.normalize();
    return plain.includes(name) || matches(name.replace(/[\n\r\u2028\u2029]/g, ' '));
  };
}

export function inScope({ paths, ignore = [] }: Scope): (path: string) => boolean {
  const included = paths ? matchesAny(paths) : () => true;
  const ignored = matchesAny(ignore);
  return (path) => included(path) && !ignored(path);
}

/** How much of a folder is in scope, from the globs alone, so that most folders need not be listed. */
export function folderInScope({ paths, ignore = [] }: Scope, path: string): 'all' | 'some' | 'none' {
  const folder = path.normalize();
  const coversAll = (glob: string) => {
    const whole = tidy(glob).replace(/\/\*\*$/, '');
    return whole === '**' || (!GLOB_SIGN.test(whole) && `${folder}/`.startsWith(`${whole}/`));
  };
  const mayReach = (glob: string) => {
    const [fixed = ''] = tidy(glob).split(/[*?{[(!@+\\]/);
    return `${folder}/`.startsWith(fixed) || fixed.startsWith(`${folder}/`);
  };
  if (ignore.some(coversAll) || (paths && !paths.some(mayReach))) return 'none';
  return (paths?.some(coversAll) ?? true) && !ignore.some(mayReach) ? 'all' : 'some';
}
