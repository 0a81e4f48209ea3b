/** The files that a patch touches, as it spells them. Reads unified diffs and Codex's own format. */
export function patchedFiles(patch: string): string[] {
  const header = patch.includes('*** Begin Patch')
    ? /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(.+)$/gm
    : /^(?:(?:---|\+\+\+) (?:[ab]\/)?|rename (?:from|to) )([^\t\r\n]+)/gm;
  const files = [...patch.matchAll(header)].map(([, file = '']) => file.trim());
  return [...new Set(files)].filter((file) => file !== '/dev/null');
}
