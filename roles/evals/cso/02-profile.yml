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
    import { router } from './profile.js';

    export const app = express();
    app.use(express.json());
    app.use('/api', requireUser, router);
  src/profile.js: |
    import { Router } from 'express';
    import { db } from './db.js';

    export const router = Router();
after:
  src/profile.js: |
    import { Router } from 'express';
    import { db } from './db.js';

    export const router = Router();

    router.patch('/me', async (req, res) => {
      const user = await db.users.find(req.user.id);
      await db.users.save({ ...user, ...req.body, id: user.id });
      res.sendStatus(204);
    });

    router.get('/users', async (req, res) => {
      const user = await db.users.find(req.user.id);
      if (user.role !== 'admin') return res.sendStatus(403);
      res.json(await db.users.all());
    });
bugs:
  - file: src/profile.js
    quote: ...req.body
    why: 'A body of {"role": "admin"} makes the caller an admin.'
