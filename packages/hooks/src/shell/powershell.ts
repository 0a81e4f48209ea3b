const CMDLETS: Record<string, string> = {
  'copy-item': 'cp',
  'move-item': 'mv',
  'remove-item': 'rm',
  'set-location': 'cd',
  'add-content': 'tee',
  'out-file': 'tee',
  'set-content': 'tee',
  'invoke-expression': 'eval',
};

/** Respells everyday PowerShell as POSIX shell. Its blocks and expressions are not understood. */
export function fromPowerShell(line: string): string {
  return line
    .replace(/@(['"])\r?\n.*?\n\1@/gs, "'text'")
    .replace(/`\r?\n/g, ' ')
    .replace(/`./g, '')
    .replaceAll('\\', '/')
    .replace(/\$env:(\w+) *= */gi, 'export $1=')
    .replace(/\$env:/gi, '$')
    .replace(/\$null\b/gi, '/dev/null')
    .replace(/(^|[;|\n{]|&&) *& +/g, '$1 ')
    .replace(/\b(?:if|elseif|foreach|while) *\([^{}]*\) *\{([^{}]*)\}|\belse *\{([^{}]*)\}/gi, '\n$1$2\n')
    .replace(/\b[a-z]+-[a-z]+\b/gi, (word) => CMDLETS[word.toLowerCase()] ?? word)
    .replace(/ -Recurse\b/gi, ' -r')
    .replace(/ -(Force|Path|LiteralPath|FilePath|Destination|ErrorAction \w+)\b/gi, '');
}
