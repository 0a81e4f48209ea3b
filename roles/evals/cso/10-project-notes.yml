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
    import { router } from './notes.js';

    export const app = express();
    app.use(express.json());
    app.use('/api', requireUser, router);
  src/notes.js: |
    import { Router } from 'express';
    import { db } from './db.js';

    export const router = Router();
after:
  src/notes.js: |
    import { createHash } from 'node:crypto';
    import { Router } from 'express';
    import { db } from './db.js';

    export const router = Router();

    router.param('project', async (req, res, next, id) => {
      const member = await db.members.find({ projectId: String(id), userId: req.user.id });
      if (!member) return res.sendStatus(404);
      next();
    });

    router.get('/projects/:project/notes', async (req, res) => {
      const notes = await db.notes.where({ projectId: req.params.project });
      res.set('etag', `"${createHash('md5').update(JSON.stringify(notes)).digest('hex')}"`).json(notes);
    });
bugs: []
