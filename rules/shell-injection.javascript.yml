id: shell-injection
language: javascript
severity: { request: critical, built: high, any: medium }
inTests: low
inScripts: medium
message: A value goes into a shell command.
fix: Start the program with a list of arguments, and no shell.
safe: escape|quote|sanitiz
keywords: [child_process, exec(, exec), execSync, execAsync, execPromise, execFile, execa, spawn]
callee: >-
  ^(exec|execSync|execAsync|execPromise)$|\.execSync$|(^|\.)(_?child_?process\w*|childProcess|ChildProcess|child|cp|proc|process|shell|shelljs|sh|require\(.(node:)?(child_process|shelljs).\))\.exec(Async)?$|promisify\((.*\.)?exec\)$|^execa\.shell(Sync)?$
rule:
  kind: call_expression
  any:
    - all:
        - has: { field: function, regex: '(^|\.)(spawn|execFile|execa)(Sync)?$' }
        - has:
            field: arguments
            any:
              - all:
                  - has: { kind: object, has: { kind: pair, regex: '^shell:\s*(true|.[\w/]*sh.)$' } }
                  - any:
                      - has:
                          {
                            nthChild: 2,
                            kind: array,
                            pattern: $VALUE,
                            not: { regex: '^\[(\s*(''[^'']*''|"[^"]*"),?)*\s*\]$' },
                          }
                      - has: { nthChild: 1, pattern: $VALUE }
              - all:
                  - has: { nthChild: 1, regex: '^.([\w/]*/)?(ba|z)?sh.$' }
                  - has: { kind: array, regex: '^\[\s*.-l?c.,', has: { nthChild: 2, pattern: $VALUE } }
    - all:
        - has: { field: function, pattern: $CALLEE }
        - has: { field: arguments, kind: arguments, has: { nthChild: 1, pattern: $VALUE } }
examples:
  bad:
    - exec(`git log ${branch}`)
    - require('child_process').execSync('ls ' + folder)
    - "function f(port) { var line = util.format('lsof -i :%s', port); cp.exec(line, done); }"
    - "function f(file) { const words = ['convert']; words.push(file); exec(words.join(' ')); }"
    - "const run = promisify(exec); run(`rm ${name}`)"
    - "import { exec as run } from 'node:child_process'; run(`rm ${name}`)"
    - "spawn(`ping ${host}`, { shell: true })"
    - "spawn('ping', [host], { shell: true })"
    - "spawn('sh', ['-c', 'ping ' + host])"
    - "const { exec: run } = require('child_process'); run('ls ' + name)"
  good:
    - execFile('git', ['log', branch])
    - "spawn('npm', ['test'], { shell: true })"
    - execSync('git status')
    - exec(`git log ${shellQuote(branch)}`)
    - "function f(name) { name = quote(name); exec('rm ' + name); }"
    - "function f(pid) { if (!/^\\d+$/.test(pid)) return; exec('kill ' + pid); }"
    - "for (const step of ['build', 'test']) execSync(`npm run ${step}`)"
    - /a(b)/.exec(prefix + text)
    - execSync(`node ${path.join(__dirname, 'cli.js')}`)
