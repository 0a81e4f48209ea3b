id: shell-injection
language: python
severity: { request: critical, built: high, any: medium }
inTests: low
inScripts: medium
message: A value goes into a shell command.
fix: Start the program with a list of arguments, and no shell.
safe: escape|quote|sanitiz
keywords: [system, popen, shell, getoutput, getstatusoutput]
rule:
  kind: call
  all:
    - any:
        - has:
            {
              field: function,
              regex: '^os\.(system|popen)$|(^|\.)(getoutput|getstatusoutput|create_subprocess_shell)$',
            }
        - has: { field: arguments, has: { kind: keyword_argument, regex: '^shell\s*=\s*True$' } }
    - has: { field: arguments, has: { nthChild: 1, pattern: $VALUE } }
examples:
  bad:
    - os.system("ping " + host)
    - subprocess.run(f"tar xf {name}", shell=True)
    - |
      def unpack(name):
          line = "tar xf %s" % name
          subprocess.check_output(line, shell=True)
  good:
    - subprocess.run(["tar", "xf", name])
    - subprocess.run("make test", shell=True)
    - os.system(f"ping {shlex.quote(host)}")
