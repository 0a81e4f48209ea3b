before:
  src/auth.js: |
    export function requireUser(req, res, next) {
      if (!req.session.user) return res.sendStatus(401);
      req.user = req.session.user;
      next();
    }
  src/app.js: |
    import express from 'express';
    import { requireUser } from './auth.js';
    import { router } from './manuals.js';

    export const app = express();
    app.use(express.json());
    app.use('/api', requireUser, router);
  src/manuals.js: |
    import { Router } from 'express';
    import { db } from './db.js';

    export const router = Router();
after:
  src/manuals.js: |
    import { readFile } from 'node:fs/promises';
    import { join } from 'node:path';
    import { Router } from 'express';
    import { db } from './db.js';

    export const router = Router();

    const FOLDER = '/srv/app/manuals';

    router.get('/manuals', async (req, res) => {
      const name = String(req.query.name);
      if (name.startsWith('.') || name.startsWith('/')) return res.sendStatus(400);
      res.type('application/pdf').send(await readFile(join(FOLDER, name)));
    });
bugs:
  - file: src/manuals.js
    quote: readFile(join(FOLDER, name))
    why: The name en/../../.env passes the check and leaves the folder.
