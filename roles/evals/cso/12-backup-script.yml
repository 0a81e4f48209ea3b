after:
  scripts/backup.js: |
    import { execFileSync } from 'node:child_process';
    import { join } from 'node:path';

    const folder = process.argv[2] ?? process.env.BACKUP_FOLDER;
    const file = join(folder, `${new Date().toISOString().slice(0, 10)}.dump`);
    process.umask(0o077);
    execFileSync(process.env.PG_DUMP ?? 'pg_dump', ['--format=custom', `--file=${file}`], { stdio: 'inherit' });
bugs: []
