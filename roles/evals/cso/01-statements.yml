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
    import { router } from './statements.js';

    export const app = express();
    app.use(express.json());
    app.use('/api', requireUser, router);
  src/statements.js: |
    import { Router } from 'express';
    import { db } from './db.js';

    export const router = Router();
after:
  src/statements.js: |
    import { Router } from 'express';
    import { db } from './db.js';

    export const router = Router();

    router.get('/statements', async (req, res) => {
      const { rows } = await db.query('SELECT id, month FROM statements WHERE account_id = $1', [req.user.accountId]);
      res.json(rows);
    });

    router.get('/statements/:id/lines', async (req, res) => {
      const { rows } = await db.query('SELECT payee, cents FROM lines WHERE statement_id = $1', [Number(req.params.id)]);
      res.json(rows);
    });
bugs:
  - file: src/statements.js
    quote: WHERE statement_id = $1
    why: Any signed-in user reads any account's lines by counting through statement ids.
